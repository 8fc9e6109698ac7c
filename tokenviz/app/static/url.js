// Amends the history's current entry, so that it holds the URL of what is on the screen.
// It never adds an entry. url.py explains the whole design.

/**
 * @typedef {{query: string | null, visit: string, turn: string, lastMove: string,
 *   choices: Record<string, string> | null}} Data
 * @typedef {{id: string, turn: string, position: Record<string, string>}} Move
 * @typedef {(name: string, value: unknown) => void} Send
 */

const POSITION = /^(piece|predict|step)=/;
const CHOICES = "tokenviz-choices";
const STREAMLITS_OWN = /^embed(_options)?=/;

/** @type {{data: Data, setStateValue: Send} | undefined} the latest word from the server */
let latest;
/** @type {Move | undefined} where the player has moved to, until the server knows it too */
let move;
let sentMove = "";
let visit = "";
// A link that is opened in a used tab starts afresh, so that no earlier text gets into its URLs.
let ownsStorage = performance
  .getEntriesByType("navigation")
  .some((entry) => /** @type {PerformanceNavigationTiming} */ (entry).type !== "navigate");

/** The parameters stay as the server spelled them, so Streamlit sees no change in its own URL. */
function amend() {
  if (!latest || latest.data.query === null) return;
  let parameters = latest.data.query.split("&").filter(Boolean);
  if (move) {
    parameters = parameters.filter((one) => !POSITION.test(one));
    parameters.push(...Object.entries(move.position).map(([name, text]) => `${name}=${text}`));
  }
  const before = location.search.slice(1).split("&");
  const url = new URL(location.href);
  url.search = [...before.filter((one) => STREAMLITS_OWN.test(one)), ...parameters].join("&");
  if (url.href === location.href) return;
  history.replaceState(history.state, "", url);
}

/**
 * Parameters, and those of their long texts that keep_texts.js has stored.
 * @param {Record<string, string>} parameters
 */
function withTexts(parameters) {
  const digests = Object.keys(parameters).filter((name) => name.endsWith("_kept"));
  const texts = digests.map((name) => sessionStorage.getItem(`tokenviz-text-${parameters[name]}`));
  return { parameters, texts: texts.filter((text) => text !== null) };
}

/**
 * A reload starts a new visit, which knows only the choices in the URL. The tab keeps the others.
 * @param {Data} data @param {Send} trigger
 */
function keepChoices({ visit, choices }, trigger) {
  if (!choices) return;
  try {
    const stored = JSON.parse(sessionStorage.getItem(CHOICES) ?? "null") ?? { visit };
    const isMissed =
      ownsStorage &&
      stored.visit !== visit &&
      Object.entries(stored.choices).some(([name, text]) => choices[name] !== text);
    ownsStorage = true;
    if (isMissed) trigger("recalled", withTexts(stored.choices));
    const kept = isMissed ? stored.choices : choices;
    sessionStorage.setItem(CHOICES, JSON.stringify({ visit, choices: kept }));
  } catch {
    // The storage is full or switched off.
  }
}

document.addEventListener("tokenviz-move", (event) => {
  const { turn, position } = /** @type {CustomEvent<Move>} */ (event).detail;
  if (turn !== latest?.data.turn) return;
  const before = location.search;
  const earlier = move;
  move = { id: `${Math.random()}`, turn, position };
  amend();
  if (location.search === before) move = earlier;
});

document.addEventListener("tokenviz-leave-player", () => {
  if (!move || move.id === sentMove) return;
  sentMove = move.id;
  latest?.setStateValue("moved", move);
});

// After Back or Forward, the entry is another one, and Streamlit reruns the page for it.
addEventListener("popstate", () => {
  latest = move = undefined;
});

/** @param {{data: Data, setStateValue: Send, setTriggerValue: Send}} component */
export default function render({ data, setStateValue, setTriggerValue }) {
  // A server that has restarted has only Streamlit's copy of the URL, without our amendments.
  const hasRestarted = visit && visit !== data.visit;
  visit = data.visit;
  if (data.query === null || hasRestarted) {
    latest = undefined;
    setTriggerValue("told", withTexts(Object.fromEntries(new URLSearchParams(location.search))));
    return;
  }
  latest = { data, setStateValue };
  if (move?.turn !== data.turn || move.id === data.lastMove) move = undefined;
  amend();
  keepChoices(data, setTriggerValue);
}
