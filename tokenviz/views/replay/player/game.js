import { button, el } from "./dom.js";

/** @import {Frame, Remote, Replay} from "./types.js" */

const NO_QUESTIONS =
  "This training has no question to ask. Its candidates tie, or no clue tells them apart.";

/** @param {Frame} frame @param {number} row */
export const isRightAnswer = (frame, row) => /[wt]/.test(frame.marks.charAt(row));

/**
 * The rows that a step offers as choices, or none if its answer can't be reasoned out.
 * @param {Replay} replay
 * @param {number} step
 */
function fairChoices({ frames, boards, blackboard }, step) {
  const frame = frames[step];
  if (!step || !frame || !boards[frame.board].question) return [];
  const rows = frame.rows.map((_, row) => row);
  let right = rows.filter((row) => isRightAnswer(frame, row));
  let wrong = rows.filter((row) => !isRightAnswer(frame, row));
  const { hint } = boards[frame.board];
  if (hint && !blackboard) {
    // The corpus isn't on screen to be counted, so the clues alone must point to the answer.
    const promise = (/** @type {number} */ row) => hint[1] * Number(frame.rows[row][hint[0]]);
    right = right.sort((a, b) => promise(b) - promise(a)).slice(0, 1);
    wrong = wrong.filter((row) => promise(row) < promise(right[0]));
  }
  return right.length && wrong.length ? [...right, ...wrong] : [];
}

/**
 * The prediction game's questions, its score and its buttons.
 * @param {Replay} replay
 * @param {Remote} remote
 * @param {() => void} onNext
 */
export function gameBar(replay, remote, onNext) {
  /** @type {Map<number, boolean>} whether the first answer to each step was right */
  const results = new Map();
  let isRepeat = false;
  const note = el("span", "tvp-note");
  const fresh = button("tvp-new-words", () => remote.options.onNewWords?.(), "New words");
  fresh.title = "Practise on a few new words, which have no ties";
  const next = button("tvp-next", onNext, "Next");
  const element = el("div", "tvp-game", note, fresh, next);

  /** @param {number} step */
  const choicesAt = (step) => fairChoices(replay, step);

  /** The first later step that asks a question, or 0. @param {number} step */
  function questionAfter(step) {
    for (let at = step + 1; at < replay.frames.length; at++) if (choicesAt(at).length) return at;
    return 0;
  }

  /** @param {number} step @param {boolean} isAsking @param {boolean} isAnswered */
  function advice(step, isAsking, isAnswered) {
    const coming = questionAfter(step);
    if (isAsking || coming === step + 1) return "";
    if (coming) return `The next question is about step ${coming}.`;
    if (!questionAfter(0)) return NO_QUESTIONS;
    return isAnswered ? "That was the last question." : "There is no question after this step.";
  }

  return {
    element,
    choicesAt,
    questionAfter,
    reset: () => results.clear(),
    /** @param {number} step @param {number} pick */
    mark(step, pick) {
      isRepeat = results.has(step);
      if (!isRepeat) results.set(step, isRightAnswer(replay.frames[step], pick));
    },
    /** @param {number} step @param {number} pick */
    verdict(step, pick) {
      const isRight = isRightAnswer(replay.frames[step], pick);
      const score = `${[...results.values()].filter(Boolean).length} of ${results.size}`;
      const text = `${isRight ? "✓ Right" : "✗ Not that one"} · score ${isRepeat ? "stays " : ""}`;
      return el("span", { class: "tvp-verdict", "data-right": `${isRight}` }, text + score);
    },
    /** @param {number} step @param {boolean} isAsking @param {boolean} isAnswered */
    show(step, isAsking, isAnswered) {
      note.textContent = advice(step, isAsking, isAnswered);
      fresh.hidden = !remote.options.onNewWords;
      next.disabled = !questionAfter(step);
    },
  };
}
