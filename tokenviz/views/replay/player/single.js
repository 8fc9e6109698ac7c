import { blackboardPanel } from "./blackboard.js";
import { candidatesPanel } from "./candidates.js";
import { curvePanel } from "./curve.js";
import { el, grouped, toggle } from "./dom.js";
import { findBox } from "./find.js";
import { gameBar, isRightAnswer } from "./game.js";
import { languagesPanel } from "./languages.js";
import { latticePart } from "./lattice.js";
import { listingPanel } from "./listing.js";
import { samplePanel } from "./sample.js";
import { vocabularyPanel } from "./vocabulary.js";
import { subjectOf, workingPanel } from "./working.js";
import { Writer } from "./writer.js";

/** @import {Remote, Replay, Stage} from "./types.js" */

/**
 * One run, with its panels, the prediction game and the pruning rounds that open up.
 * @param {Replay} replay
 * @param {Remote} remote
 * @returns {Stage}
 */
export function singleStage(replay, remote) {
  const { frames, boards, rounds } = replay;
  const kept = new Map(replay.kept.map(([phrase, index]) => [index, phrase]));
  const last = frames.length - 1;
  const writer = new Writer(replay);
  let step = 0;
  /** @type {number | null} the index of the Unigram piece that is open */
  let piece = null;
  let predicting = false;
  /** @type {{step: number, pick: number | null} | null} the step whose answer is on show */
  let answer = null;

  const sentence = el("p", "tvp-sentence");
  const sample = samplePanel(writer, remote, jump, 0);
  const working = replay.workings && workingPanel(replay.workings, remote, draw);
  const candidates = candidatesPanel(writer, openRound, (row, indexes) =>
    working?.offer(row, step, indexes),
  );
  const vocabulary = vocabularyPanel(writer, jump, working?.choose);
  const curve = curvePanel(writer, remote);
  const blackboard = replay.blackboard && blackboardPanel(writer, replay.blackboard);
  const lattice =
    replay.lattices && latticePart(writer, replay.lattices, (blackboard ?? sample).element);
  const languages = replay.languages && languagesPanel(writer, replay.languages);
  const listing = replay.listing && listingPanel(writer, replay.listing);
  const parts = [blackboard, languages, sample, candidates, working, vocabulary, curve, listing];
  const panels = el("div", "tvp-panels", ...parts.flatMap((part) => part?.element ?? []));
  panels.dataset.side = languages ? "languages" : blackboard ? "blackboard" : "none";
  panels.classList.toggle("tvp-long-working", Boolean(replay.workings?.isLong));
  const status = el("div", { class: "tvp-status", role: "status" }, sentence);
  const game = gameBar(replay, remote, goOn);
  const element = el("div", "tvp-stage", status, game.element, panels);

  const find = findBox(writer, jump);
  const predict = toggle("Predict the next step", (on) => {
    remote.pause();
    setPredicting(on);
    // An EM pass, or the end, leaves nothing to predict, so go to a step that does.
    const coming = game.questionAfter(step) || game.questionAfter(0);
    if (on && coming) remote.seek(coming - 1);
    if (on) showQuestion();
  });

  const code = toggle("Code", (on) => {
    code.ariaChecked = `${on}`;
    panels.classList.toggle("tvp-with-code", on);
    draw();
    listing?.scrollToMarks();
  });
  code.classList.add("tvp-extra");
  code.title = "Show a short Python trainer, with the lines for this step marked";

  const nextQuestion = () =>
    predicting && game.choicesAt(step + 1).length > 0 && boards[frames[step + 1].board].question;
  const question = () => answer?.step !== step && nextQuestion();

  /** @param {boolean} on */
  function setPredicting(on) {
    predicting = on;
    predict.ariaChecked = `${on}`;
    piece = answer = null;
    game.reset();
    working?.follow();
    draw();
    if (on && remote.options.keys === "page") requestAnimationFrame(showQuestion);
  }

  /** On a phone, the question and its choices take up the whole screen. */
  function showQuestion() {
    const isStacked = getComputedStyle(game.element).position === "sticky";
    status.scrollIntoView({ block: isStacked ? "start" : "nearest" });
  }

  /** "Next" gives up on an open question, or else goes to the next one. */
  function goOn() {
    keepFocus();
    if (question()) reveal(null);
    else {
      answer = null;
      remote.seek(game.questionAfter(step) - 1);
    }
    showQuestion();
  }

  /** The button that was pressed is about to go, and would take the focus with it. */
  function keepFocus() {
    /** @type {HTMLElement | null} */ (element.closest(".tvp"))?.focus({ preventScroll: true });
  }

  /** @param {number | null} pick */
  function reveal(pick) {
    answer = { step: step + 1, pick };
    if (pick !== null) game.mark(step + 1, pick);
    remote.seek(step + 1);
    if (pick === null) return;
    const frame = frames[step];
    if (!isRightAnswer(frame, pick)) {
      const [right] = game.choicesAt(step);
      const subject = (/** @type {number} */ row) =>
        subjectOf(boards[frame.board], frame.rows[row]);
      working?.compare(step, subject(right), subject(pick));
      draw();
    }
    keepFocus();
    showQuestion();
  }

  /** Where the open piece is among this step's removals, or -1. */
  const positionInRound = () => rounds[step]?.pieces.findIndex(([, row]) => row[1] === piece) ?? -1;

  /** @param {number | null} position among this step's removals; any other closes the round */
  function openRound(position) {
    piece = pieceAt(position ?? -1);
    working?.follow();
    remote.pause();
    draw();
  }

  /** @param {number} position */
  function pieceAt(position) {
    const row = rounds[step]?.pieces[position]?.[1];
    return row ? Number(row[1]) : null;
  }

  /** Go to the step that made or removed a piece, and show its own sentence. @param {number} index */
  function goToPiece(index) {
    const target = kept.has(index) ? last : writer.lastChange(index);
    if (predicting) answer = { step: target, pick: null };
    remote.seek(target);
    if (!kept.has(index) && !rounds[target]) return; // the step's sentence is about this piece
    piece = index;
    draw();
  }

  /** @param {number | null} index */
  function openPiece(index) {
    if (index === null) openRound(null);
    else if (kept.has(index) || writer.pieces.get(index)?.[4]) goToPiece(index);
  }

  /** While a question is open, this would give its answer away. @param {number} index */
  function jump(index) {
    if (!question()) goToPiece(index);
  }

  /** @param {number} by */
  function nudge(by) {
    if (piece !== null) {
      piece = kept.has(piece) ? null : pieceAt(positionInRound() + by);
      working?.follow();
    } else if (by > 0 && answer && nextQuestion()) {
      answer = null;
      working?.follow();
    } else if (by > 0 && predicting && step < last) {
      reveal(null);
    } else {
      return false;
    }
    draw();
    return true;
  }

  function verdict() {
    if (!answer || answer.pick === null) return [];
    return [game.verdict(step, answer.pick), " "];
  }

  function draw() {
    const frame = frames[step];
    const asked = question();
    const round = rounds[step];
    const position = piece === null ? -1 : positionInRound();
    if (asked) {
      sentence.replaceChildren(...writer.fill(`{:step} ${asked}`, [step + 1]));
      candidates.ask(frames[step + 1], game.choicesAt(step + 1), reveal);
    } else if (position >= 0) {
      sentence.replaceChildren(...writer.say(round.pieces[position][0]));
      candidates.showPiece(round, position);
    } else {
      sentence.replaceChildren(...verdict(), ...writer.say(kept.get(piece ?? -1) ?? frame.say));
      candidates.show(frame, round, answer?.pick);
    }
    if (predicting) game.show(step, Boolean(asked), answer !== null);
    element.classList.toggle("tvp-predicting", predicting);
    element.classList.toggle("tvp-asking", Boolean(asked));
    find.input.disabled = Boolean(asked);
    // Within a round, the text is shown as it was before, so that the piece can still be seen.
    const state = position >= 0 ? step - 1 : step;
    if (code.ariaChecked === "true") listing?.show(asked ? null : frame);
    working?.show(step, position >= 0 ? piece : null);
    curve.show(step);
    languages?.show(step);
    blackboard?.show(state, piece ?? undefined);
    lattice?.show(state, piece ?? undefined);
    vocabulary.show(state, piece ?? undefined);
    sample.show(state, piece ?? undefined);
  }

  return {
    element,
    tools: [find.element, ...(replay.isReal ? [] : [predict]), ...(listing ? [code] : [])],
    last,
    landmarks: replay.landmarks,
    isLogarithmic: replay.isLogarithmic,
    position: (at) => `step ${grouped(at)} of ${grouped(last)}`,
    nudge,
    isMidStep: () => piece !== null,
    state: () => ({ piece, predict: predicting }),
    openPiece,
    setPredicting,
    receiveWorking: working?.receive,
    show(at) {
      working?.follow();
      step = at;
      piece = null;
      if (answer?.step !== at) answer = null;
      draw();
    },
  };
}
