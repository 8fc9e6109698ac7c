// Changes only the elements that differ from new HTML, so that the focus and open menus stay put.

/**
 * @param {HTMLElement} root
 * @param {string} html
 * @param {(element: Element) => boolean} isInUse such an element is left exactly as it is
 */
export function morph(root, html, isInUse) {
  const byId = new Map([...root.querySelectorAll("[id]")].map((element) => [element.id, element]));

  /** @param {Element} parent @param {ParentNode} wanted */
  function morphChildren(parent, wanted) {
    /** @type {Node | null} */
    let place = parent.firstChild;
    for (const model of wanted.childNodes) {
      const node = counterpart(model, parent, place) ?? model.cloneNode();
      // An element loses the focus when it is moved, so remove what stands before it instead.
      if (isAtOrAfter(node, place)) removeFrom(place, node);
      else parent.insertBefore(node, place);
      if (!(node instanceof Element && model instanceof Element)) {
        node.nodeValue = model.nodeValue;
      } else if (!isInUse(node)) {
        copyAttributes(node, model);
        morphChildren(node, model);
        copyValue(node, model);
      }
      place = node.nextSibling;
    }
    removeFrom(place, null);
  }

  /**
   * The old node that can become `model`. Elements are recognized by the ids in them.
   * @param {Node} model @param {Element} parent @param {Node | null} place
   */
  function counterpart(model, parent, place) {
    const isAlike = (/** @type {Node | null | undefined} */ node) =>
      node?.nodeName === model.nodeName;
    for (const id of idsIn(model)) {
      /** @type {Element | null | undefined} */
      let old = byId.get(id);
      if (model instanceof Element && model.id) return isAlike(old) ? old : undefined;
      while (old && old.parentNode !== parent) old = old.parentElement;
      if (old && !old.id && isAlike(old) && isAtOrAfter(old, place)) return old;
    }
    return isAlike(place) && !idsIn(place).length ? place : undefined;
  }

  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  morphChildren(root, document.importNode(template.content, true));
}

/** @param {Node | null} node */
function idsIn(node) {
  if (!(node instanceof Element)) return [];
  return [node, ...node.querySelectorAll("[id]")].map((element) => element.id).filter(Boolean);
}

/** @param {Node} node @param {Node | null} sibling */
function isAtOrAfter(node, sibling) {
  while (sibling && sibling !== node) sibling = sibling.nextSibling;
  return sibling === node;
}

/** @param {Node | null} first @param {Node | null} end the first sibling that stays */
function removeFrom(first, end) {
  while (first && first !== end) {
    const next = first.nextSibling;
    first.parentNode?.removeChild(first);
    first = next;
  }
}

/** @param {Element} element @param {Element} model */
function copyAttributes(element, model) {
  for (const name of element.getAttributeNames()) {
    // Only the browser knows which panels the user has opened.
    if (name !== "open" && !model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/**
 * An input that the user has touched no longer follows its attributes.
 * @type {(element: any, model: any) => void}
 */
function copyValue(element, model) {
  if (element.matches("[type=checkbox], [type=radio]")) element.checked = model.checked;
  else if (element.matches("input, textarea, select") && element.value !== model.value) {
    element.value = model.value;
  }
}
