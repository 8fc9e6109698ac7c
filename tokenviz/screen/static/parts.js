// The parts of a screen that have scripts of their own: views, the player and the Tour's deck.

import { mount } from "../../views/replay/player/mount.js";
import render from "../../views/view.js";
import { hostDeck } from "./slides.js";

/** @import {Drawing, Part, Reply, Send, Transport} from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {Send} send
 * @param {Transport} transport
 * @param {AbortSignal} signal
 */
export function partsOf(root, send, transport, signal) {
  /** @type {Map<ShadowRoot, ReturnType<typeof mount> & {digest: string}>} */
  const players = new Map();
  /** @type {Map<ShadowRoot, ReturnType<typeof hostDeck>>} */
  const decks = new Map();

  /** A player reports only when it has come to rest, and the user may turn to a control sooner. */
  function reportPositions() {
    for (const player of players.values()) player.report();
  }
  // The window doesn't hear of a move of the focus within one shadow root.
  for (const target of [window, root]) {
    target.addEventListener("focusin", reportPositions, { capture: true, signal });
  }
  addEventListener("pointerdown", reportPositions, { capture: true, signal });

  /** @type {(drawing: Drawing, resets: boolean, unsent: unknown[]) => void} */
  function draw(drawing, resets, unsent) {
    dropRemoved();
    for (const element of root.querySelectorAll("[data-part]")) {
      const key = element.getAttribute("data-part") ?? "";
      const part = drawing.parts[key];
      const shadow = styledShadow(element, part.kind);
      if (part.kind === "view") {
        const setTriggerValue = (/** @type {string} */ _, /** @type {unknown} */ value) =>
          send({ kind: "act", key, value });
        render({ data: /** @type {any} */ (part), parentElement: shadow, setTriggerValue });
      } else if (part.kind === "player") {
        drawPlayer(shadow, key, part, resets);
      } else {
        if (!decks.has(shadow)) decks.set(shadow, hostDeck(shadow, key, part, send, transport));
        decks.get(shadow)?.draw(drawing, resets && !unsent.includes(key));
      }
    }
  }

  /** @type {(shadow: ShadowRoot, key: string, part: Part, resets: boolean) => void} */
  function drawPlayer(shadow, key, part, resets) {
    const position = { ...part.position, step: part.position.step ?? undefined };
    const old = players.get(shadow);
    if (old && old.digest === part.digest) {
      if (resets) old.update({ ...position, step: position.step ?? old.opening });
      return;
    }
    old?.destroy();
    const player = mount(shadow, part.frames, {
      ...part.options,
      ...position,
      ...(part.options.keys === "page" && !transport.ownsKeys && { keys: "focus" }),
      onChange: (now) => part.reportsPosition && transport.onPosition?.(now),
      onToken: (_word, step, { tokenStart: start, tokenEnd: end, lane }) =>
        send({ kind: "act", key, value: { step, start, end, lane } }),
      onWorking: (step, indexes) =>
        send({ kind: "explain", key: part.digest, value: { step, indexes }, isQuiet: true }),
      onNewWords: part.offersWords
        ? () => {
            player.report();
            send({ kind: "act", key: `${key}-words`, value: true });
          }
        : undefined,
      onChoose: part.offersChoices
        ? (step, indexes) => {
            player.report(); // so that Back returns to this step
            send({ kind: "act", key: `${key}-choice`, value: [step, indexes] });
          }
        : undefined,
    });
    players.set(shadow, { ...player, digest: part.digest });
  }

  function dropRemoved() {
    for (const mounted of [players, decks]) {
      for (const [shadow, part] of mounted) {
        if (root.contains(shadow.host) && !signal.aborted) continue;
        part.destroy();
        mounted.delete(shadow);
      }
    }
  }

  return {
    draw,
    dropRemoved,
    /** Try again whatever failed for lack of a network. */
    retry() {
      for (const deck of decks.values()) deck.forgetFailures();
      send({ kind: "retry", isQuiet: true });
    },
    /** The data that Python needn't send again. */
    knownDigests: () => [...players.values()].map((player) => player.digest),
    /** @param {NonNullable<Reply["explained"]>} working */
    receiveWorking(working) {
      for (const player of players.values()) {
        if (player.digest === working.digest) player.update({ working });
      }
    },
    /** @param {string} slide */
    receiveSlide(slide) {
      for (const deck of decks.values()) deck.receive(slide);
    },
  };
}

/** @param {Element} element @param {string} styles a name in `STYLES` */
export function styledShadow(element, styles) {
  if (element.shadowRoot) return element.shadowRoot;
  const shadow = element.attachShadow({ mode: "open" });
  shadow.append(Object.assign(document.createElement("style"), { textContent: STYLES[styles] }));
  return shadow;
}
