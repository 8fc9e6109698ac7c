// The Tour's deck: which stop is open, the user's word, and the keys. Any host can mount it.

import { button, el, setAttributes } from "../replay/player/dom.js";
import { openNotesWindow } from "./notes_window.js";
import { deckParts, fillParts } from "./parts.js";
import { showScene } from "./stage.js";

/** @import {Scene, Slide} from "./stage.js" */

/**
 * @typedef {object} DeckState
 * @property {[string, string][]} stops each one's name and title
 * @property {number} mainStops how many of them are the main route; the rest are extras
 * @property {string} stop
 * @property {string} word
 * @property {string} usualWord
 * @property {number} longestWord
 * @property {number} [turn] the `turn` of the last move that this state takes into account
 */
/** @typedef {{stop: string, word: string, turn: number}} Move */
/**
 * @typedef {object} DeckOptions
 * @property {(move: Move) => void} onMove
 * @property {(page: string, parameters: Record<string, string>) => string | null} href
 *   the URL of a page, or null if the host has no such page
 * @property {EventTarget} [keysFrom] the window, unless the deck must leave others' keys alone
 */

const REPORT_MS = 250;
const KEEPS_ITS_KEYS = "input:not([type=range], [type=radio]), textarea, select";
const MENUS = "[role=menu], [role=listbox], [role=dialog], dialog[open], :popover-open";
const PRESSED_BY_SPACE = "button, summary";

/** @param {Element | ShadowRoot} host @param {DeckState} first @param {DeckOptions} options */
export function mountDeck(host, first, { onMove, href, keysFrom = window }) {
  const { stops, mainStops, usualWord } = first;
  let { stop, word, turn = 0 } = first;
  let reporting = 0;
  /** @type {ReturnType<typeof openNotesWindow>} */
  let notesWindow;
  /** @type {Map<string, Slide>} */
  const slides = new Map();
  /** @type {{slide?: Slide, scene?: Scene}} */
  let shown = {};
  const index = () => stops.findIndex(([name]) => name === stop);
  // One press too many must not end a talk on an extra, so the arrows stop at the route's end.
  const last = () => (index() < mainStops ? mainStops : stops.length) - 1;
  const turnBy = (/** @type {number} */ by) => go(Math.min(index() + by, last()));

  const box = el("input", { placeholder: usualWord, maxlength: first.longestWord, dir: "auto" });
  setAttributes(box, { spellcheck: "false", autocapitalize: "off", autocomplete: "off" });
  const marks = stops.map(([, title], i) => {
    const mark = button("tvt-mark", () => go(i));
    setAttributes(mark, { "aria-label": title, title });
    return mark;
  });
  const parts = deckParts(box, marks, mainStops, { turnBy, openNotes });
  const { root, notes, link } = parts;

  /** @param {number} to */
  function go(to) {
    if (!stops[to] || to === index()) return;
    stop = stops[to][0];
    reportSoon();
    draw();
    root.scrollIntoView(); // on a phone, the last stop may have been read to its end
  }

  function reportSoon() {
    turn = Math.max(Date.now(), turn + 1);
    clearTimeout(reporting);
    reporting = setTimeout(() => onMove({ stop, word: box.value, turn }), REPORT_MS);
  }

  /** The host tidies a word's spaces and broken characters. @param {string} text */
  function isInBox(text) {
    const bare = (/** @type {string} */ one) => one.replace(/[\s\p{C}\uFFFD?]/gu, "");
    return bare(box.value.trim() || usualWord) === bare(text);
  }

  function draw() {
    const at = index();
    const held = slides.get(stop);
    const slide = held?.word === word && isInBox(word) ? held : undefined;
    const place = at < mainStops ? `${at + 1} of ${mainStops}` : "Extra";
    const position = `${place} · ${stops[at][1]}`;
    parts.kicker.textContent = position;
    marks.forEach((mark, i) => {
      mark.ariaCurrent = i === at ? "step" : null;
      mark.classList.toggle("tvt-passed", i < at && at < mainStops);
    });
    parts.back.disabled = at === 0;
    parts.forward.disabled = at === last();
    root.dataset.stop = stop;
    root.ariaBusy = `${!slide}`;
    const next = at < last() ? stops[at + 1][1] : undefined;
    if (notesWindow?.isOpen()) notesWindow.show(position, slide, next);
    if (slide && slide === shown.slide) return;
    shown.scene?.destroy();
    fillParts(parts, slide);
    shown = { slide, scene: slide && showScene(parts.stage, slide) };
    parts.stepKeys.hidden = !shown.scene?.move;
    parts.pauseKey.hidden = !shown.scene?.playOrPause;
    drawLink();
  }

  function openNotes() {
    if (notesWindow?.isOpen()) return notesWindow.focus();
    notesWindow = openNotesWindow(root, press);
    notes.open = false;
    if (!notesWindow) parts.popOut.textContent = "Allow pop-ups, then click here again";
    draw();
  }

  /** @param {string} text a slide, as Python packed it */
  function receive(text) {
    const cut = text.indexOf("\n");
    /** @type {Slide} */
    const slide = { ...JSON.parse(text.slice(0, cut)), replay: text.slice(cut + 1) };
    const held = slides.get(slide.stop);
    const compared = /** @type {const} */ (["word", "sentence", "html"]);
    if (held && compared.every((part) => held[part] === slide[part])) return;
    slides.set(slide.stop, slide);
    draw();
  }

  /** Train opens at the step that a replay has reached here, or with the merge that was chosen. */
  function drawLink() {
    const target = shown.slide?.link;
    const reached = shown.scene?.parameters?.();
    const url = target && href(target.page, { ...target.parameters, ...reached });
    link.hidden = !url;
    link.href = url ?? "";
    link.textContent = url ? `Open in ${target?.title} ↗` : "";
  }

  /** @returns {Record<string, (() => void) | undefined>} */
  function bindings() {
    const { move, playOrPause } = shown.scene ?? {};
    return {
      ArrowRight: () => turnBy(1),
      PageDown: () => turnBy(1),
      ArrowLeft: () => turnBy(-1),
      PageUp: () => turnBy(-1),
      Home: () => go(0),
      End: () => go(last()),
      e: () => go(mainStops),
      ArrowDown: move && (() => move(1)),
      ArrowUp: move && (() => move(-1)),
      " ": playOrPause,
      n: () => notes.toggleAttribute("open"),
      s: openNotes,
      w() {
        box.focus();
        box.select();
      },
      Escape: notes.open ? () => notes.removeAttribute("open") : undefined,
    };
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    if (event.ctrlKey || event.metaKey || event.altKey || !root.isConnected) return;
    if (event.key === " " && target.matches(PRESSED_BY_SPACE)) return;
    const act = bindings()[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!act || target.matches(KEEPS_ITS_KEYS) || isMenuOpen()) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  box.addEventListener("input", reportSoon);
  box.addEventListener("input", draw);
  box.addEventListener("keyup", (event) => event.stopPropagation());
  box.addEventListener("keydown", (event) => {
    event.stopPropagation(); // Streamlit would take a typed "r" or "c" for one of its shortcuts
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) box.blur();
  });
  // After a click with the mouse, Space should play, and not press that button again.
  root.addEventListener("click", (event) => {
    const clicked = /** @type {Element} */ (event.target).closest(PRESSED_BY_SPACE);
    if (event.detail && clicked instanceof HTMLElement) clicked.blur();
  });
  for (const type of ["pointerdown", "click"]) link.addEventListener(type, drawLink);
  // Captured, so that the arrows change stop even when a slider or a radio button has the focus.
  const onKey = /** @type {EventListener} */ (press);
  keysFrom.addEventListener("keydown", onKey, true);
  host.append(root);
  update(first);

  /** @param {DeckState} state */
  function update(state) {
    word = state.word;
    // Until the host has heard the last move, its stop and its word are the older ones.
    if ((state.turn ?? turn) >= turn) {
      stop = state.stop;
      if (!box.matches(":focus") || !isInBox(word)) box.value = word === usualWord ? "" : word;
    }
    draw();
  }

  return {
    update,
    receive,
    failedStops: () => [...slides.values()].filter((one) => one.failed).map((one) => one.stop),
    destroy() {
      clearTimeout(reporting);
      shown.scene?.destroy();
      keysFrom.removeEventListener("keydown", onKey, true);
      notesWindow?.close();
      root.remove();
    },
  };
}

/** One of the host's own menus or dialogs needs the arrow keys and Escape while it is open. */
function isMenuOpen() {
  return [...document.querySelectorAll(MENUS)].some((menu) => menu.checkVisibility());
}
