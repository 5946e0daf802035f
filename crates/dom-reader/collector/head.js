// Where a capture of a long page can end, so that its text is the start of the whole page's.

import { hasPlacingStyle } from "./strips.js";
import { flatParentElement, matches, roleOf, rootOf } from "./tree.js";

const BLOCK_TAGS = new Set("p div section article details li tr h1 h2 h3 h4 h5 h6 pre table ul dl".split(" "));
/** Elements whose start is written in a way that depends on their end. */
const READ_AS_A_WHOLE =
  "table,pre,code,a,svg,math,canvas,h1,h2,h3,h4,h5,h6,ol[reversed],[contenteditable],[aria-setsize],[aria-rowcount]";
/** The roles that make no such element. */
const SECTION_ROLES = new Set(["", "main", "region", "article", "document", "tabpanel", "navigation"]);

/**
 * Whether all that comes before an element reads the same without it and what follows it.
 * @param {Element} element
 * @param {string} tag
 */
export function beginsNewBlock(element, tag) {
  if (!BLOCK_TAGS.has(tag) || rootOf(element) !== document) return false;
  /** @type {Element | null} */
  let outer = element;
  const isSection = (/** @type {Element} */ it) => !matches(it, READ_AS_A_WHOLE) && SECTION_ROLES.has(roleOf(it));
  while (outer && (outer === element || isSection(outer)) && !hasPlacingStyle(outer)) {
    outer = flatParentElement(outer);
  }
  return outer === null && !matches(element, "[aria-setsize]");
}

/**
 * The share of the document's elements that come before one.
 * @param {Element} element
 */
export function shareBefore(element) {
  const all = document.getElementsByTagName("*");
  let [low, high] = [0, all.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (element.compareDocumentPosition(all[middle]) & Node.DOCUMENT_POSITION_PRECEDING) low = middle + 1;
    else high = middle;
  }
  return low / all.length;
}
