// A text area that reports whenever the typing pauses.

const PAUSE_MS = 200;

/**
 * @param {{data: {label: string, text: string, rows: number}, parentElement: ShadowRoot,
 *   setStateValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data, parentElement, setStateValue }) {
  let box = parentElement.querySelector("textarea");
  if (!box) {
    const root = parentElement.appendChild(document.createElement("div"));
    root.className = "tv";
    const label = root.appendChild(document.createElement("label"));
    label.appendChild(document.createElement("span")).textContent = data.label;
    box = label.appendChild(document.createElement("textarea"));
    box.spellcheck = false;
    // Streamlit would take a typed "r" or "c" for one of its shortcuts.
    for (const type of ["keydown", "keyup"]) box.addEventListener(type, (e) => e.stopPropagation());
  }
  const area = box;
  area.rows = data.rows; // a page may add a row when a line break is typed
  // While the user types, the server's copy is the older one.
  if (parentElement.activeElement !== area && area.dataset.received !== data.text) {
    area.value = data.text;
  }
  area.dataset.received = data.text;
  area.oninput = () => {
    clearTimeout(Number(area.dataset.timer));
    const send = () => setStateValue("typed", { text: area.value, at: Date.now() });
    area.dataset.timer = String(setTimeout(send, PAUSE_MS));
  };
}
