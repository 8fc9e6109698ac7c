import { unpacked } from "./columns.js";
import { controlBar } from "./controls.js";
import { clamp, el } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { pairStage } from "./pair.js";
import { singleStage } from "./single.js";

/** @import {Options, Pair, PlayerState, Replay} from "./types.js" */

const REST_MS = 500;

/**
 * A host replaces the player when the sample changes, which may be just after Play was pressed.
 * @type {{host: Element | ShadowRoot, sizes: string} | null} the playing that was just cut short
 */
let interruptedPlay = null;

/**
 * @param {object | string | Uint8Array | ArrayBuffer} data
 * @returns {object}
 */
function parsed(data) {
  if (typeof data === "string") return JSON.parse(data);
  if ("frames" in data || "lanes" in data) return data;
  return JSON.parse(new TextDecoder().decode(/** @type {Uint8Array} */ (data)));
}

/** @param {PlayerState} a @param {PlayerState} b */
const isSameState = (a, b) => a.step === b.step && a.piece === b.piece && a.predict === b.predict;

/** Pointing at a token outlines it wherever else its run shows it. @param {HTMLElement} root */
function linkOnHover(root) {
  root.addEventListener("pointerover", (event) => {
    for (const node of root.querySelectorAll(".tv-linked")) node.classList.remove("tv-linked");
    const token = /** @type {Element} */ (event.target).closest("[data-indices]");
    const twins = `[data-indices="${token?.getAttribute("data-indices")}"]:not(.tv-removed)`;
    for (const node of token?.closest(".tvp-lane, .tvp")?.querySelectorAll(twins) ?? []) {
      node.classList.add("tv-linked");
    }
  });
}

/**
 * Draws a player at the end of `host`. docs/player.md describes the options.
 * @param {Element | ShadowRoot} host
 * @param {object | string | Uint8Array | ArrayBuffer} data from `replay_data` or `pair_data`
 * @param {Options} [given]
 */
export function mount(host, data, given = {}) {
  /** @type {Replay | Pair} */
  const content = unpacked(parsed(data));
  /** @type {Options} */
  const options = {};
  const remote = { seek, pause, options };
  const stage = "lanes" in content ? pairStage(content, remote) : singleStage(content, remote);
  const actions = { seek, move, playOrPause };
  const controls = controlBar(stage, actions);
  const root = el(
    "div",
    { class: "tv tvp", role: "group", "aria-label": "Training replay", tabindex: -1 },
    el("div", "tvp-frame", controls.element, stage.element),
  );
  // JupyterLab leaves the keys alone inside an element that is marked like this.
  root.dataset.lmSuppressShortcuts = "true";
  linkOnHover(root);
  const stopListening = listenToKeys(root, options, actions);

  let step = -1;
  /** @type {PlayerState} what the host last heard, or last asked for */
  let reported = { step, piece: null, predict: false };
  let playing = 0;
  let resting = 0;
  const sizes = `${"lanes" in content ? content.counts : content.sizes}`; // whatever the sample is

  /** @param {number} to */
  function show(to) {
    step = clamp(Math.round(to) || 0, 0, stage.last);
    root.dataset.step = `${step}`;
    controls.showStep(step);
    stage.show(step);
  }

  /** @returns {PlayerState} */
  const state = () => ({ step, piece: null, predict: false, ...stage.state?.() });

  /** Tells the host of any change that it hasn't heard about. */
  function report() {
    const before = reported;
    if (isSameState(before, state())) return;
    reported = state();
    if (step !== before.step) options.onStep?.(step);
    options.onChange?.(state());
  }

  function reportAtRest() {
    clearTimeout(resting);
    resting = setTimeout(() => {
      if (!playing) report();
    }, REST_MS);
  }

  /** @param {number} request the animation frame that is awaited, or 0 for none */
  function setPlaying(request) {
    cancelAnimationFrame(playing);
    playing = request;
    controls.showPlaying(Boolean(playing));
    // A screen reader can't keep up with playing, and hears the sentence on a pause.
    root.querySelector(".tvp-status")?.setAttribute("aria-busy", `${Boolean(playing)}`);
  }

  function pause() {
    if (playing) setPlaying(0);
    reportAtRest();
  }

  /** @param {number} to */
  function seek(to) {
    pause();
    show(to);
  }

  /** @param {number} by */
  function advance(by) {
    if (Math.abs(by) !== 1 || !stage.nudge?.(by)) show(step + by);
  }

  /** @param {number} by */
  function move(by) {
    pause();
    advance(by);
  }

  function play() {
    if (state().predict) stage.setPredicting?.(false);
    const isOver = () => step === stage.last && !stage.isMidStep?.();
    if (isOver()) show(0);
    // Steps fall due by the clock, so a slow machine skips frames and keeps the pace.
    let due = 0.7;
    let before = performance.now();
    /** @param {number} now */
    function tick(now) {
      due += (clamp(now - before, 0, 250) / 1000) * controls.pace();
      before = now;
      playing = requestAnimationFrame(tick);
      if (due < 1) return;
      advance(stage.isMidStep?.() ? 1 : Math.floor(due));
      due %= 1;
      if (isOver()) pause();
    }
    setPlaying(requestAnimationFrame(tick));
  }

  function playOrPause() {
    if (playing) pause();
    else if (stage.last) play();
  }

  /** @param {Options} changes */
  function update(changes) {
    const { step: to, piece, predict, autoplay } = changes;
    const starts = autoplay && !options.autoplay;
    Object.assign(options, changes);
    root.classList.toggle("tvp-compact", Boolean(options.compact));
    root.classList.toggle("tvp-folds-tools", Boolean(options.foldTools));
    root.classList.toggle("tvp-large", Boolean(options.large));
    // A host that echoes what we reported must not pull back a user who has moved on.
    const moves = to !== undefined && to !== reported.step;
    if (moves) {
      seek(to);
      reported = { ...reported, step, piece: null };
    }
    if (predict !== undefined && predict !== reported.predict) {
      stage.setPredicting?.(predict);
      reported = { ...reported, piece: null, predict };
    }
    if (piece !== undefined && piece !== reported.piece) {
      stage.openPiece?.(piece);
      // If the piece can't be opened, or is at another step, the next report tells the host.
      reported = { ...reported, piece };
      reportAtRest();
    }
    if (changes.working) stage.receiveWorking?.(changes.working);
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (starts && !playing && !isCalm) playOrPause();
  }

  function destroy() {
    interruptedPlay = playing ? { host, sizes } : null;
    cancelAnimationFrame(playing);
    clearTimeout(resting);
    stopListening();
    root.remove();
  }

  host.append(root);
  const opening = "lanes" in content ? content.opening : 0;
  update({ ...given, step: Math.max(0, given.step ?? opening) });
  if (interruptedPlay?.host === host && interruptedPlay.sizes === sizes) play();
  interruptedPlay = null;
  return { update, report, destroy, opening };
}
