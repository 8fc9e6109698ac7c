import { cached, el, grouped, keepChildren, livingAt, panel, toggle, valueAt } from "./dom.js";
import { marked } from "./writer.js";

/** @import {Cell, Chip, Remote} from "./types.js" */
/** @import {Writer} from "./writer.js" */

// Latin, Greek, Cyrillic, Thai, Chinese and Japanese can stand apart, so narrow tokens show.
const UNJOINED = /^[\s -\u052f\p{Script=Thai}\u2010-\u2027\u3000-\u9fff\uff00-\uffef]*$/u;
const OPENS_A_WORD = /^ .{0,20}$/;
const SAMPLE_SIZES = [2.6, 2.3, 2.05, 1.85, 1.65, 1.5, 1.35, 1.2, 1.1, 1];

/**
 * Lines of tokens that come and go with the step.
 * @template {Chip | Cell} Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {(line: number) => HTMLElement} lineOf
 * @returns {(step: number, ringed?: (item: Item) => boolean) => HTMLElement[]} draws a step
 */
export function track(items, draw, lineOf) {
  const nodeOf = cached(draw);
  const breakBefore = cached(() => el("wbr"));
  return (step, ringed = (item) => item[0] === step && item[5] > 0) => {
    /** @type {HTMLElement[][]} */
    const lines = [];
    for (const item of livingAt(items, step)) {
      const node = nodeOf(item);
      node.classList.toggle("tvp-ring", ringed(item));
      while (lines.length <= item[2]) lines.push([]);
      if (node.classList.contains("tvp-opens")) lines[item[2]].push(breakBefore(node));
      lines[item[2]].push(node);
    }
    return lines.map((nodes, line) => {
      keepChildren(lineOf(line), nodes);
      return lineOf(line);
    });
  };
}

/**
 * The user's text, as running text or as chips.
 * @param {Writer} writer
 * @param {Remote} remote
 * @param {(index: number) => void} jump
 * @param {number} lane 1 for the second of two runs, and otherwise 0
 */
export function samplePanel(writer, remote, jump, lane) {
  const { sample, ids } = writer.replay;
  const { element, head, aside, body, note } = panel("sample", "Sample text");
  const text = el("div");
  const chipsToggle = toggle("Chips", (on) => {
    chipsToggle.ariaChecked = `${on}`;
    show(step, sought);
    fit();
  });
  chipsToggle.classList.add("tvp-extra");
  head.append(chipsToggle);
  body.append(text);
  element.classList.toggle("tvp-spaced", UNJOINED.test(sample.text));
  const characters = [...sample.text]; // Python counts code points, and JavaScript does not
  new ResizeObserver(fit).observe(element);
  document.fonts.ready.then(fit);
  note.append(sample.note);
  let step = 0;
  /** @type {number | undefined} */
  let sought;

  /** @param {number} index */
  const idOf = (index) => (ids[index] ? valueAt(ids[index], step) : index);
  /** @param {Chip | Cell} item */
  const indicesOf = (item) => [item[6]].flat();

  /** @param {HTMLElement} node @param {Chip | Cell} item */
  function linked(node, item) {
    const indices = indicesOf(item);
    node.addEventListener("pointerenter", () => {
      const tips = indices.map(
        (at) => `${writer.label(at)}   id ${idOf(at)}   bytes ${sample.bytes[at] || "none"}`,
      );
      node.title = tips.join("\n");
    });
    node.addEventListener("click", () => {
      const [start, end, tokenStart, tokenEnd] = sample.spans[item[3]];
      const word = characters.slice(start, end).join("");
      const { onToken } = remote.options;
      if (onToken) onToken(word, step, { start, end, tokenStart, tokenEnd, lane });
      else if (indices.length) jump(indices[0]);
    });
    return node;
  }

  /** @param {Cell} cell */
  function drawCell(cell) {
    const [, , , , colour, , indices, content] = cell;
    const className = indices.length ? `tv-token tv-${colour}` : `tv-${colour}`;
    const node = el("span", className, ...marked(content, false));
    node.classList.toggle("tvp-opens", indices.length > 0 && OPENS_A_WORD.test(content[0]));
    if (indices.length > 1) node.append(el("sup", { class: "tv-count", "data-n": indices.length }));
    node.dataset.indices = indices.join(" ");
    return indices.length ? linked(node, cell) : node;
  }

  /** @param {Chip} chip */
  function drawChip(chip) {
    const node = writer.chip(chip[6], chip[4]);
    node.append(el("span", "tv-id"));
    return linked(node, chip);
  }

  const textLine = cached(() => el("div", { class: "tv-line", dir: "auto" }));
  const chipLine = cached(() => el("div", "tv-chips"));
  const cells = track(sample.cells, drawCell, textLine);
  const chips = track(sample.chips, drawChip, chipLine);

  /** @param {number} at @param {number} [index] ring this piece, and not what changed */
  function show(at, index) {
    step = at;
    sought = index;
    const asChips = chipsToggle.ariaChecked === "true";
    /** @type {((item: Chip | Cell) => boolean) | undefined} */
    const ringed = index === undefined ? undefined : (item) => indicesOf(item).includes(index);
    text.className = asChips ? "tvp-chips" : "tv-reading";
    keepChildren(text, (asChips ? chips : cells)(step, ringed));
    for (const id of text.querySelectorAll(".tv-id")) {
      id.textContent = `${idOf(Number(id.parentElement?.dataset.indices))}`;
    }
    const count = valueAt(sample.count, step);
    aside.textContent = `${grouped(count)} ${count === 1 ? "token" : "tokens"}`;
    bringIntoView(body, text.querySelector(".tvp-ring"));
  }

  /** The largest type in which the whole text is in view. */
  function fit() {
    for (const size of SAMPLE_SIZES) {
      text.style.setProperty("--fitted", `${size}em`);
      if (body.scrollHeight <= body.clientHeight) break;
    }
    bringIntoView(body, text.querySelector(".tvp-ring"));
  }

  return { element, show };
}

/**
 * Scrolls this box alone: scrollIntoView would move the whole page too.
 * @param {HTMLElement} box
 * @param {Element | null} node
 */
export function bringIntoView(box, node) {
  if (!node) return;
  const outer = box.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}
