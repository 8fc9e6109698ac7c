import { clamp, el, grouped, panel, percent, svg } from "./dom.js";
import { stepScale } from "./scale.js";

/** @import {Remote} from "./types.js" */
/** @import {Writer} from "./writer.js" */

const MOST_POINTS = 500;

/**
 * One number by step, with a cursor. A click or a drag seeks.
 * @param {Writer} writer
 * @param {Remote} remote
 */
export function curvePanel(writer, remote) {
  const { curve, landmarks } = writer.replay;
  const { values } = curve;
  const last = values.length - 1;
  const { shareOf, stepAt, ticks } = stepScale(last, writer.replay.isLogarithmic);
  const most = values.reduce((a, b) => Math.max(a, b));
  const least = values.reduce((a, b) => Math.min(a, b));
  /** @param {number} step */
  const depth = (step) => (most > least ? (most - values[step]) / (most - least) : 0.5);

  const count = Math.min(last, MOST_POINTS);
  const steps = Array.from({ length: count + 1 }, (_, i) => stepAt(i / (count || 1)));
  const points = steps.map((step) => `${shareOf(step)},${depth(step)}`).join(" ");
  /** @param {string} className */
  const layer = (className) =>
    svg(
      "svg",
      { class: className, viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("polygon", { points: last ? `0,1 ${points} 1,1` : "" }),
      svg("polyline", { points }),
    );

  const past = layer("tvp-past");
  const dot = el("i");
  const cursor = el("div", "tvp-cursor", dot);
  const flags = landmarks.map(([step, name]) => {
    const flag = el("div", "tvp-flag", name);
    flag.style.left = percent(shareOf(step), 1);
    return flag;
  });
  const plot = el("div", "tvp-plot", layer("tvp-future"), past, ...flags, ...ticks(0.75), cursor);
  /** @param {string} className @param {string} from @param {string} to */
  const axis = (className, from, to) =>
    el("div", className, el("span", "", from), el("span", "", to));

  const { element, title, aside, body, note } = panel("curve", "Curve");
  title.replaceChildren(...writer.fill(curve.title));
  note.append(...writer.fill(curve.note ?? ""));
  note.normalize(); // with no text it is empty, and takes no room
  body.removeAttribute("tabindex");
  body.append(
    axis("tvp-y", grouped(most), grouped(least)),
    plot,
    axis("tvp-x", "step 0", grouped(last)),
  );

  /** @param {PointerEvent} event */
  function seek(event) {
    const { left, width } = plot.getBoundingClientRect();
    remote.seek(stepAt(clamp((event.clientX - left) / width, 0, 1)));
  }
  plot.addEventListener("pointerdown", (event) => {
    plot.setPointerCapture(event.pointerId);
    seek(event);
  });
  plot.addEventListener("pointermove", (event) => {
    if (plot.hasPointerCapture(event.pointerId)) seek(event);
  });

  /** @param {number} step */
  function show(step) {
    cursor.style.left = percent(shareOf(step), 1);
    dot.style.top = percent(depth(step), 1);
    past.style.clipPath = `inset(-4px ${percent(1 - shareOf(step), 1)} -4px -4px)`;
    aside.textContent = grouped(values[step]);
  }

  return { element, show };
}
