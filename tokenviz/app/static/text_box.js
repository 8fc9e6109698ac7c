// A text area. A live one reports whenever the typing pauses, and any other when it is left.

const PAUSE_MS = 200;

/**
 * @typedef {{key: string, label: string, hideLabel: boolean, placeholder: string | null,
 *   text: string, rows: number, live: boolean, heard: number | null, isEcho: boolean}} Data
 *   `heard` is when the last text that reached the server was sent
 * @typedef {{area: HTMLTextAreaElement, data: Data, send: (text: string) => void,
 *   isUnsent: boolean, sentAt?: number}} Box
 */

/** @type {WeakMap<ShadowRoot, Box>} */
const boxes = new WeakMap();

/**
 * A text that hasn't been sent yet is kept in the tab's storage, so that a reload loses nothing.
 * @param {Data} data
 */
const draftName = (data) => `tokenviz-draft-${data.key}`;

/** @param {ShadowRoot} parent @param {Data} data @returns {Box} */
function makeBox(parent, data) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "tv";
  const label = root.appendChild(document.createElement("label"));
  if (!data.hideLabel) label.appendChild(document.createElement("span")).textContent = data.label;
  const area = label.appendChild(document.createElement("textarea"));
  Object.assign(area, { spellcheck: false, placeholder: data.placeholder ?? "" });
  if (data.hideLabel) area.ariaLabel = data.label;

  const draft = data.live ? null : sessionStorage.getItem(draftName(data));
  area.value = draft ?? data.text;
  /** @type {Box} */
  const box = { area, data, send: () => {}, isUnsent: draft !== null };
  let timer = 0;
  const forgetTyping = () => {
    clearTimeout(timer);
    box.isUnsent = false;
    sessionStorage.removeItem(draftName(data));
  };
  const send = () => {
    if (box.isUnsent) box.send(area.value);
    forgetTyping();
  };

  area.oninput = () => {
    forgetTyping();
    box.isUnsent = true;
    if (data.live) timer = setTimeout(send, PAUSE_MS);
    else keepDraft(data, area.value);
  };
  area.onblur = () => area.isConnected && send();
  // Streamlit would take a typed "r" or "c" for one of its shortcuts.
  area.onkeyup = (event) => event.stopPropagation();
  area.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send();
  };

  const watching = new AbortController();
  /** @param {string} type @param {() => void} react */
  const watch = (type, react) => {
    const listener = () => (area.isConnected ? react() : watching.abort());
    addEventListener(type, listener, { capture: true, signal: watching.signal });
  };
  // A restored draft has no focus to lose, so a click on any button sends it.
  watch("click", () => parent.activeElement !== area && send());
  watch("popstate", () => {
    if (box.isUnsent && !data.live) return;
    forgetTyping();
    area.blur();
    area.value = box.data.text;
  });
  return box;
}

/** @param {Data} data @param {string} text */
function keepDraft(data, text) {
  try {
    sessionStorage.setItem(draftName(data), text);
  } catch {
    // It is too long for the storage, which holds a few megabytes.
  }
}

/**
 * @param {{data: Data, parentElement: ShadowRoot,
 *   setStateValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data, parentElement, setStateValue }) {
  const box = boxes.get(parentElement) ?? makeBox(parentElement, data);
  boxes.set(parentElement, box);
  box.area.rows = data.rows; // a page may add a row when a line break is typed
  // While the user types, the server's copy is the older one. The focus alone doesn't show this,
  // because a tap on another control can leave the focus in the box.
  const hasFocus = parentElement.activeElement === box.area;
  const isOnItsWay = box.isUnsent || (box.sentAt !== undefined && box.sentAt !== data.heard);
  const isReplaced = !isOnItsWay && !data.isEcho && box.area.value !== data.text;
  if (isReplaced || (!hasFocus && box.data.text !== data.text)) box.area.value = data.text;
  box.data = data;
  box.send = (text) => {
    box.sentAt = Date.now();
    setStateValue("typed", { text, at: box.sentAt });
  };
}
