import { button, el, panel, percent, toggle } from "./dom.js";
import { subjectOf } from "./working.js";

/** @import {Board, Frame, Round, Row} from "./types.js" */
/** @import {Writer} from "./writer.js" */

const ROUND_ROWS = 6;

/** @param {Element} choice */
const nameOf = (choice) => choice.firstElementChild?.textContent ?? "";

/**
 * What a step chose among: as bars, as a question, or as a pruning round taken piece by piece.
 * @param {Writer} writer
 * @param {(piece: number | null) => void} openRound
 * @param {(row: HTMLElement, indexes: number[]) => void} offerWorking
 */
export function candidatesPanel(writer, openRound, offerWorking) {
  const { element, head, title, body, note } = panel("candidates", "Candidates");
  const opener = toggle("Piece by piece", (on) => openRound(on ? 0 : null));
  const slider = el("input", { type: "range", min: 0, "aria-label": "Piece of this round" });
  slider.addEventListener("input", () => openRound(slider.valueAsNumber));
  head.append(slider, opener);

  /** @param {string} heading @param {Round | undefined} round @param {number | null} piece */
  function setHead(heading, round, piece) {
    title.replaceChildren(...writer.fill(heading));
    opener.hidden = !round;
    opener.ariaChecked = `${piece !== null}`;
    slider.hidden = piece === null;
    slider.max = `${(round?.pieces.length ?? 1) - 1}`;
    slider.value = `${piece ?? 0}`;
  }

  /** @param {Board} board @param {Row[]} rows @param {string} marks @param {number | null} pick */
  function drawBars(board, rows, marks, pick) {
    const longest = Math.max(...rows.map((row) => Math.abs(row[0])));
    const drawn = rows.map((row, i) => {
      const mark = marks.charAt(i);
      const bar = el("i", row[0] < 0 ? "tvp-negative" : "");
      bar.style.width = percent(Math.abs(row[0]), longest);
      const tag = [board.tags[mark], i === pick && "your pick"].filter(Boolean).join(", ");
      const line = el(
        "div",
        { class: "tvp-row", "data-mark": mark },
        el("span", "tvp-what", ...writer.fill(board.what, row)),
        el("span", "tvp-bar", bar),
        el("span", "tvp-figure", ...writer.fill(board.figure, row)),
        el("span", "tvp-detail", ...writer.fill(board.detail, row)),
        el("span", "tvp-tag", tag),
      );
      // In a round that is taken piece by piece, "g" marks a piece that has just been removed.
      line.dataset.offer = board.offers[mark === "g" ? "w" : mark || "-"] ?? "";
      offerWorking(line, subjectOf(board, row));
      return line;
    });
    body.replaceChildren(el("div", "tvp-rows", ...drawn));
  }

  /** @param {Frame} frame @param {Round | undefined} round @param {number | null} pick */
  function show(frame, round, pick = null) {
    const board = writer.replay.boards[frame.board];
    setHead(board.title, round, null);
    drawBars(board, frame.rows, frame.marks, pick);
    note.replaceChildren(...writer.say(frame.note));
  }

  /** @param {Round} round @param {number} piece */
  function showPiece(round, piece) {
    const first = piece - (piece % ROUND_ROWS);
    const rows = round.pieces.slice(first, first + ROUND_ROWS).map(([, row]) => row);
    setHead("[[Loss|loss]] of each removal", round, piece);
    drawBars(writer.replay.roundBoard, rows, `${"g".repeat(piece - first)}w`, null);
    note.replaceChildren(...writer.say(round.note));
  }

  /** @param {Frame} frame @param {number[]} offered @param {(row: number) => void} onPick */
  function ask(frame, offered, onPick) {
    const { what, clue, advice } = writer.replay.boards[frame.board];
    const choices = offered.map((i) =>
      button(
        "tvp-choice",
        () => onPick(i),
        el("span", "", ...writer.fill(what, frame.rows[i])),
        el("span", "tvp-clue", ...writer.fill(clue, frame.rows[i])),
      ),
    );
    // The rows come best first, which would give the answer away.
    choices.sort((a, b) => nameOf(a).localeCompare(nameOf(b), "en"));
    setHead("Pick one", undefined, null);
    body.replaceChildren(el("div", "tvp-choices", ...choices));
    note.replaceChildren(
      `The order is alphabetical. If several tie, any of them is right. ${advice}`,
    );
  }

  return { element, show, showPiece, ask };
}
