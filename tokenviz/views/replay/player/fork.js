import { button } from "./dom.js";

/** @import {Remote} from "./types.js" */

/**
 * "Choose this instead", for the candidate whose working is open. Python does the forking.
 * @param {Remote} remote
 */
export function forkButton(remote) {
  let subject = "";
  const element = button("tvp-fork", () => {
    const [step, ...indexes] = subject.split(/[:,]/).map(Number);
    remote.options.onChoose?.(step, indexes);
  });
  element.title = "Change this decision, and let training go on from there";
  element.hidden = true;

  return {
    element,
    /** @param {Element | null | undefined} row */
    offer(row) {
      subject = row?.getAttribute("data-subject") ?? "";
      element.textContent = row?.getAttribute("data-offer") ?? "";
      element.hidden = !(element.textContent && remote.options.onChoose);
    },
  };
}
