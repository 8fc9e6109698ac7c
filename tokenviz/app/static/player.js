// Hosts the player in Streamlit. The player's own source, with `mount`, is put before this.

/**
 * @typedef {{step: number | null, piece: number | null, predict: boolean}} Position
 * @typedef {{digest: string, position: Position, turn: string | null, options: object,
 *   clickable: boolean, offersChoices: boolean, offersWords: boolean,
 *   working: {step: number, indexes: number[], html: string} | null}} Header
 *   `turn` is null unless the position belongs in the URL
 * @typedef {{host: HTMLElement, header: Header, player: ReturnType<typeof mount>}} Hosted
 */

/** @type {Map<Element, Hosted>} */
const hostedPlayers = new Map();

/** Has url.js put the position in the URL. @param {string | null} turn @param {Position} now */
function announce(turn, { piece, predict, step }) {
  const given = Object.entries({ piece, predict: predict || null, step });
  const texts = given.filter(([, value]) => value !== null).map(([name, to]) => [name, `${to}`]);
  const detail = { turn, position: Object.fromEntries(texts) };
  document.dispatchEvent(new CustomEvent("tokenviz-move", { detail }));
}

/**
 * Stepping doesn't involve the server. It learns the position when the user turns to anything
 * else, such as Save.
 * @param {Hosted} hosted
 */
function leave(hosted) {
  hosted.player.report(); // by itself, the player reports only when it has come to rest
  document.dispatchEvent(new Event("tokenviz-leave-player"));
}

for (const type of ["pointerdown", "focusin"]) {
  /** @param {Event} event */
  const leaveOthers = (event) => {
    for (const hosted of hostedPlayers.values()) {
      if (!event.composedPath().includes(hosted.host)) leave(hosted);
    }
  };
  addEventListener(type, leaveOthers, true);
}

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
  const player = mount(host, frames, {
    ...header.options,
    ...header.position,
    working: header.working,
    step: header.position.step ?? undefined,
    onChange: (now) => announce(header.turn, now),
    onWorking: (step, indexes) => trigger("working", { step, indexes }),
    onChoose: header.offersChoices
      ? (step, indexes) => {
          leave(hosted);
          trigger("choice", [step, indexes]);
        }
      : undefined,
    onNewWords: header.offersWords
      ? () => {
          leave(hosted);
          trigger("words", true);
        }
      : undefined,
    onToken: header.clickable
      ? (_, step, at) => {
          leave(hosted);
          trigger("token", { step, start: at.tokenStart, end: at.tokenEnd });
        }
      : undefined,
  });
  const hosted = { host, header, player };
  const page = document.querySelector('[data-testid="stMainBlockContainer"]');
  if (header.turn && page && !("embed" in document.body.dataset)) {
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
  const hosted = hostedPlayers.get(host);
  /** @param {Header} one */
  const identity = (one) => JSON.stringify([one.digest, one.turn, one.clickable]);

  if (!hosted || identity(hosted.header) !== identity(header)) {
    hosted?.player.destroy();
    hostedPlayers.set(host, mountIn(host, header, data.subarray(cut + 1), setTriggerValue));
  } else if (JSON.stringify(hosted.header) !== JSON.stringify(header)) {
    // Within a turn, the position is ours to set, so the server's copy of it is the older one.
    const { position } = header;
    if (!header.turn) hosted.player.update({ ...position, step: position.step ?? undefined });
    hosted.player.update({ ...header.options, working: header.working });
    hosted.header = header;
  }
  return () => {
    setTimeout(() => {
      if (host.isConnected) return;
      hostedPlayers.get(host)?.player.destroy();
      hostedPlayers.delete(host);
    });
  };
}
