import { el, panel } from "./dom.js";

/** @import {Frame, Listing} from "./types.js" */
/** @import {Writer} from "./writer.js" */

const PYTHON =
  /(""".*?"""|#.*)|("[^"]*")|\b(def|return|while|for|in|if|else|and|or|not|is|del|break|lambda|from|import)\b/g;

/** @type {Listing["marks"][string]} */
const NO_MARKS = { lines: [], values: {}, note: "" };

/** One line of Python, with its comments, strings and keywords coloured. @param {string} line */
function coloured(line) {
  /** @type {(Node | string)[]} */
  const nodes = [];
  let done = 0;
  for (const match of line.matchAll(PYTHON)) {
    const [text, comment, string] = match;
    const kind = comment ? "comment" : string ? "string" : "keyword";
    nodes.push(line.slice(done, match.index), el("span", `tvp-${kind}`, text));
    done = match.index + text.length;
  }
  return [...nodes, line.slice(done)];
}

/**
 * The textbook trainer's code, with the lines for the current step marked.
 * @param {Writer} writer
 * @param {Listing} listing
 */
export function listingPanel(writer, listing) {
  const { element, aside, body, note } = panel("listing", "The textbook trainer");
  aside.append(`this step's lines in ${listing.file}`);
  const rows = listing.lines.map((line, i) => {
    const value = el("span", "tvp-value");
    const code = el("code", "", ...coloured(line));
    const row = el("div", { class: "tvp-code-line", "data-number": i + 1 }, code, value);
    row.style.setProperty("--indent", `${line.length - line.trimStart().length}ch`);
    return { row, value };
  });
  body.append(...rows.map(({ row }) => row));
  /** @type {HTMLElement | undefined} */
  let firstMarked;

  /** @param {Frame | null} frame null while the prediction game hides the step */
  function show(frame) {
    const marks = (frame && listing.marks[frame.kind]) ?? NO_MARKS;
    rows.forEach(({ row, value }, i) => {
      row.classList.toggle("tvp-marked", marks.lines.includes(i + 1));
      const template = marks.values[i + 1];
      value.replaceChildren(...(template ? writer.fill(template, frame?.rows[0]) : []));
    });
    note.replaceChildren(el("b", "", marks.note), " ", listing.note);
    // Scroll only when other lines are marked, so that the user can read the rest of the code.
    const first = rows[marks.lines[0] - 1]?.row;
    if (!first || first === firstMarked) return;
    firstMarked = first;
    scrollToMarks();
  }

  function scrollToMarks() {
    if (!firstMarked) return;
    const below = firstMarked.getBoundingClientRect().top - body.getBoundingClientRect().top;
    body.scrollTop += below - body.clientHeight / 6;
  }

  return { element, show, scrollToMarks };
}
