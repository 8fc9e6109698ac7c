import { el, grouped, livingAt, panel, valueAt } from "./dom.js";
import { samplePanel } from "./sample.js";
import { shelf } from "./vocabulary.js";
import { Writer } from "./writer.js";

/** @import {Lane, Pair, Remote, Stage} from "./types.js" */

const MOST_ONLY = 80;

/**
 * @param {Lane} lane
 * @param {number} number 0 or 1
 * @param {Pair} pair
 * @param {Remote} remote
 */
function laneView({ replay, steps, only, onlyCount }, number, pair, remote) {
  const writer = new Writer(replay);
  /** @param {number} index */
  function jump(index) {
    const step = writer.lastChange(index);
    const distances = steps.map((at) => (at < step ? Infinity : at - step));
    if (step) remote.seek(distances.indexOf(distances.reduce((a, b) => Math.min(a, b))));
  }

  const size = el("span", "tvp-aside");
  const sentence = el("p", "tvp-sentence");
  const sample = samplePanel(writer, remote, jump, number);
  const alone = panel("only", "Tokens that only this run has");
  const entries = shelf(writer, jump);
  alone.body.append(entries.element);
  const element = el(
    "div",
    { class: "tvp-lane", role: "group", "aria-label": replay.name },
    el("div", "tvp-head", el("bdi", "tvp-name", replay.name), size),
    el("div", { class: "tvp-status", tabindex: 0 }, sentence),
    sample.element,
    alone.element,
  );

  /** Says so when this run is not where the timeline is. @param {number} position */
  function remark(position) {
    const step = steps[position];
    if (pair.unit === "entries") {
      return replay.sizes[step] === pair.counts[position] ? "" : " (the nearest size in this run)";
    }
    const hasEnded = step === steps[position - 1] && step === replay.sizes.length - 1;
    return hasEnded ? " (this run has ended)" : "";
  }

  /** @param {number} position */
  function show(position) {
    const step = steps[position];
    size.textContent = `${grouped(replay.sizes[step])} entries${remark(position)}`;
    sentence.replaceChildren(...writer.say(replay.frames[step].say));
    const living = livingAt(only, position).slice(0, MOST_ONLY);
    const fresh = new Set(living.map(([from, , index]) => position && from === position && index));
    entries.show(
      living.map(([, , index]) => index),
      (index) => index > 0 && fresh.has(index),
    );
    const count = valueAt(onlyCount, position);
    const part = living.length < count ? `; showing ${living.length}` : "";
    alone.aside.textContent = `${grouped(count)} ${count === 1 ? "token" : "tokens"}${part}`;
    // A run that stood still at this position has nothing new to ring.
    sample.show(step, steps[position - 1] === step ? -1 : undefined);
  }

  return { element, writer, show };
}

/**
 * Two runs on one timeline, of merges or of vocabulary sizes.
 * @param {Pair} pair
 * @param {Remote} remote
 * @returns {Stage}
 */
export function pairStage(pair, remote) {
  const lanes = pair.lanes.map((lane, number) => laneView(lane, number, pair, remote));
  const parting = pair.lanes.flatMap((lane, i) => lanes[i].writer.say(lane.parting));
  const last = pair.counts.length - 1;
  /** @param {number} at */
  const count = (at) => grouped(pair.counts[at]);
  return {
    element: el(
      "div",
      "tvp-stage tvp-pair",
      el("p", "tvp-parting", ...parting, " ", el("span", "tvp-note", pair.note)),
      el("div", "tvp-lanes", ...lanes.map((lane) => lane.element)),
    ),
    tools: [],
    last,
    isLogarithmic: pair.lanes.some((lane) => lane.replay.isLogarithmic),
    landmarks: pair.landmarks,
    position: (at) =>
      pair.unit === "entries"
        ? `${count(at)} entries`
        : `${pair.unit === "steps" ? "step" : "merge"} ${count(at)} of ${count(last)}`,
    show(position) {
      for (const lane of lanes) lane.show(position);
    },
  };
}
