// The elements of the Tour's frame: the progress, the headline, the sentence and the notes.

import { button, el } from "../replay/player/dom.js";

/** @import {Slide} from "./stage.js" */

/**
 * @param {HTMLElement} box for the user's word
 * @param {HTMLElement[]} marks one for each stop
 * @param {number} mainStops the marks after these are the extras
 * @param {{turnBy: (by: number) => void, openNotes: () => void}} actions
 */
export function deckParts(box, marks, mainStops, { turnBy, openNotes }) {
  /** @param {string} meaning @param {...string} keys */
  const hint = (meaning, ...keys) => el("span", "", ...keys.map((k) => el("kbd", "", k)), meaning);
  const back = button("tvt-turn", () => turnBy(-1), "←");
  const forward = button("tvt-turn", () => turnBy(1), "→");
  back.ariaLabel = "Previous stop";
  forward.ariaLabel = "Next stop";
  const told = el("div", "tvt-told");
  const parts = {
    back,
    forward,
    told,
    style: el("style"),
    kicker: el("p", "tvt-kicker"),
    headline: el("h1", { class: "tvt-headline", "aria-live": "polite" }),
    stage: el("div", "tvt-stage"),
    sentence: el("p", "tvt-sentence"),
    footnote: el("p", "tvt-footnote"),
    notes: el("details", "tvt-notes", el("summary", "", "Speaker’s notes"), told),
    popOut: button("tvt-link tvt-pop-out", openNotes, "Notes in a separate window"),
    link: el("a", { class: "tvt-link", target: "_blank", title: "Opens in a new tab" }),
    stepKeys: hint("step", "↑", "↓"),
    pauseKey: hint("pause", "Space"),
  };
  const always = [hint("notes", "N"), hint("your word", "W"), hint("extras", "E")];
  const keys = el("p", "tvt-keys", parts.stepKeys, parts.pauseKey, ...always);
  const route = el("nav", { class: "tvt-progress", "aria-label": "Main route" });
  route.append(...marks.slice(0, mainStops));
  const extras = el("nav", { class: "tvt-extras", "aria-label": "Extras" }, "Extras");
  extras.append(...marks.slice(mainStops));
  const turns = el("div", "tvt-turns", back, forward);
  const root = el(
    "div",
    "tv tvt",
    parts.style,
    el("div", "tvt-top", route, parts.kicker, extras, el("label", "tvt-word", "Your word", box)),
    parts.headline,
    parts.stage,
    el("div", "", parts.sentence, parts.footnote),
    el("div", "tvt-foot", parts.notes, parts.popOut, parts.link, keys, turns),
  );
  return { ...parts, root };
}

/**
 * Fills in everything except the live view and the link.
 * @param {ReturnType<typeof deckParts>} parts
 * @param {Slide | undefined} slide
 */
export function fillParts({ style, headline, stage, sentence, footnote, told }, slide) {
  style.textContent = slide?.css ?? "";
  headline.textContent = slide?.headline ?? "One moment…";
  stage.replaceChildren(el("p", "tv-note", "This stop is being computed."));
  sentence.innerHTML = slide?.sentence ?? "";
  footnote.textContent = slide?.footnote ?? "";
  told.innerHTML = notesHtml(slide);
}

/** @param {Slide | undefined} slide */
export function notesHtml(slide) {
  const { say = "", question = "", answer = "" } = slide?.notes ?? {};
  return `<p>${say}</p><div><h2>${question}</h2><p>${answer}</p></div>`;
}
