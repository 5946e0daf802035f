// The elements that name a control. The browser's own `labels` searches the whole document each time that it is
// read, so the labels of a root are indexed once in each call.

import { attributeOf, elementsWithTag, rootOf, tagOf, withAutoClear } from "./tree.js";

const MAX_LABELS = 8;
const LABELABLE_TAGS = new Set("button input meter output progress select textarea".split(" "));

/** @type {Map<Node, Map<Element | null, Element[]>>} */
const labelsByRoot = new Map();

/**
 * @param {Element} element
 * @returns {Element[]}
 */
export function labelsOf(element) {
  const tag = tagOf(element);
  // A custom element can be labelled if it is form-associated.
  if (!LABELABLE_TAGS.has(tag) && !tag.includes("-")) return [];
  const root = rootOf(element);
  let index = labelsByRoot.get(root);
  if (!index) {
    index = Map.groupBy(
      /** @type {Iterable<HTMLLabelElement>} */ (elementsWithTag(root, "label")),
      (label) => label.control ?? null,
    );
    withAutoClear(labelsByRoot).set(root, index);
  }
  return index.get(element)?.slice(0, MAX_LABELS) ?? [];
}

/** @param {Element} element */
export function labelledBy(element) {
  const ids = attributeOf(element, "aria-labelledby")?.trim().split(/\s+/, 16) ?? [];
  return ids.flatMap((id) => /** @type {Element | null} */ (rootOf(element).getElementById?.(id)) ?? []);
}
