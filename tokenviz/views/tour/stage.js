// The live view of one stop: a replay, a merge tree that steps, or a still picture.

import { el } from "../replay/player/dom.js";
import { mount } from "../replay/player/mount.js";

/**
 * @typedef {object} Slide
 * @property {string} stop
 * @property {string} word
 * @property {boolean} failed
 * @property {string} headline plain text; the other texts are HTML that Python escaped
 * @property {string} html
 * @property {string} css
 * @property {string} sentence
 * @property {string} footnote plain text
 * @property {{say: string, question: string, answer: string}} notes
 * @property {{page: string, title: string, parameters: Record<string, string>} | null} link
 * @property {[number, number][]} paces steps per second, from each step on
 * @property {string} replay the player's data, or nothing
 */

/**
 * @typedef {object} Scene
 * @property {() => void} destroy
 * @property {(by: number) => void} [move]
 * @property {() => void} [playOrPause]
 * @property {() => Record<string, string>} [parameters] what it adds to the link to Train
 */

const MERGE_MS = 1500;
const LARGEST_SCALE = 1.15;
const SMALLEST_SCALE = 0.59;
const SMALLEST_DRAWING = 0.66; // at a smaller scale, readable labels would overlap
const SMALLEST_TEXT = 14; // pixels, as in .tvt-smallest

/** @param {HTMLElement} stage @param {Slide} slide @returns {Scene} */
export function showScene(stage, slide) {
  stage.replaceChildren();
  stage.removeAttribute("tabindex");
  return slide.replay ? replayScene(stage, slide) : pictureScene(stage, slide);
}

/** @param {HTMLElement} stage @param {Slide} slide @returns {Scene} */
function replayScene(stage, slide) {
  const player = mount(stage, slide.replay, { compact: true, large: true, keys: false });
  const root = /** @type {HTMLElement} */ (stage.querySelector(".tvp"));
  const speed = /** @type {HTMLSelectElement} */ (root.querySelector('[aria-label="Speed"]'));
  /** @param {string} selector */
  const click = (selector) => /** @type {HTMLElement} */ (root.querySelector(selector)).click();
  const step = () => root.dataset.step ?? "0";
  const keepPace = () => {
    speed.value = `${slide.paces.findLast(([from]) => from <= Number(step()))?.[1]}`;
  };
  const watcher = new MutationObserver(keepPace);
  watcher.observe(root, { attributeFilter: ["data-step"] });
  keepPace();
  player.update({ autoplay: true });
  return {
    parameters: () => ({ step: step() }),
    move: (by) => click(`[aria-label="${by > 0 ? "Next" : "Previous"} step"]`),
    playOrPause: () => click(".tvp-play"),
    destroy() {
      watcher.disconnect();
      player.destroy();
    },
  };
}

/** @param {HTMLElement} stage @param {Slide} slide @returns {Scene} */
function pictureScene(stage, slide) {
  const picture = el("div", "tvt-picture");
  picture.innerHTML = slide.html;
  stage.append(picture);
  const fit = () => fitPicture(picture, stage);
  const watcher = new ResizeObserver(fit);
  watcher.observe(stage);
  fit();
  document.fonts.ready.then(fit);
  const stepper = picture.querySelector(".tvt-choices") ? chooser(picture) : mergeStepper(picture);
  return {
    ...stepper,
    destroy() {
      watcher.disconnect();
      stepper?.destroy();
    },
  };
}

/**
 * Pictures are sized in em, so this finds the largest font size at which one fits. Its words
 * stop shrinking while they can still be read, and if it then doesn't fit, it scrolls.
 * @param {HTMLElement} picture
 * @param {HTMLElement} stage
 */
function fitPicture(picture, stage) {
  const words = [...picture.querySelectorAll("*")].filter(hasOwnText);
  for (const part of words) part.classList.remove("tvt-smallest");
  const drawings = [...picture.querySelectorAll("svg")];
  for (const svg of drawings) {
    svg.style.minWidth = `${svg.viewBox.baseVal.width * SMALLEST_DRAWING}px`;
  }
  const fits = () => {
    const parts = [picture, ...picture.querySelectorAll(".tv-picture")];
    const isCut = parts.some((part) => part.scrollWidth > part.clientWidth + 1);
    return !isCut && picture.offsetHeight <= stage.clientHeight;
  };
  const isStacked = getComputedStyle(stage).getPropertyValue("--tvt-stacked");
  const largest = isStacked ? 1 : LARGEST_SCALE;
  for (let scale = largest; scale >= SMALLEST_SCALE; scale -= 0.05) {
    picture.style.fontSize = `${scale}em`;
    keepReadable(
      words.filter((part) => part instanceof HTMLElement),
      1,
    );
    for (const svg of drawings) {
      const drawnAt = svg.getScreenCTM()?.a ?? 1;
      svg.style.setProperty("--tvt-scale", `${drawnAt}`);
      keepReadable(
        words.filter((part) => svg.contains(part)),
        drawnAt,
      );
    }
    if (isStacked || fits()) break;
  }
  // Whatever scrolls must be reachable with the keyboard.
  if (stage.scrollHeight > stage.clientHeight + 1) stage.tabIndex = 0;
  else stage.removeAttribute("tabindex");
}

/** @param {Element[]} words @param {number} scale of the drawing that they are in */
function keepReadable(words, scale) {
  const tiny = words.filter((part) => fontSizeOf(part) * scale < SMALLEST_TEXT);
  for (const part of tiny) part.classList.add("tvt-smallest");
}

/** @param {Element} element */
function hasOwnText(element) {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
}

/** @param {Element} element */
function fontSizeOf(element) {
  return Number.parseFloat(getComputedStyle(element).fontSize);
}

/**
 * Radio buttons that wait for the presenter's choice.
 * @param {HTMLElement} picture
 * @returns {Scene}
 */
function chooser(picture) {
  const radios = [...picture.querySelectorAll("input")];
  const at = () => radios.findIndex((radio) => radio.checked);
  return {
    destroy() {},
    move: (by) => radios[at() + by]?.click(),
    parameters() {
      const outcome = picture.querySelector(`[data-step="${at()}"]`);
      return JSON.parse(outcome?.getAttribute("data-parameters") ?? "{}");
    },
  };
}

/**
 * Plays a merge tree through its radio buttons, if the picture has any.
 * @param {HTMLElement} picture
 * @returns {Scene | undefined}
 */
function mergeStepper(picture) {
  const radios = [...picture.querySelectorAll("input")];
  if (!radios.length) return undefined;
  const last = radios.length - 1;
  const at = () => radios.findIndex((radio) => radio.checked);
  /** @param {number} to */
  const show = (to) => {
    radios[Math.max(0, Math.min(to, last))].checked = true;
  };
  let playing = 0;
  const pause = () => {
    clearInterval(playing);
    playing = 0;
  };
  const play = () => {
    if (at() === last) show(0);
    playing = setInterval(() => {
      show(at() + 1);
      if (at() === last) pause();
    }, MERGE_MS);
  };
  picture.addEventListener("change", pause);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
  return {
    destroy: pause,
    playOrPause: () => (playing ? pause() : play()),
    move(by) {
      pause();
      show(at() + by);
    },
  };
}
