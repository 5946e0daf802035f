// What an element's markup says, kept from one survey to the next. Unlike style and layout, it cannot change without
// a mutation, and a click changes little of a page.

import {
  ELEMENT,
  TEXT,
  attributeNamesOf,
  flatParentElement,
  lastChildOf,
  lastElementOf,
  parentOf,
  previousElementOf,
  previousSiblingOf,
  tagOf,
  typeOf,
} from "./tree.js";
import { changeListeners } from "./watch.js";

/**
 * What may be null is read when it is first asked for.
 * @typedef {object} Markup
 * @property {Element} element
 * @property {string} tag
 * @property {string[]} names Those of its attributes.
 * @property {boolean | null} isSemantic What `hasSemanticAttribute` says of it.
 * @property {Markup[] | null} elements
 * @property {Child[] | null} children
 * @property {string | null} text Its `textContent`.
 * @property {string | null} searchText That text as it is compared.
 * @property {string | null} state What `stateOf` gives, if markup alone decides it.
 */

/** @typedef {{ text: Text, data: string, parent: Element | null }} TextRun A text that is more than white space. */
/** @typedef {Markup | TextRun} Child */

/** After a mutation of more nodes than this, it is cheaper to forget all than to look for what is stale. */
const MAX_FORGOTTEN = 2000;

/** @type {WeakMap<Node, Markup> | null} */
let keptMarkup = null;

/**
 * @param {Element} element
 * @returns {Markup}
 */
function readMarkup(element) {
  return {
    element,
    tag: tagOf(element),
    names: attributeNamesOf(element),
    isSemantic: null,
    elements: null,
    children: null,
    text: null,
    searchText: null,
    state: null,
  };
}

/** @param {Element} element One in a root that is watched. */
export function markupOf(element) {
  let markup = (keptMarkup ??= new WeakMap()).get(element);
  if (!markup) keptMarkup.set(element, (markup = readMarkup(element)));
  return markup;
}

/**
 * An element's child elements, the last first.
 * @param {Markup} markup
 */
export function elementsInMarkup(markup) {
  if (markup.elements) return markup.elements;
  const elements = [];
  for (let it = lastElementOf(markup.element); it; it = previousElementOf(it)) elements.push(markupOf(it));
  return (markup.elements = elements);
}

/**
 * An element's child elements and texts, the last first.
 * @param {Markup} markup
 */
export function childrenInMarkup(markup) {
  return (markup.children ??= readChildren(markup.element, markup.element));
}

/**
 * The same for any node, read anew.
 * @param {Node} node
 * @param {Element | null} [parent] The node, if it is an element.
 */
export function readChildren(node, parent) {
  const children = [];
  for (let it = lastChildOf(node); it; it = previousSiblingOf(it)) {
    const child = asChild(it, parent);
    if (child) children.push(child);
  }
  return children;
}

/**
 * @param {Node} node
 * @param {Element | null} [parent]
 * @returns {Child | null} Null for white space or a comment.
 */
export function asChild(node, parent) {
  const type = typeOf(node);
  if (type === ELEMENT) return markupOf(/** @type {Element} */ (node));
  const text = /** @type {Text} */ (node);
  const data = type === TEXT ? text.data : "";
  return /\S/.test(data) ? { text, data, parent: parent ?? text.parentElement ?? flatParentElement(text) } : null;
}

/**
 * Drops the markup of all that holds a changed node, and of all that was removed, which may now change unwatched.
 * @param {MutationRecord[]} records
 * @param {WeakMap<Node, Markup>} kept
 * @returns {boolean} False if there was too much of it.
 */
function forgetChanged(records, kept) {
  let budget = MAX_FORGOTTEN;
  for (const { target, removedNodes } of records) {
    for (let node = /** @type {Node | null} */ (target); node; node = parentOf(node), budget--) kept.delete(node);
    for (const node of removedNodes) {
      if (typeOf(node) !== ELEMENT) continue;
      const inside = Element.prototype.querySelectorAll.call(node, "*");
      if ((budget -= 1 + inside.length) < 0) return false;
      for (const element of [node, ...inside]) kept.delete(element);
    }
    if (budget < 0) return false;
  }
  return true;
}

changeListeners.push((records) => {
  if (keptMarkup && !forgetChanged(records, keptMarkup)) keptMarkup = null;
});
