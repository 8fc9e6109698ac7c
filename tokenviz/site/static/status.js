// The line in the header that says what Python is doing.

const line = /** @type {HTMLElement} */ (document.getElementById("status"));

/**
 * @param {string} text
 * @param {{share?: number, button?: string, onPress?: () => void}} [more]
 */
export function showStatus(text, { share, button, onPress } = {}) {
  if (!text || line.firstChild?.textContent !== text) line.replaceChildren(text);
  if (share !== undefined) {
    const bar =
      line.querySelector("progress") ?? line.appendChild(document.createElement("progress"));
    bar.ariaLabel = text;
    bar.value = share;
  }
  if (button && !line.querySelector("button")) {
    const properties = { textContent: button, onclick: onPress };
    line.append(Object.assign(document.createElement("button"), properties));
  }
}

/** Say why Python isn't answering. With no text, remove the message. */
export function showFailure(text = "") {
  const box = /** @type {HTMLElement} */ (document.getElementById("failure"));
  box.textContent = text;
  box.hidden = !text;
}
