/**
 * Strings become text nodes, so the user's text is never parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number>} [attributes] a string is the class
 * @param {...(Node | string)} children
 */
export function el(tag, attributes = "", ...children) {
  const element = document.createElement(tag);
  if (typeof attributes !== "string") setAttributes(element, attributes);
  else if (attributes) element.className = attributes;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...(Node | string)} children
 */
export function button(className, onClick, ...children) {
  const element = el("button", { class: className, type: "button" }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * A switch. Its owner sets `ariaChecked`.
 * @param {string} text
 * @param {(on: boolean) => void} onChange
 */
export function toggle(text, onChange) {
  const element = button("tvp-toggle", () => onChange(element.ariaChecked !== "true"), text);
  setAttributes(element, { role: "switch", "aria-checked": "false" });
  return element;
}

/**
 * A titled box. `aside` is a line of small print beside the title, and `note` one below the body.
 * @param {string} name
 * @param {string} heading
 */
export function panel(name, heading) {
  const title = el("span", "tvp-title", heading);
  const aside = el("span", "tvp-aside");
  const head = el("div", "tvp-head", title, aside);
  const body = el("div", { class: "tvp-body", tabindex: 0 });
  const note = el("div", "tvp-note");
  const attributes = { class: `tvp-panel tvp-${name}`, role: "group", "aria-label": heading };
  return { element: el("div", attributes, head, body, note), head, title, aside, body, note };
}

/**
 * Like replaceChildren, but nodes that stay aren't touched, so they aren't laid out afresh.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function keepChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * @template Key, Made
 * @param {(key: Key) => Made} make
 * @returns {(key: Key) => Made}
 */
export function cached(make) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key);
  };
}

const NUMBERS = new Intl.NumberFormat("en-US");

/** @param {number} number */
export const grouped = (number) => NUMBERS.format(number);

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => `${whole ? (100 * part) / whole : 0}%`;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @template T @param {[steps: number[], values: T[]]} series @param {number} step */
export const valueAt = ([steps, values], step) => values[steps.findLastIndex((at) => at <= step)];

/**
 * @template {[number, number, ...unknown[]]} Item
 * @param {Item[]} items
 * @param {number} step
 */
export const livingAt = (items, step) => items.filter((item) => item[0] <= step && step < item[1]);
