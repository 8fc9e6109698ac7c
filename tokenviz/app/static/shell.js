// Things about the whole window, which Streamlit has no setting for.
// downloads.js, with `guardDownloads`, is put before this.

/**
 * Streamlit adds to the history at each change of URL, and opening a page changes it up to
 * three times. Back would then stop at half-made URLs, so one action gets one entry.
 */
function keepOneEntryPerAction() {
  let hasActed = false;
  /** @param {Event} event */
  const act = (event) => {
    const isTyping =
      event.type === "keydown" && event.composedPath()[0] instanceof HTMLTextAreaElement;
    if (!isTyping) hasActed = true;
  };
  for (const type of ["pointerdown", "click", "keydown"]) addEventListener(type, act, true);
  addEventListener("popstate", (event) => {
    if (event.isTrusted) hasActed = false; // player.js sends one that isn't a Back
  });
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (hasActed) push(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
}

/**
 * Every rerun sends the URL, and after quick actions that may be an old one. This mark tells the
 * server that the user really asked for it. The server then removes the mark.
 */
function markBackAndForward() {
  /** @param {PopStateEvent} event */
  const mark = (event) => {
    if (!event.isTrusted) return;
    const url = new URL(location.href);
    url.searchParams.set("back", "true");
    history.replaceState(history.state, "", url);
    dispatchEvent(new PopStateEvent("popstate")); // Streamlit has already read the unmarked URL
  };
  addEventListener("popstate", mark);
}

/** Popovers are drawn outside the app's element, where `light-dark()` wouldn't know the theme. */
function shareColourScheme() {
  const app = document.querySelector('[data-testid="stApp"]');
  if (!app) return;
  const share = () => {
    document.body.style.colorScheme = getComputedStyle(app).colorScheme;
  };
  new MutationObserver(share).observe(app, { attributeFilter: ["class"] });
  share();
}

export default function render() {
  if ("tokenviz" in document.body.dataset) return;
  document.body.dataset.tokenviz = "";
  keepOneEntryPerAction();
  markBackAndForward();
  shareColourScheme();
  guardDownloads();
}
