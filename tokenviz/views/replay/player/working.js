import { button, el, panel } from "./dom.js";
import { forkButton } from "./fork.js";

/** @import {Board, Remote, Row, WorkingAnswer, Workings} from "./types.js" */

// While the user steps quickly, only the step where they stop is worth asking the host about.
const SETTLE_MS = 200;
const TYPE_SIZES = [1.3, 1.15, 1, 0.92];

/** The pair or piece that a row is about. @param {Board} board @param {Row} row */
export const subjectOf = (board, row) =>
  [...board.what.matchAll(/(\d):token\}/g)].map(([, at]) => Number(row[Number(at)]));

/** @param {(string | undefined)[]} workings as HTML */
const compared = ([right, wrong]) =>
  `<div class="tvp-compared"><div><b>✗ Your choice</b>${wrong}</div>` +
  `<div><b>✓ The right choice</b>${right}</div></div>`;

/**
 * The sum behind a figure. Python writes it: in advance for a small corpus, or else when asked.
 * @param {Workings} workings
 * @param {Remote} remote
 * @param {() => void} redraw
 */
export function workingPanel({ own, html }, remote, redraw) {
  const { element, head, aside, body } = panel("working", "The working");
  const known = new Map(Object.entries(html));
  const isPermanent = own.length > 0;
  let isOpen = isPermanent;
  /** @type {{step: number, indexes: number[]} | null} null follows each step's own working */
  let chosen = null;
  /** @type {number[] | null} a wrong answer in the prediction game, shown beside `chosen` */
  let mistake = null;
  let wanted = "";
  /** @type {{step: number, indexes: number[]}[]} what `wanted` stands for */
  let subjects = [];
  let asking = 0;

  const close = button("tvp-close", () => choose(null), "Close");
  close.hidden = isPermanent;
  const fork = forkButton(remote);
  head.append(fork.element, close);

  /** @param {{step: number, indexes: number[]}} subject */
  const keyOf = ({ step, indexes }) => `${step}:${indexes}`;

  /** @param {typeof chosen} subject */
  function choose(subject) {
    chosen = subject;
    mistake = null;
    isOpen = isPermanent || subject !== null;
    remote.pause();
    redraw();
    if (subject) element.scrollIntoView({ block: "nearest" });
  }

  /** The largest type at which nothing needs scrolling, or else the smallest. */
  function fit() {
    body.scrollTop = 0;
    for (const size of TYPE_SIZES) {
      body.style.fontSize = `${size}em`;
      const scrolls = [body, ...body.querySelectorAll(".tvw-table")].some(
        (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1,
      );
      if (!scrolls) return;
    }
  }

  function drawWanted() {
    const pages = subjects.map((subject) => known.get(keyOf(subject)));
    const found = pages.every(Boolean) && (mistake ? compared(pages) : pages[0]);
    element.ariaBusy = `${!found && Boolean(remote.options.onWorking)}`;
    // Python has escaped every text in it.
    if (found) body.innerHTML = found;
    else if (!remote.options.onWorking) {
      const advice = "To see it, open the run in the app, or call run.explain in Python.";
      body.replaceChildren(el("p", "tvp-note", `This copy doesn't hold that working. ${advice}`));
    }
    if (found) fit();
    const hint = "Click a row of the list for its working.";
    aside.textContent = element.ariaBusy === "true" ? "Working it out…" : hint;
  }

  /** A host is asked for one working at a time. */
  function askForMissing() {
    const missing = subjects.find((subject) => !known.has(keyOf(subject)));
    if (missing) remote.options.onWorking?.(missing.step, missing.indexes);
  }

  /** Outlines the row whose working is shown. */
  function markRow() {
    const shown = body.firstElementChild?.getAttribute("data-indexes");
    const subject = known.has(wanted) ? `${wanted.split(":")[0]}:${shown}` : wanted.split(" ")[0];
    for (const row of element.parentElement?.querySelectorAll(".tvp-row[role]") ?? []) {
      row.ariaPressed = `${isOpen && row.getAttribute("data-subject") === subject}`;
    }
    fork.offer(element.parentElement?.querySelector('.tvp-row[aria-pressed="true"]'));
  }

  /** @param {number} step @param {number | null} piece the Unigram piece that this step has open */
  function show(step, piece) {
    const subject = chosen ?? { step, indexes: piece === null ? (own[step] ?? []) : [piece] };
    subjects = mistake ? [subject, { step, indexes: mistake }] : [subject];
    const key = subjects.map(keyOf).join(" ");
    element.hidden = !isOpen;
    element.parentElement?.classList.toggle("tvp-with-working", isOpen);
    if (!isOpen) {
      clearTimeout(asking);
      wanted = "";
    } else if (key !== wanted) {
      clearTimeout(asking);
      wanted = key;
      asking = setTimeout(askForMissing, chosen ? 0 : SETTLE_MS);
      drawWanted();
      element.dispatchEvent(new CustomEvent("tvp-working", { bubbles: true, detail: subject }));
    }
    markRow();
  }

  /**
   * Lets a click or a key on a row open its working.
   * @type {(row: HTMLElement, step: number, indexes: number[]) => void}
   */
  function offer(row, step, indexes) {
    if (remote.options.compact || !(isPermanent || remote.options.onWorking)) return;
    const canFork = remote.options.onChoose && row.dataset.offer;
    const title = `Show the working${canFork ? ", or change this decision" : ""}`;
    Object.assign(row, { role: "button", tabIndex: 0, title });
    const subject = keyOf({ step, indexes });
    row.dataset.subject = subject;
    // A row that is drawn afresh would take the focus away from the player's keys.
    const focusPlayer = () =>
      /** @type {HTMLElement | null} */ (row.closest(".tvp"))?.focus({ preventScroll: true });
    row.addEventListener("click", () => {
      focusPlayer();
      choose({ step, indexes });
    });
    row.addEventListener("keydown", (event) => {
      if (/^(Arrow(Left|Right)|Home|End)$/.test(event.key)) focusPlayer();
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose({ step, indexes });
      // The rows have been drawn afresh.
      /** @type {HTMLElement | null | undefined} */ (
        element.parentElement?.querySelector(`[data-subject="${subject}"]`)
      )?.focus();
    });
  }

  return {
    element,
    head,
    show,
    offer,
    choose,
    /** From now on, show each step's own working. */
    follow() {
      if (mistake) isOpen = isPermanent;
      chosen = mistake = null;
    },
    /** @type {(step: number, right: number[], wrong: number[]) => void} */
    compare(step, right, wrong) {
      if (!isPermanent && !remote.options.onWorking) return;
      chosen = { step, indexes: right };
      mistake = wrong;
      isOpen = true;
    },
    /** @param {WorkingAnswer} answer */
    receive(answer) {
      const isNews = !known.has(keyOf(answer));
      known.set(keyOf(answer), answer.html);
      if (!isNews || !wanted.split(" ").includes(keyOf(answer))) return;
      askForMissing();
      drawWanted();
      markRow();
    },
  };
}
