import { button, el, percent, setAttributes, svg } from "./dom.js";
import { stepScale } from "./scale.js";

/** @import {Stage} from "./types.js" */

/**
 * @typedef {object} Actions
 * @property {(step: number) => void} seek
 * @property {(by: number) => void} move
 * @property {() => void} playOrPause
 */

const ICONS = {
  "First step": "M5 5h2.5v14H5zM19 5v14L9 12z",
  "Previous step": "M15.5 4.5 8 12l7.5 7.5 1.8-1.8L11.6 12l5.7-5.7z",
  "Next step": "M8.5 4.5 16 12l-7.5 7.5-1.8-1.8 5.7-5.7-5.7-5.7z",
  "Last step": "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
  Play: "M7 4.5v15L19.5 12z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
};
const STEPS_PER_SECOND = [0.5, 1, 2, 5, 20, 100];
const ACCELERATING = 0; // in place of a pace: it crosses a logarithmic slider in about a minute

/** @param {keyof typeof ICONS} name */
const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** @param {keyof typeof ICONS} name @param {() => void} onClick */
function iconButton(name, onClick, isExtra = false) {
  const element = button("tvp-icon", onClick, icon(name));
  element.classList.toggle("tvp-extra", isExtra);
  setAttributes(element, { "aria-label": name, title: name });
  return element;
}

/** A pace at which a run is over in about a minute, and a short one can be read. @param {number} last */
const usualPace = (last) => (last <= 30 ? 0.5 : last <= 100 ? 1 : last <= 400 ? 2 : 20);

/**
 * The row of buttons, the slider and the speed.
 * @param {Stage} stage
 * @param {Actions} actions
 */
export function controlBar(stage, { seek, move, playOrPause }) {
  const { last } = stage;
  const play = button("tvp-play", playOrPause);
  play.disabled = last === 0;
  const scale = stepScale(last, stage.isLogarithmic);
  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Training step" });
  slider.addEventListener("input", () => seek(scale.stepAt(slider.valueAsNumber / (last || 1))));
  const landmarks = stage.landmarks.map(([step, name]) => {
    const landmark = button("tvp-landmark", () => seek(step));
    setAttributes(landmark, { "aria-label": name, title: name });
    landmark.style.setProperty("--at", `${scale.shareOf(step)}`);
    return landmark;
  });
  const position = el("span", "tvp-position");
  position.dataset.widest = `${stage.position(0)}\n${stage.position(last)}`;
  const paces = STEPS_PER_SECOND.map((pace) =>
    el("option", { value: pace }, `${pace} ${pace === 1 ? "step" : "steps"}/s`),
  );
  if (stage.isLogarithmic) paces.push(el("option", { value: ACCELERATING }, "Speeding up"));
  const speed = el("select", { "aria-label": "Speed", title: "Steps per second" }, ...paces);
  speed.value = `${stage.isLogarithmic ? ACCELERATING : usualPace(last)}`;
  speed.classList.add("tvp-extra");
  // The style sheet hides every "tvp-extra" while this button is offered and closed.
  const opener = button("tvp-opener", () => {
    opener.ariaExpanded = `${opener.ariaExpanded !== "true"}`;
  });
  opener.append("Tools");
  opener.ariaExpanded = "false";

  const element = el(
    "div",
    "tvp-controls",
    el(
      "div",
      "tvp-buttons",
      iconButton("First step", () => seek(0), true),
      iconButton("Previous step", () => move(-1)),
      play,
      iconButton("Next step", () => move(1)),
      iconButton("Last step", () => seek(last), true),
    ),
    el("div", "tvp-timeline", slider, ...landmarks, ...scale.ticks(0.95)),
    position,
    el("div", "tvp-tools", speed, ...stage.tools, opener),
  );

  /** @param {number} step */
  function showStep(step) {
    slider.value = `${scale.shareOf(step) * last}`;
    slider.ariaValueText = position.textContent = stage.position(step);
    slider.style.setProperty("--done", percent(scale.shareOf(step), 1));
  }

  /** @param {boolean} playing */
  function showPlaying(playing) {
    const name = playing ? "Pause" : "Play";
    play.replaceChildren(icon(name), name);
  }

  const acceleratingPace = () => Math.max(1, scale.stepAt(slider.valueAsNumber / last) / 6);

  showPlaying(false);
  return { element, showStep, showPlaying, pace: () => Number(speed.value) || acceleratingPace() };
}
