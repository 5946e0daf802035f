// Whether what a selector finds reads differently than it did at an earlier moment.

import { attributeOf, flatParentElement, isAttached, tagOf } from "./tree.js";
import { formerParents } from "./watch.js";

/** @typedef {import("./changes.js").PageState} PageState */

const MAX_EARLIER_DEPTH = 200;

/** @param {Element} element */
function identityOf(element) {
  return `${tagOf(element)}#${attributeOf(element, "id") ?? attributeOf(element, "class")}`;
}

/**
 * The texts, and the names and values of the controls, that some elements held when a state was taken. An element that
 * has been drawn anew stands for the removed ones with its tag and its id, or else its class.
 * @param {PageState} state
 * @param {Element[]} elements
 */
export function textIn(state, elements) {
  const holders = new Set(elements);
  const identities = new Set(elements.map(identityOf));
  /** @type {Map<Element, boolean>} */
  const verdicts = new Map();
  const isInside = (/** @type {Element | null} */ start) => {
    const path = [];
    let verdict = false;
    for (
      let it = start;
      it && path.length < MAX_EARLIER_DEPTH;
      it = flatParentElement(it) ?? formerParents.get(it) ?? null
    ) {
      verdict = verdicts.get(it) ?? (holders.has(it) || (!isAttached(it) && identities.has(identityOf(it))));
      if (verdict || verdicts.has(it)) break;
      path.push(it);
    }
    for (const element of path) verdicts.set(element, verdict);
    return verdict;
  };
  const words = state.words.filter((_, index) => isInside(state.parents[index]));
  const values = [...state.states].flatMap(([element, text]) => (isInside(element) ? text.split("\0", 1) : []));
  return [...words, ...values].join("").replace(/\s+/g, "");
}
