// One screen in one element. A shadow root keeps its styles and ids apart from the document's.

import { listenToControls } from "./inputs.js";
import { morph } from "./morph.js";
import { partsOf, styledShadow } from "./parts.js";
import { listenToSearches, resumeSearch } from "./search.js";

/** @import {Action, Drawing, Reply, Transport} from "./types.js" */

const TYPED_INTO = "textarea, input:not([type]), input[type=range]";

/**
 * Actions go to the transport one at a time, so that each acts on the last one's drawing.
 * @param {HTMLElement} element
 * @param {Transport} transport
 */
export function mountScreen(element, transport) {
  const shadow = styledShadow(element, "screen");
  const root = shadow.appendChild(document.createElement("div"));
  root.className = "screen";
  const mounted = new AbortController();
  const parts = partsOf(root, send, transport, mounted.signal);
  const cancel = transport.cancel ?? (() => send({ kind: "cancel" }));
  listenToControls(root, send, cancel, mounted.signal);
  listenToSearches(root, send);
  addEventListener("online", parts.retry, { signal: mounted.signal });

  /** @type {Action[]} */
  let waiting = [];
  /** @type {Action | undefined} */
  let running;
  let isWorking = false;
  /** @type {Drawing | undefined} the last one that the transport gave us */
  let given;
  /** @type {Set<unknown>} the keys of the controls with input that hasn't been sent yet */
  const edited = new Set();
  /** @type {string | undefined} the key of the control that was used last */
  let lastKey;
  root.addEventListener("input", (event) => edited.add(keyOf(event.target)), { capture: true });

  /** @param {Action} action */
  function send(action) {
    if (mounted.signal.aborted) return;
    if (action.kind === "act") lastKey = action.key;
    edited.delete(action.key);
    const last = waiting.at(-1);
    if (last?.isTyping && last.key === action.key) waiting.pop();
    // Slides are made ahead of time, so they give way to whatever the user does.
    const firstSlide = waiting.findIndex((one) => one.kind === "slide");
    const jumps = action.kind !== "slide" && firstSlide >= 0;
    waiting.splice(jumps ? firstSlide : waiting.length, 0, action);
    const foreseen = given?.foreseen?.[action.key ?? ""];
    if (given && foreseen) draw(foreseen[`${action.value}`] ?? given, false, running);
    sendNext();
  }

  function sendNext() {
    const next = running ? undefined : waiting.shift();
    running ??= next;
    const pending = running ? [running, ...waiting] : [];
    element.ariaBusy = `${pending.some((one) => !one.isQuiet)}`;
    transport.onPending?.(pending);
    if (next) transport.send({ ...next, ...whatIsShown() });
  }

  function whatIsShown() {
    const open = [...root.querySelectorAll("[data-panel][open]")];
    const names = open.map((panel) => panel.getAttribute("data-panel"));
    return { open_panels: names, known_digests: parts.knownDigests() };
  }

  /** The answer to the last action. @param {Reply} reply @param {{resets?: boolean}} [how] */
  function receive(reply, how) {
    if (mounted.signal.aborted) return;
    const { screen, slide, progress, fileName, content, failure } = reply;
    // If a later action will bring a newer drawing, this one would undo what the user chose.
    const isOutdated = waiting.some((one) => !one.isQuiet && !one.isTyping);
    if (screen && !isOutdated) show(screen, how);
    if (reply.explained) parts.receiveWorking(reply.explained);
    if (slide) parts.receiveSlide(slide);
    if (progress) showProgress(root, progress);
    if (fileName && content) saveFile(fileName, content);
    if (screen || failure) isWorking = Object.keys(screen?.working ?? {}).length > 0;
    if (isWorking && !waiting.length) waiting.push({ kind: "advance", isQuiet: true });
    running = undefined;
    sendNext();
  }

  /**
   * With `resets`, the drawing also overrules the box that has the focus, the player and the deck.
   * @param {Drawing} drawing
   */
  function show(drawing, { resets = false } = {}) {
    given = drawing;
    draw(drawing, resets);
  }

  /** @param {Drawing} drawing @param {boolean} resets @param {Action} [unanswered] */
  function draw(drawing, resets, unanswered) {
    if (root.dataset.page !== drawing.page) root.replaceChildren();
    root.dataset.page = drawing.page;
    const focused = /** @type {HTMLElement | null} */ (shadow.activeElement);
    const unsent = [unanswered, ...waiting].map((one) => one?.key);
    // The focus alone doesn't show typing, because a tap on another control can leave it in a box.
    const isInUse = !lastKey || lastKey === keyOf(focused) || edited.has(keyOf(focused));
    // The user may have typed or chosen more since Python drew this.
    const isAhead = (/** @type {Element} */ box) =>
      (box === focused && isInUse && !resets && box.matches(TYPED_INTO)) ||
      (unsent.includes(box.getAttribute("data-key") ?? "") && !box.matches("button"));
    morph(root, drawing.html, isAhead);
    if (!shadow.activeElement) focused?.focus({ preventScroll: true });
    resumeSearch(shadow.activeElement);
    parts.draw(drawing, resets, unsent);
  }

  return {
    send,
    receive,
    show,
    /** Forget the unanswered actions and the long work, because Python has been stopped. */
    abandon() {
      [waiting, running, isWorking] = [[], undefined, false];
      for (const label of root.querySelectorAll(".working")) {
        label.parentElement?.replaceChildren("Cancelled.");
      }
    },
    destroy() {
      mounted.abort();
      root.remove();
      parts.dropRemoved();
      element.ariaBusy = null;
    },
  };
}

/** @param {EventTarget | null} control */
function keyOf(control) {
  return control instanceof Element ? control.getAttribute("data-key") : null;
}

/** @param {HTMLElement} root @param {Record<string, number>} progress by slot */
function showProgress(root, progress) {
  for (const bar of root.querySelectorAll("progress")) {
    bar.value = progress[bar.dataset.slot ?? ""] ?? 0;
  }
}

/** @param {string} name @param {BlobPart} content */
function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
