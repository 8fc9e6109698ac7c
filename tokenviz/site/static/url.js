// The URL, and the texts that are too long for it, which stay in this tab's storage.
// The parameters hold the user's text, so they go after the "#", which no server receives.

export const ROOT = new URL("..", import.meta.url);
const FRONT_PAGE = "train";
const KEPT = "tokenviz-text-";
const CHOICES = "tokenviz-site-choices";

/** @param {string[]} parameter its name and value */
const isForEmbed = ([name]) => name === "embed" || name === "embed_options";
/** These say how the page is shown, and stay as they are for the whole visit. */
export const EMBED = Object.fromEntries(allParameters().filter(isForEmbed));
export const IS_EMBED = EMBED.embed === "true";

export function currentPage() {
  const folder = location.pathname.slice(ROOT.pathname.length).replace(/\/?(index\.html)?$/, "");
  return folder || FRONT_PAGE;
}

/** A link may also give them after a "?", as the app's links do. */
function allParameters() {
  const [query, fragment] = [location.search, location.hash.slice(1)];
  return [...new URLSearchParams(query), ...new URLSearchParams(fragment)];
}

export function currentParameters() {
  return Object.fromEntries(allParameters().filter((one) => !isForEmbed(one)));
}

/** @param {string} page @param {Record<string, string>} parameters */
export function linkTo(page, parameters = {}) {
  const url = new URL(page === FRONT_PAGE ? "./" : `${page}/`, ROOT);
  url.hash = new URLSearchParams({ ...parameters, ...EMBED }).toString();
  return url.href;
}

/** @param {string} link @param {boolean} isNewEntry whether Back should undo it */
export function showLink(link, isNewEntry) {
  if (link === location.href) return;
  // A frame shares its history with the page around it.
  if (isNewEntry && !IS_EMBED) history.pushState(null, "", link);
  else history.replaceState(history.state, "", link);
}

/** For what the browser changes by itself. @param {Record<string, unknown>} values */
export function setParameters(values) {
  const parameters = currentParameters();
  for (const [name, value] of Object.entries(values)) {
    if (value === null || value === false) delete parameters[name];
    else parameters[name] = String(value);
  }
  showLink(linkTo(currentPage(), parameters), false);
}

/**
 * Only Python can turn an action into URL parameters. Until it has loaded, the history holds them.
 * @param {import("./types.js").Request[]} actions
 */
export function keepUnanswered(actions) {
  if (actions.length || history.state) history.replaceState(actions.length ? actions : null, "");
}

/** @returns {import("./types.js").Request[]} */
export function keptUnanswered() {
  return history.state ?? [];
}

/** Keep what the URL has no room for. @param {import("./types.js").Screen} screen */
export function keepForReload({ kept: texts, packed }) {
  if (IS_EMBED) return; // it shares the storage with the tab's other pages of this site
  try {
    for (const key of Object.keys(sessionStorage)) {
      if (key.startsWith(KEPT) && !(key.slice(KEPT.length) in texts))
        sessionStorage.removeItem(key);
    }
    sessionStorage.setItem(CHOICES, JSON.stringify(packed));
    for (const [digest, text] of Object.entries(texts).reverse()) {
      if (!(KEPT + digest in sessionStorage)) sessionStorage.setItem(KEPT + digest, text);
    }
  } catch {
    // The storage is full or switched off. After a reload, the page will ask for the text again.
  }
}

export function keptTexts() {
  try {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(KEPT));
    return keys.map((key) => sessionStorage.getItem(key));
  } catch {
    return [];
  }
}

/** @returns {Record<string, string>} every page's choices, as they were before a reload */
export function keptChoices() {
  // A link that is opened in a used tab starts afresh, so that no earlier text gets into its URLs.
  const [how] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (IS_EMBED || how?.type === "navigate") return {};
  try {
    return JSON.parse(sessionStorage.getItem(CHOICES) ?? "{}");
  } catch {
    return {};
  }
}
