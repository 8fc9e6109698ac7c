// Make a click on a download or on the top bar act on what the screen shows.

const DOWNLOAD = '[data-testid="stDownloadButton"] button';
const PAGE_LINK = '[data-testid="stTopNavLink"], [data-testid="stTopNavDropdownLink"]';

/** @param {() => void} rerun */
export function guardClicks(rerun) {
  waitForWhatWasTyped();
  retryStaleDownloads(rerun);
}

/**
 * A box reports its text only when it is left, so a click on a download straight after typing would
 * get the file for the old text, and a click on another page would lose the text. Such a click is
 * held until the page has been redrawn.
 */
function waitForWhatWasTyped() {
  const HELD = `${DOWNLOAD}, ${PAGE_LINK}`;
  const PATIENCE_MS = 3000; // if the text ends up unchanged, nothing is redrawn
  const app = document.querySelector('[data-testid="stApp"]');
  if (!app) return;
  /** @type {"settled" | "typed" | "redrawing"} */
  let phase = "settled";
  /** @type {string | undefined} */
  let heldKey;
  /** Two downloads can have one label, but each container has a class made from its own key.
   * @param {Element} button */
  const keyOf = (button) =>
    button.getAttribute("href") ??
    button.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)?.[0];
  const settle = () => {
    phase = "settled";
    const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(HELD)]);
    if (heldKey) buttons.find((button) => keyOf(button) === heldKey)?.click();
    heldKey = undefined;
  };
  new MutationObserver(() => {
    const isRunning = app.getAttribute("data-test-script-state") === "running";
    if (isRunning && phase === "typed") phase = "redrawing";
    else if (!isRunning && phase === "redrawing") settle();
  }).observe(app, { attributeFilter: ["data-test-script-state"] });
  addEventListener("input", (event) => {
    const box = /** @type {Element} */ (event.composedPath()[0]);
    if (box.matches("textarea, [type=text]:not([role=combobox]), [type=number]")) phase = "typed";
  });
  /** @param {MouseEvent} event */
  const hold = (event) => {
    const button = /** @type {Element} */ (event.target).closest?.(HELD);
    if (!button || phase === "settled") return;
    event.stopPropagation();
    event.preventDefault();
    heldKey = keyOf(button);
    setTimeout(() => phase === "typed" && heldKey && settle(), PATIENCE_MS);
  };
  addEventListener("click", hold, true);
}

/**
 * Each rerun gives a download a new id, so a click fails if a rerun ends before the server has
 * answered it. Such a click is repeated once, when the page has been redrawn. If it fails again,
 * the file can't be made, and a rerun shows the reason.
 * @param {() => void} rerun
 */
function retryStaleDownloads(rerun) {
  const app = document.querySelector('[data-testid="stApp"]');
  if (!app) return;
  /** @type {HTMLElement | null} */
  let clicked = null;
  /** @type {Element | null} */
  let firstFailure = null;
  let isRepeating = false;
  const watcher = new MutationObserver(() => {
    const holder = clicked?.closest('[data-testid="stDownloadButton"]');
    if (!clicked || !holder?.isConnected) return watcher.disconnect();
    const failure = holder.querySelector('[data-testid="stDownloadButtonError"]');
    if (!failure || app.getAttribute("data-test-script-state") !== "notRunning") return;
    if (failure === firstFailure) return;
    if (firstFailure) {
      watcher.disconnect();
      rerun();
      return;
    }
    firstFailure = failure;
    isRepeating = true;
    clicked.click();
    isRepeating = false;
  });
  addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest?.(DOWNLOAD);
    if (!button || isRepeating) return;
    clicked = /** @type {HTMLElement} */ (button);
    firstFailure = null;
    watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
    const holder = button.closest('[data-testid="stDownloadButton"]') ?? button;
    watcher.observe(holder, { childList: true });
  });
}
