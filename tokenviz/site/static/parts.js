// The parts of a screen that have scripts of their own: views, the player and the Tour's deck.

import { mount } from "./built/player.js";
import styles from "./built/styles.js";
import renderView from "./built/view.js";
import { drawDeck, dropRemovedDeck } from "./tour.js";
import { setParameters } from "./url.js";

/** @import {Part, Request, Screen} from "./types.js" */
/** @typedef {(request: Request) => void} Send */

/** @type {Map<ShadowRoot, {digest: string, handle: ReturnType<typeof mount>}>} */
const players = new Map();

/** A player reports only when it has come to rest, and the user may turn to a control sooner. */
function reportPositions() {
  for (const player of players.values()) player.handle.report();
}

addEventListener("pointerdown", reportPositions, true);
addEventListener("focusin", reportPositions, true);

/** The data that Python needn't send again. */
export const knownDigests = () => [...players.values()].map((player) => player.digest);

/**
 * @param {HTMLElement} root
 * @param {Screen} screen
 * @param {Send} send
 * @param {boolean} followsUrl whether the player should move to the position in its part
 */
export function drawParts(root, screen, send, followsUrl) {
  dropRemovedParts();
  for (const element of root.querySelectorAll("[data-part]")) {
    const key = element.getAttribute("data-part") ?? "";
    const part = screen.parts[key];
    const shadow = element.shadowRoot ?? styledShadow(element, styles[part.kind] ?? "");
    if (part.kind === "view") {
      const setTriggerValue = (/** @type {string} */ _, /** @type {unknown} */ value) =>
        send({ kind: "act", key, value });
      renderView({ data: /** @type {any} */ (part), parentElement: shadow, setTriggerValue });
    } else if (part.kind === "player") {
      drawPlayer(shadow, key, part, send, followsUrl);
    } else {
      drawDeck(shadow, key, screen, send, followsUrl);
    }
  }
}

export function dropRemovedParts() {
  dropRemovedDeck();
  for (const [shadow, player] of players) {
    if (shadow.isConnected) continue;
    player.handle.destroy();
    players.delete(shadow);
  }
}

/** @param {Element} element @param {string} css */
function styledShadow(element, css) {
  const shadow = element.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  shadow.adoptedStyleSheets = [sheet];
  return shadow;
}

/** @type {(shadow: ShadowRoot, key: string, part: Part, send: Send, follows: boolean) => void} */
function drawPlayer(shadow, key, part, send, followsUrl) {
  const position = { ...part.position, step: part.position.step ?? undefined };
  const old = players.get(shadow);
  if (old && old.digest === part.digest) {
    if (followsUrl) old.handle.update({ ...position, step: position.step ?? 0 });
    return;
  }
  old?.handle.destroy();
  const handle = mount(shadow, part.frames, {
    ...part.options,
    ...position,
    onChange: (now) => part.inUrl && setParameters(now),
    onToken: (_word, step, { tokenStart: start, tokenEnd: end }) =>
      send({ kind: "act", key, value: { step, start, end } }),
  });
  players.set(shadow, { digest: part.digest, handle });
}
