import { cached, el, grouped, keepChildren, panel } from "./dom.js";

/** @import {Writer} from "./writer.js" */

// The window on a growing vocabulary moves in jumps, so that its chips mostly stay where they are.
const SHELF = 120;
const SHELF_JUMP = 40;
const SHORT_ALPHABET = 40;
const NOTHING_LEARNED = "Press Play to watch longer tokens being learned. They will appear here.";

/**
 * Tokens to click. Hundreds of tab stops would help nobody: "Find a token" does the same by keyboard.
 * @param {Writer} writer
 * @param {(index: number) => void} jump
 */
export function shelf(writer, jump) {
  const element = el("div", "tvp-shelf");
  const entry = cached((/** @type {number} */ index) => {
    const node = writer.chip(index);
    node.addEventListener("click", () => jump(index));
    node.classList.toggle("tvp-given", writer.replay.shelf === "newest" && !writer.piece(index)[3]);
    node.addEventListener("pointerenter", () => {
      node.title = element.closest(".tvp-asking") ? "" : writer.history(index);
    });
    return node;
  });

  const caption = cached((/** @type {number} */ index) =>
    entry(index).appendChild(el("span", "tvp-caption")),
  );

  /**
   * @param {number[]} indices
   * @param {(index: number) => boolean} ringed
   * @param {Record<number, string>} [captions] by index
   */
  function show(indices, ringed, captions) {
    for (const at of indices) {
      entry(at).classList.toggle("tvp-ring", ringed(at));
      if (captions) caption(at).textContent = captions[at];
    }
    keepChildren(element, indices.map(entry));
  }

  return { element, show };
}

/**
 * @param {Writer} writer
 * @param {(index: number) => void} jump
 * @param {(subject: {step: number, indexes: number[]}) => void} [openWorking]
 */
export function vocabularyPanel(writer, jump, openWorking) {
  const { likeliest, probabilities, sizes, pieces, inherited } = writer.replay;
  const isByAge = writer.replay.shelf === "newest";
  const removals = pieces.flatMap((piece) => piece[4] || []);
  const { element, aside, body, note } = panel("vocabulary", "Vocabulary");
  const entries = shelf(writer, jump);
  body.append(note, entries.element);

  let scoredAt = 0;
  /** A probability opens the working of the step that set it. @param {Event} event */
  function openProbability(event) {
    const caption = /** @type {Element} */ (event.target).closest(".tvp-caption");
    if (!caption?.textContent || !openWorking) return;
    event.stopPropagation(); // the rest of the chip goes to the piece's removal
    openWorking({ step: scoredAt, indexes: [Number(caption.parentElement?.dataset.indices)] });
  }
  body.addEventListener("click", openProbability, true);

  /** A long alphabet leaves the shelf to the tokens that were learned. @param {number} step */
  function newest(step) {
    const size = sizes[step] + removals.filter((at) => at <= step).length;
    if (inherited && size === sizes[0]) {
      const length = Math.min(size, SHELF);
      return Array.from({ length }, (_, i) => size - length + i);
    }
    const jumps = Math.ceil((size - sizes[0] - SHELF) / SHELF_JUMP);
    const first =
      jumps > 0 || sizes[0] > SHORT_ALPHABET ? sizes[0] + Math.max(jumps, 0) * SHELF_JUMP : 0;
    return Array.from({ length: size - first }, (_, i) => first + i);
  }

  /** @param {number} step @param {number} [sought] */
  function show(step, sought) {
    const size = sizes[step];
    const listed = likeliest.findLast(([from]) => from <= step)?.[1] ?? newest(step);
    const indices = listed.filter((index) => (writer.piece(index)[4] || Infinity) > step);
    /** @param {number} at */
    const ringed = (at) => (isByAge ? step > 0 && writer.piece(at)[3] === step : at === sought);
    const [from = 0, captions] = probabilities.findLast(([at]) => at <= step) ?? [];
    scoredAt = from;
    entries.show(indices, ringed, captions);
    const shown = isByAge ? `newest ${indices.length}` : `${indices.length} most probable`;
    const part = indices.length && indices.length < size ? `; showing the ${shown}` : "";
    note.textContent = indices.length ? "" : NOTHING_LEARNED;
    aside.textContent = `${grouped(size)} entries${part}`;
    body.scrollTop = isByAge && step ? body.scrollHeight : 0;
  }

  return { element, show };
}
