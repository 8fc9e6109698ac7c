// Hosts the Tour's deck, and gets its slides in advance.

import { mountDeck } from "../../views/tour/deck.js";

/** @import {Drawing, Part, Send, Transport} from "./types.js" */

/**
 * @param {ShadowRoot} shadow
 * @param {string} key
 * @param {Part} first
 * @param {Send} send
 * @param {Transport} transport
 */
export function hostDeck(shadow, key, first, send, transport) {
  const deck = mountDeck(shadow, first.settings, {
    onMove(move) {
      transport.onPosition?.({ stop: move.stop });
      send({ kind: "move", key, value: move, isTyping: true, isQuiet: true });
      if (!deck.failedStops().includes(move.stop)) return;
      forgetFailures();
      send({ kind: "retry", isQuiet: true });
    },
    href: transport.href ?? (() => null),
    keysFrom: transport.ownsKeys ? window : shadow,
  });
  let slidesFor = "";

  /** The next drawing asks for the slides again. */
  function forgetFailures() {
    if (deck.failedStops().length) slidesFor = "";
  }

  /** @param {Drawing} drawing @param {boolean} resets */
  async function draw(drawing, resets) {
    const { settings, order } = drawing.parts[key];
    // An old turn gives the deck the new word, and leaves it at the stop that the user has reached.
    deck.update(resets ? settings : { ...settings, turn: -1 });
    if (slidesFor === settings.word && !resets) return;
    slidesFor = settings.word;
    const ready = await transport.readySlides?.(drawing);
    if (slidesFor !== settings.word) return;
    if (ready) ready.forEach(deck.receive);
    else for (const name of order) send({ kind: "slide", key: name, isQuiet: true });
  }

  return { ...deck, draw, forgetFailures };
}
