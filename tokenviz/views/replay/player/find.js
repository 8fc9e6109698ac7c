import { button, el } from "./dom.js";

/** @import {Writer} from "./writer.js" */

const MOST_FOUND = 7;

/**
 * The indices of the tokens that match, best first. A typed word finds its whole-word token first.
 * @param {Writer} writer
 * @param {string} typed
 */
function search(writer, typed) {
  const query = typed.replaceAll(" ", "·");
  const isWord = /^[\p{L}\p{N}]/u.test(query);
  const wholeWords = isWord ? [`·${query}`, `${query}</w>`, `·${query}</w>`] : [];
  const found = [];
  for (const [index, parts] of writer.replay.pieces) {
    const label = parts.join("");
    if (!label.includes(query)) continue;
    const withoutMarks = parts.filter((_, i) => i % 2 === 0).join("");
    let distance = label.length + 2;
    if (wholeWords.includes(label)) distance = 0;
    else if (label === query) distance = 1;
    else if (withoutMarks === query) distance = 2;
    found.push({ index, distance });
  }
  found.sort((a, b) => a.distance - b.distance);
  return found.slice(0, MOST_FOUND).map(({ index }) => index);
}

/**
 * A search box that jumps to the step that made or removed a token.
 * @param {Writer} writer
 * @param {(index: number) => void} jump
 */
export function findBox(writer, jump) {
  const name = "Find a token";
  const input = el("input", { type: "search", placeholder: name, "aria-label": name });
  input.autocomplete = "off";
  input.spellcheck = false;
  const results = el("div", "tvp-found");
  const element = el("div", "tvp-find tvp-extra", input, results);

  /** @param {number} index */
  function choose(index) {
    // Handing the focus to the player lets the arrow keys carry on from the step that was found.
    /** @type {HTMLElement | null} */ (element.closest(".tvp"))?.focus({ preventScroll: true });
    results.replaceChildren();
    jump(index);
  }

  function list() {
    if (!input.value) return results.replaceChildren();
    const rows = search(writer, input.value).map((index) =>
      button("", () => choose(index), writer.chip(index), el("span", "", writer.history(index))),
    );
    const { findNote } = writer.replay;
    const note = rows.length ? findNote : `No token matches. ${findNote}`;
    results.replaceChildren(...rows, el("div", { class: "tvp-note", role: "status" }, note));
  }

  input.addEventListener("input", list);
  input.addEventListener("focus", list);
  // Safari gives a clicked button no focus, which would close the list before the click lands.
  results.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("keydown", (event) => {
    const stops = [input, ...results.querySelectorAll("button")];
    const at = stops.indexOf(/** @type {HTMLInputElement} */ (event.target));
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && !event.isComposing) stops[at || 1]?.click();
    else if (event.key === "Escape") results.replaceChildren();
    else return;
    event.preventDefault();
  });

  return { element, input };
}
