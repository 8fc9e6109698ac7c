import { cached, el, valueAt } from "./dom.js";

/** @import {Lattices, WordLattice} from "./types.js" */
/** @import {Writer} from "./writer.js" */

/**
 * One word's lattice, as a part of the panel that shows the words. Python computes every figure.
 * @param {Writer} writer
 * @param {Lattices} lattices
 * @param {HTMLElement} host
 */
export function latticePart(writer, { words, opening }, host) {
  const picker = el("select", { "aria-label": "Word in the lattice" });
  picker.append(...words.map((word) => el("option", "", word.name)));
  picker.selectedIndex = opening;
  const title = el("span", "tvp-title", ...writer.fill("[[Lattice|lattice]] of"));
  const room = el("div", { class: "tvp-lattice-room", tabindex: 0 });
  const note = el("div", "tvp-note");
  host.append(el("div", "tvp-lattice", el("div", "tvp-head", title, picker), room, note));
  host.classList.add("tvp-with-lattice");

  let step = 0;
  /** @type {number | undefined} */
  let sought;
  picker.addEventListener("change", draw);
  // A tiny corpus has a row for each of these words.
  const rows = [...host.querySelectorAll(".tvp-word")];
  for (const [at, row] of rows.entries()) {
    row.addEventListener("click", () => {
      picker.selectedIndex = at;
      draw();
    });
  }

  // The same elements stay from step to step, so that a change in thickness is animated.
  const pictureOf = cached((/** @type {WordLattice} */ word) => {
    const parts = word.edges.map(([index, start, end, row]) => {
      const chip = writer.chip(index);
      const chance = chip.appendChild(el("small"));
      const arc = el("div", "tvp-arc");
      const label = el("div", row ? "tvp-piece" : "tvp-piece tvp-letter", chip);
      arc.style.gridArea = `1 / ${start + 1} / ${row + 2} / ${end + 1}`;
      label.style.gridArea = `${row + 1} / ${start + 1} / ${row + 2} / ${end + 1}`;
      return { index, arc, label, chip, chance };
    });
    const layers = [...parts.map(({ arc }) => arc), ...parts.map(({ label }) => label)];
    const letters = Math.max(...word.edges.map((edge) => edge[2]));
    const element = el("div", "tvp-arcs", ...layers);
    for (let position = 0; position <= letters; position++) {
      element.appendChild(el("i")).style.gridArea = `1 / ${position + 1}`;
    }
    element.style.setProperty("--columns", `${letters}`);
    element.style.setProperty("--rows", `${Math.max(...word.edges.map((edge) => edge[3]))}`);
    return { element, parts };
  });

  function draw() {
    const word = words[picker.selectedIndex];
    const { element, parts } = pictureOf(word);
    const state = valueAt(word.states, step);
    let hasRemoval = false;
    for (const [at, { index, arc, label, chip, chance }] of parts.entries()) {
      const [share, figure, isBest] = state[at];
      const isRemovedNow = share === undefined && writer.piece(index)[4] === step;
      hasRemoval ||= isRemovedNow;
      const living = isBest ? "best" : "other";
      const kind = share !== undefined ? living : isRemovedNow ? "removed" : "gone";
      arc.dataset.kind = label.dataset.kind = kind;
      arc.style.setProperty("--share", `${share ?? 0}`);
      chance.textContent = figure ?? "";
      chip.classList.toggle("tvp-ring", index === sought);
      chip.title = figure ? `Used here in ${Math.round(100 * (share ?? 0))}% of the cases` : "";
    }
    if (room.firstChild !== element) room.replaceChildren(element);
    for (const [at, row] of rows.entries()) {
      row.classList.toggle("tvp-picked", at === picker.selectedIndex);
    }
    note.textContent = [
      "The best split is coloured.",
      hasRemoval
        ? "Dashed pieces were just removed."
        : "Thicker lines get more of the word's count.",
      parts.length < word.all ? `${parts.length} of ${word.all} seed pieces are drawn.` : "",
    ].join(" ");
  }

  /** @param {number} at @param {number} [index] ring this piece, in a word that holds it */
  function show(at, index) {
    /** @param {WordLattice} word */
    const holdsIt = (word) => word.edges.some((edge) => edge[0] === index);
    if (index !== sought && !holdsIt(words[picker.selectedIndex]) && words.some(holdsIt)) {
      picker.selectedIndex = words.findIndex(holdsIt);
    }
    step = at;
    sought = index;
    draw();
  }

  return { show };
}
