// Things about the whole window, which Streamlit has no setting for.
// clicks.js and views/embed.js are put before this.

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

/** Streamlit draws an open menu at the end of the document, far from its button in the tab order. */
function focusOpenedMenus() {
  addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest?.('[aria-haspopup="dialog"]');
    if (!button) return;
    const focusWhenDrawn = () => {
      if (button.ariaExpanded !== "true") return;
      const menu = [...document.querySelectorAll('[data-testid="stPopoverBody"]')].at(-1);
      if (menu instanceof HTMLElement && !menu.contains(document.activeElement)) {
        menu.tabIndex = -1;
        menu.focus({ preventScroll: true });
      }
      if (!menu?.contains(document.activeElement)) requestAnimationFrame(focusWhenDrawn);
    };
    requestAnimationFrame(focusWhenDrawn);
  });
}

/** During a rerun, Streamlit disables each tab until the server resends it, so it loses the focus. */
function keepFocusOnTabs() {
  new MutationObserver(() => {
    // The mark stays on a tab that lost the focus in this way.
    const tab = document.querySelector('[role="tab"][data-focused][aria-selected="true"]');
    if (tab instanceof HTMLElement && document.activeElement === document.body) {
      tab.focus({ preventScroll: true });
    }
  }).observe(document.body, { subtree: true, attributeFilter: ["aria-disabled"] });
}

/** On a phone, the pages are listed in a sidebar, which would go on covering the chosen page. */
function closePageListAfterChoice() {
  addEventListener("click", (event) => {
    if (!(/** @type {Element} */ (event.target).closest?.('[data-testid="stSidebarNavLink"]')))
      return;
    const close = document.querySelector('[data-testid="stSidebarCollapseButton"] button');
    if (close instanceof HTMLElement) close.click();
  });
}

/**
 * @param {{data: {isEmbed: boolean},
 *   setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data, setTriggerValue }) {
  if ("tokenviz" in document.body.dataset) return;
  document.body.dataset.tokenviz = "";
  const page = document.querySelector('[data-testid="stMainBlockContainer"]');
  if (data.isEmbed && page instanceof HTMLElement) {
    document.body.dataset.embed = "";
    fitToFrame(page);
  }
  offerEmbedCode("search");
  shareColourScheme();
  focusOpenedMenus();
  keepFocusOnTabs();
  closePageListAfterChoice();
  guardClicks(() => setTriggerValue("rerun", true));
}
