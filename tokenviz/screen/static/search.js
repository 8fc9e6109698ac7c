// The box that searches a chooser's options and adds one. Python draws all of the options.

/** @import {Send} from "./types.js" */

/** @param {HTMLElement} root @param {Send} send */
export function listenToSearches(root, send) {
  /** @param {HTMLInputElement} box @param {HTMLElement | undefined} option */
  function add(box, option) {
    if (!option) return;
    send({ kind: "act", key: box.dataset.adds, value: option.dataset.value });
    box.value = "";
    showMatches(box, false);
  }

  root.addEventListener("input", ({ target }) => isSearch(target) && showMatches(target, true));
  root.addEventListener("focusout", ({ target }) => isSearch(target) && showMatches(target, false));
  root.addEventListener("mousedown", (event) => {
    // The box keeps the focus, or its list would close before the click.
    if (/** @type {Element} */ (event.target).closest(".matches")) event.preventDefault();
  });
  root.addEventListener("click", ({ target }) => {
    if (isSearch(target)) return showMatches(target, true);
    if (!(target instanceof HTMLElement && target.matches("[role=option]"))) return;
    const box = target.closest(".field")?.querySelector("[data-adds]");
    if (isSearch(box)) add(box, target);
  });
  // Captured, so that Escape closes the list before it closes the menu around it.
  root.addEventListener("keydown", press, true);

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { target: box, key } = event;
    if (!isSearch(box) || event.isComposing) return;
    const isOpen = box.ariaExpanded === "true";
    const matches = optionsOf(box).filter((option) => !option.hidden);
    const at = matches.findIndex((option) => option.ariaSelected === "true");
    if (key === "ArrowDown" || key === "ArrowUp") {
      if (!isOpen) showMatches(box, true);
      else highlight(box, matches.at(key === "ArrowUp" ? Math.max(at, 0) - 1 : at + 1));
    } else if (key === "Enter" && isOpen) add(box, matches[at]);
    else if (key === "Escape" && isOpen) showMatches(box, false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** A new drawing has closed the list that the user may be reading. @param {Element | null} box */
export function resumeSearch(box) {
  if (isSearch(box)) showMatches(box, box.ariaExpanded === "true");
}

/** @param {unknown} target @returns {target is HTMLInputElement} */
function isSearch(target) {
  return target instanceof HTMLInputElement && "adds" in target.dataset;
}

/** @param {HTMLInputElement} box @returns {HTMLElement[]} */
function optionsOf(box) {
  return [.../** @type {any} */ (box.closest(".field")).querySelectorAll("[role=option]")];
}

/** @param {HTMLInputElement} box @param {boolean} isOpen */
function showMatches(box, isOpen) {
  box.ariaExpanded = `${isOpen}`;
  const words = searchable(box.value).split(" ").filter(Boolean);
  const titleOf = (/** @type {Element} */ option) => searchable(option.textContent ?? "");
  for (const option of optionsOf(box)) {
    option.hidden = !words.every((word) => titleOf(option).includes(word));
  }
  const matches = isOpen && words.length ? optionsOf(box).filter((option) => !option.hidden) : [];
  highlight(box, matches.find((option) => titleOf(option).startsWith(words[0])) ?? matches[0]);
}

/** Marks the option that Enter adds. @param {HTMLInputElement} box @param {Element} [chosen] */
function highlight(box, chosen) {
  for (const option of optionsOf(box)) option.ariaSelected = option === chosen ? "true" : null;
  box.setAttribute("aria-activedescendant", chosen?.id ?? "");
  chosen?.scrollIntoView({ block: "nearest" });
}

/** Without capitals or accents, so that "maori" finds "Māori". @param {string} text */
function searchable(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
