import { el, grouped } from "./dom.js";

/**
 * Where each step lies along a slider or a chart, from 0 to 1. On a logarithmic scale, the first
 * 100 of 50,000 steps get over two fifths of the length, instead of one pixel.
 * @param {number} last
 * @param {boolean} [isLogarithmic]
 */
export function stepScale(last, isLogarithmic) {
  const [squeeze, stretch] = isLogarithmic ? [Math.log1p, Math.expm1] : [Number, Number];
  /** @param {number} step */
  const shareOf = (step) => squeeze(step) / squeeze(last || 1);
  /** @param {number} share */
  const stepAt = (share) => Math.round(stretch(share * squeeze(last)));

  /** A label at each power of ten. @param {number} room the share of the length that may have any */
  function ticks(room) {
    const labels = [];
    for (let step = 10; isLogarithmic && shareOf(step) < room; step *= 10) {
      const label = el("span", { class: "tvp-tick", "aria-hidden": "true" }, grouped(step));
      label.style.setProperty("--at", `${shareOf(step)}`);
      labels.push(label);
    }
    return labels;
  }

  return { shareOf, stepAt, ticks };
}
