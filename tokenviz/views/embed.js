// For the site and the app: copies a page's embed code, and fits an embed to its frame.
// "embed" and "embed_options" are Streamlit's own URL parameters, and the site uses them too.

const [WIDTH, HEIGHT] = [800, 500];
const SMALLEST_SCALE = 0.7; // below this, text is hard to read, so the frame scrolls instead
const THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"];

/**
 * An iframe of this page. Its URL already holds the content and the step.
 * @param {"search" | "hash"} place the part of the URL that has the parameters
 * @param {string} theme
 */
function embedCode(place, theme) {
  const url = new URL(location.href);
  const parameters = [url[place].slice(1), `embed=true&embed_options=${theme}_theme`];
  url[place] = parameters.filter(Boolean).join("&");
  const frame = document.createElement("iframe");
  const size = { width: WIDTH, height: HEIGHT, style: "border: 0; max-width: 100%" };
  for (const [name, value] of Object.entries({ src: url, title: document.title, ...size })) {
    frame.setAttribute(name, `${value}`);
  }
  return frame.outerHTML;
}

/** @param {HTMLElement} button @param {string} code */
async function copy(button, code) {
  const status = /** @type {HTMLElement} */ (button.nextElementSibling);
  const reach = THIS_COMPUTER.includes(location.hostname)
    ? " It works only on this computer, while tokenviz is running."
    : "";
  try {
    await navigator.clipboard.writeText(code);
    status.replaceChildren(`Copied. Paste it into a slide or a web page.${reach}`);
  } catch {
    // Browsers offer the clipboard only on HTTPS and on localhost.
    const box = document.createElement("textarea");
    Object.assign(box, { value: code, readOnly: true, rows: 4, ariaLabel: "Embed code" });
    box.style.width = "100%";
    status.replaceChildren(`Copy this code into a slide or a web page.${reach}`, box);
    box.focus();
    box.select();
  }
}

/** @param {"search" | "hash"} place */
export function offerEmbedCode(place) {
  addEventListener("click", (event) => {
    const [button] = event.composedPath();
    if (!(button instanceof HTMLElement) || !button.dataset.embedTheme) return;
    copy(button, embedCode(place, button.dataset.embedTheme));
  });
}

/**
 * Keep the content at the largest scale at which all of it is in the window.
 * @param {HTMLElement} content
 */
export function fitToFrame(content) {
  const { style } = content;
  /** @param {number} pixels */
  const setPlayerHeight = (pixels) => style.setProperty("--tv-player-height", `${pixels}px`);

  /** @param {number} scale */
  function fitsAt(scale) {
    const room = Math.floor(innerHeight / scale);
    style.width = `${100 / scale}%`;
    // A player takes whatever height the other parts leave.
    setPlayerHeight(room);
    setPlayerHeight(Math.max(0, 2 * room - content.offsetHeight));
    return content.offsetHeight <= room;
  }

  function fit() {
    let scale = Math.max(1, Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
    while (!fitsAt(scale) && scale > SMALLEST_SCALE) scale = Math.max(scale * 0.96, SMALLEST_SCALE);
    style.scale = `${scale}`;
    style.marginBottom = `${(scale - 1) * content.offsetHeight}px`;
  }

  Object.assign(style, { transformOrigin: "0 0", boxSizing: "border-box", maxWidth: "none" });
  Object.assign(style, { margin: "0", alignSelf: "start", flex: "none" });
  style.textRendering = "geometricPrecision"; // or scaled letters are spaced unevenly
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(content);
  addEventListener("resize", fit);
}
