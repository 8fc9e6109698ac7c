// Hosts the tour in Streamlit. The player, tour_stage.js and tour_deck.js are put before this.

/** @import {DeckState, Move} from "./tour_deck.js" */

/** @type {WeakMap<ShadowRoot, ReturnType<typeof import("./tour_deck.js").mountDeck>>} */
const hostedDecks = new WeakMap();

/**
 * @param {{data: DeckState, parentElement: ShadowRoot,
 *   setStateValue: (name: string, value: Move) => void}} component
 */
export default function render({ data, parentElement, setStateValue }) {
  // @ts-expect-error: `mountDeck` is in the code that is put before this.
  const deck = hostedDecks.get(parentElement) ?? mountDeck(parentElement, data);
  hostedDecks.set(parentElement, deck);
  deck.update(data, (/** @type {Move} */ move) => setStateValue("moved", move));
  return () => {
    setTimeout(() => {
      if (parentElement.isConnected) return;
      deck.destroy();
      hostedDecks.delete(parentElement);
    });
  };
}
