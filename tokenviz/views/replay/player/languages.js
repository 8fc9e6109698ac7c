import { el, grouped, panel, percent, svg, valueAt } from "./dom.js";
import { stepScale } from "./scale.js";

/** @import {Language, Replay} from "./types.js" */
/** @import {Writer} from "./writer.js" */

const STRIP_WIDTH = 400; // the most lines that one strip draws

/**
 * A line for each merge that shortens a language's text, placed as on the slider.
 * @param {Writer} writer
 * @param {Language} language
 * @param {(step: number) => number} shareOf
 */
function waitStrip(writer, language, shareOf) {
  const merges = language.tokens[0].slice(1);
  const places = new Set(merges.map((step) => Math.round(shareOf(step) * STRIP_WIDTH)));
  const d = [...places].map((x) => `M${x} 0v1`).join("");
  const box = { viewBox: `0 0 ${STRIP_WIDTH} 1`, preserveAspectRatio: "none" };
  const layers = ["future", "past"].map(() => svg("svg", box, svg("path", { d })));
  const strip = el("span", { class: "tvp-strip", "aria-hidden": "true" }, ...layers);
  return el("span", "tvp-wait", strip, el("span", "", ...writer.say(language.wait)));
}

/**
 * How many tokens each language needs for the same held-out content.
 * @param {Writer} writer
 * @param {NonNullable<Replay["languages"]>} languages
 */
export function languagesPanel(writer, languages) {
  const { element, title, body, note } = panel("languages", "Tokens by language");
  title.replaceChildren(...writer.say(languages.title));
  /** @param {number} step */
  const longest = (step) => Math.max(...languages.rows.map(({ tokens }) => valueAt(tokens, step)));
  const { shareOf } = stepScale(writer.replay.frames.length - 1, writer.replay.isLogarithmic);
  const rows = languages.rows.map((language) => {
    const bar = el("i");
    const tokens = el("span", "tvp-detail");
    const premium = el("span", "tvp-figure");
    const name = el("bdi", "tvp-name", language.name);
    const row = el("div", "tvp-language", name, tokens, premium, el("span", "tvp-bar", bar));
    if (language.wait?.length) row.append(waitStrip(writer, language, shareOf));
    body.append(row);
    return { language, row, bar, tokens, premium };
  });

  /** @param {number} step */
  function show(step) {
    const [served, remark] = languages.served[step] ?? [[], languages.note];
    body.style.setProperty("--done", percent(shareOf(step), 1));
    // The scale follows the bars halfway down: they are seen to shrink, yet stay long enough to
    // compare. Within a step, lengths are in proportion.
    const scale = Math.max(longest(step), Math.sqrt(longest(step) * longest(0)));
    rows.forEach(({ language, row, bar, tokens, premium }, i) => {
      const count = valueAt(language.tokens, step);
      bar.style.width = percent(count, scale);
      tokens.textContent = grouped(count);
      premium.textContent = language.premium
        ? `${(valueAt(language.premium, step) / 100).toFixed(2)}×`
        : language.lost
          ? "lost text"
          : "";
      row.classList.toggle("tvp-served", served.includes(i));
    });
    note.replaceChildren(...writer.say(remark));
  }

  return { element, show };
}
