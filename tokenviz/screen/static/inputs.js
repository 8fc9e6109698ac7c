// Turns what the user does to the controls into actions. controls.py draws the controls.

/** @import {Send} from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {Send} send
 * @param {() => void} cancel
 * @param {AbortSignal} signal
 */
export function listenToControls(root, send, cancel, signal) {
  root.addEventListener("input", ({ target }) => {
    const isBox = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
    if (isBox && "live" in target.dataset) {
      send({ kind: "act", key: target.dataset.key, value: target.value, isTyping: true });
    } else if (target instanceof HTMLInputElement && target.type === "range") {
      const output = target.parentElement?.querySelector("output");
      const titles = JSON.parse(target.dataset.titles ?? "[]");
      if (output) output.value = titles[target.valueAsNumber] ?? target.value;
    }
  });

  root.addEventListener("change", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const { key, upload, live } = input.dataset;
    if (upload) {
      send({ kind: "upload", key: upload, files: [...(input.files ?? [])] });
    } else if (key && live === undefined) {
      const value = input.getAttribute("role") === "switch" ? `${input.checked}` : input.value;
      send({ kind: "act", key, value, isTyping: input.type === "range" });
    }
    if (upload) input.value = "";
  });

  root.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    const { key, download, remove } = button?.dataset ?? {};
    if (button?.matches(".tag")) {
      // The second click of a double click would remove the tag that has slid into its place.
      if (event.detail > 1) return;
      if (!event.detail) button.parentElement?.querySelector("input")?.focus(); // by keyboard
    }
    if (key) send({ kind: "act", key, value: button?.value });
    else if (download) send({ kind: "download", key: download, isQuiet: true });
    else if (remove) send({ kind: "upload", key: remove, files: [] });
    else if (button?.matches("[data-cancel]")) cancel();
  });

  root.addEventListener(
    "toggle",
    ({ target }) => {
      if (!(target instanceof HTMLDetailsElement) || !target.open) return;
      const left = target.getBoundingClientRect().left - root.getBoundingClientRect().left;
      root.style.setProperty("--menu-left", `${left}px`);
      if ("lazy" in target.dataset) send({ kind: "draw", isQuiet: true });
    },
    true,
  );

  /** @param {EventTarget[]} except */
  function closeMenus(except) {
    for (const menu of root.querySelectorAll(".menu[open]")) {
      if (!except.includes(menu)) menu.removeAttribute("open");
    }
  }
  addEventListener("pointerdown", (event) => closeMenus(event.composedPath()), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && closeMenus([]), { signal });
  root.addEventListener("keydown", ({ key, target }) => {
    const menu = key === "Escape" && /** @type {Element} */ (target).closest(".menu[open]");
    if (menu) menu.querySelector("summary")?.focus();
  });
  // A menu closes when Tab takes the focus out of it.
  addEventListener("keyup", (event) => event.key === "Tab" && closeMenus(event.composedPath()), {
    signal,
  });
}
