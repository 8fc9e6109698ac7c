// Hosts the player in Streamlit. The player's own source, with `mount`, is put before this.

/**
 * @typedef {{step: number | null, piece: number | null, predict: boolean}} Position
 * @typedef {{digest: string, position: Position, url: Record<string, string> | null,
 *   options: object, clickable: boolean}} Header
 * @typedef {{host: HTMLElement, header: Header, player: ReturnType<typeof mount>,
 *   position: Position, isUnsent: boolean, wentBack: boolean}} Hosted
 */

const POSITION_NAMES = ["piece", "predict", "step"];

/** @type {Map<Element, Hosted>} */
const hostedPlayers = new Map();
/** @type {Hosted | undefined} the last player that kept its position in the URL */
let inUrl;
let lastClickWasLink = false;

/** The URL's parameters, apart from the position. @param {string | Record<string, string>} query */
function choicesIn(query) {
  const parameters = new URLSearchParams(query);
  for (const name of [...POSITION_NAMES, "back"]) parameters.delete(name);
  parameters.sort();
  return parameters.toString();
}

/** False once the URL has moved on to a page or a run that isn't drawn yet. @param {Hosted} hosted */
function ownsUrl({ host, header }) {
  return host.isConnected && header.url && choicesIn(header.url) === choicesIn(location.search);
}

/** @param {Hosted} hosted */
function writePosition(hosted) {
  if (!ownsUrl(hosted)) return;
  const url = new URL(location.href);
  const before = url.searchParams.toString();
  for (const [name, value] of Object.entries(hosted.position)) {
    if (value === null || value === false) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  if (url.searchParams.toString() === before) return;
  history.replaceState(history.state, "", url);
  hosted.isUnsent = true;
}

/** @returns {Position} */
function positionInUrl() {
  const parameters = new URLSearchParams(location.search);
  const number = (/** @type {string} */ name) =>
    parameters.has(name) ? Number(parameters.get(name)) : null;
  const predict = parameters.get("predict") === "true";
  return { step: number("step"), piece: number("piece"), predict };
}

/** @param {Hosted} hosted @param {Position} position */
function moveTo(hosted, position) {
  hosted.position = position;
  hosted.player.update({ ...position, step: position.step ?? undefined });
}

/** @param {Event} event */
function isOnLink(event) {
  return event.composedPath().some((node) => node instanceof HTMLAnchorElement);
}

/**
 * Stepping doesn't involve the server. It learns the position when the user turns to anything
 * else, such as Save. Streamlit reads the URL again only after a "popstate" event.
 * @param {Event} event
 */
function sendPosition(event) {
  if (!inUrl || !ownsUrl(inUrl)) return;
  // The player reports only when it has come to rest, so it may have moved since.
  inUrl.player.report();
  writePosition(inUrl);
  // A rerun now would race with the page that a link opens.
  if (!inUrl.isUnsent || isOnLink(event) || event.composedPath().includes(inUrl.host)) return;
  inUrl.isUnsent = false;
  dispatchEvent(new PopStateEvent("popstate"));
}

addEventListener("pointerdown", sendPosition, true);
addEventListener("focusin", sendPosition, true);
addEventListener(
  "click",
  (event) => {
    lastClickWasLink = isOnLink(event);
  },
  true,
);
addEventListener("popstate", (event) => {
  if (!event.isTrusted) return;
  lastClickWasLink = false;
  const position = positionInUrl();
  // With no step to move to, the player would stay where it is and disagree with the URL.
  if (inUrl && ownsUrl(inUrl)) moveTo(inUrl, { ...position, step: position.step ?? 0 });
  else if (inUrl) inUrl.wentBack = true;
});

/** Shrinks the player to fit under the controls, as far as it can. @param {HTMLElement} host */
function fitToWindow(host) {
  const page = document.querySelector('[data-testid="stMain"]');
  const top = host.getBoundingClientRect().top + (page?.scrollTop ?? 0);
  host.style.setProperty("--tv-player-height", `min(36em, 100vh - ${Math.ceil(top) + 8}px)`);
}

/**
 * @param {HTMLElement} host
 * @param {Header} header
 * @param {Uint8Array} frames
 * @param {(name: string, value: unknown) => void} trigger
 * @returns {Hosted}
 */
function mountIn(host, header, frames, trigger) {
  // A link in the top bar returns to where the run was left, which the server may not know.
  const left = header.url && lastClickWasLink ? inUrl : undefined;
  const position = left?.header.digest === header.digest ? left.position : header.position;
  const player = mount(host, frames, {
    ...header.options,
    ...position,
    step: position.step ?? undefined,
    onChange: (now) => {
      hosted.position = now;
      writePosition(hosted);
    },
    onToken: header.clickable
      ? (_, step, at) => trigger("token", { step, start: at.tokenStart, end: at.tokenEnd })
      : undefined,
  });
  const hosted = { host, header, player, position, isUnsent: false, wentBack: false };
  const page = document.querySelector('[data-testid="stMainBlockContainer"]');
  if (header.url && page) {
    const resizes = new ResizeObserver(() => {
      if (hostedPlayers.get(host) === hosted) requestAnimationFrame(() => fitToWindow(host));
      else resizes.disconnect();
    });
    resizes.observe(page);
    fitToWindow(host);
  }
  return hosted;
}

/**
 * @param {{data: Uint8Array, parentElement: ShadowRoot,
 *   setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data, parentElement, setTriggerValue }) {
  const host = /** @type {HTMLElement} */ (
    parentElement.querySelector(".tv-host") ??
      parentElement.appendChild(
        Object.assign(document.createElement("div"), { className: "tv-host" }),
      )
  );
  const cut = data.indexOf("\n".charCodeAt(0));
  /** @type {Header} */
  const header = JSON.parse(new TextDecoder().decode(data.subarray(0, cut)));
  let hosted = hostedPlayers.get(host);

  if (hosted?.header.digest !== header.digest || hosted.header.clickable !== header.clickable) {
    hosted?.player.destroy();
    hosted = mountIn(host, header, data.subarray(cut + 1), setTriggerValue);
    hostedPlayers.set(host, hosted);
  } else if (JSON.stringify(hosted.header) !== JSON.stringify(header)) {
    // The position in the URL is ours to set, so the server's copy of it is the older one.
    if (!header.url || hosted.wentBack) moveTo(hosted, header.position);
    hosted.player.update(header.options);
    Object.assign(hosted, { header, wentBack: false });
  }
  if (header.url) {
    inUrl = hosted;
    writePosition(hosted);
  }
  return () => {
    setTimeout(() => {
      if (host.isConnected) return;
      hostedPlayers.get(host)?.player.destroy();
      hostedPlayers.delete(host);
    });
  };
}
