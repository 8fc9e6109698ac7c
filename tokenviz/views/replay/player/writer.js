import { el, grouped } from "./dom.js";

/** @import {Phrase, Piece, Replay, Value} from "./types.js" */

// tokenviz/views/replay/wire.py describes the templates.
const FIELD = /\{(\d*):?(\w*)\}|\[\[([^\]|]+)\|?([^\]]*)\]\]/g;

/** @param {string[]} parts the user's text and our marks by turns @param {boolean} isolated */
export function marked(parts, isolated) {
  return parts.flatMap((text, i) => {
    if (!text) return [];
    if (i % 2) return el("span", "tv-mark", text);
    return isolated ? el("bdi", /^\p{M}/u.test(text) ? "tv-lone" : "", text) : text;
  });
}

/** Draws one run's tokens, and fills Python's templates with Python's values. */
export class Writer {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.pieces = new Map(replay.pieces.map((piece) => [piece[0], piece]));
  }

  /** @param {number} index */
  piece(index) {
    return /** @type {Piece} */ (this.pieces.get(index));
  }

  /** @param {number} index */
  label(index) {
    return this.piece(index)[1].join("");
  }

  /** @param {number} index */
  history(index) {
    const [, , , made, removed] = this.piece(index);
    const steps = Object.entries({ made, removed }).filter(([, step]) => step);
    const told = steps.map(([verb, step]) => `${verb} at step ${grouped(step)}`);
    return told.join(", ") || this.replay.unchanged;
  }

  /** The last step that made or removed a piece, or 0. @param {number} index */
  lastChange(index) {
    return this.piece(index)[4] || this.piece(index)[3];
  }

  /** @param {number} index @param {string} [colour] */
  chip(index, colour = this.piece(index)[2]) {
    const label = el("span", "tv-label", ...marked(this.piece(index)[1], true));
    return el("span", { class: `tv-chip tv-${colour}`, "data-indices": index }, label);
  }

  /** @param {Phrase | undefined} phrase */
  say(phrase) {
    const [template, ...values] = phrase ?? [];
    if (template === undefined) return [];
    return this.fill(this.replay.templates[template], values);
  }

  /**
   * @param {string} template
   * @param {Value[]} [values]
   */
  fill(template, values = []) {
    /** @type {(Node | string)[]} */
    const nodes = [];
    let done = 0;
    let next = 0;
    for (const match of template.matchAll(FIELD)) {
      const [field, index, style, shown, term] = match;
      nodes.push(template.slice(done, match.index));
      if (shown) nodes.push(this.#term(term || shown, shown));
      else nodes.push(this.#value(values[index ? Number(index) : next++], style));
      done = match.index + field.length;
    }
    return [...nodes, template.slice(done)];
  }

  /** @param {string} term @param {string} shown */
  #term(term, shown) {
    return el(
      "span",
      { class: "tv-term", tabindex: 0, "data-tip": this.replay.terms[term] },
      shown,
    );
  }

  /** @param {Value} value @param {string} style */
  #value(value, style) {
    if (Array.isArray(value)) {
      return el("span", "", ...value.flatMap((at) => [" ", this.chip(at)]).slice(1));
    }
    if (typeof value === "string") return el("bdi", "", value);
    if (style === "step") return el("b", "", `Step ${grouped(value)}:`);
    return style === "token" ? this.chip(value) : grouped(value);
  }
}
