// The parts of a page that are told as they now stand, since what stayed in them means something else now: a list
// that was filtered or reordered, and the section under a heading that was replaced.

import { HEADINGS } from "./headings.js";
import {
  ELEMENT,
  attributeOf,
  flatContains,
  flatParentElement,
  isAttached,
  isVisible,
  matches,
  nextElementOf,
  tagOf,
  textOf,
  typeOf,
} from "./tree.js";
import { isRootOrBody } from "./geometry.js";
import { formerParents } from "./watch.js";

/** How many of the elements that went away are followed up, and how far. */
const MAX_LOST = 300;
const MAX_LOST_LEVELS = 10;
const MAX_SECTION_ELEMENTS = 200;

/**
 * The lists that have lost several like items, and still have some.
 * @param {Element[]} lost Elements whose text, or which as controls, no longer show anywhere.
 */
export function filteredLists(lost) {
  /** @type {Map<Element, Set<Element>>} */
  const lostItems = new Map();
  const step = Math.ceil(lost.length / MAX_LOST);
  for (let item of lost.filter((_, index) => index % step === 0)) {
    for (let levels = 0; levels < MAX_LOST_LEVELS && !isShown(item); levels++) {
      const list = formerParentOf(item);
      if (!list) break;
      lostItems.set(list, (lostItems.get(list) ?? new Set()).add(item));
      item = list;
    }
  }
  return [...lostItems].flatMap(([oldList, items]) => {
    const list = items.size > 1 ? successorOf(oldList) : null;
    if (!list || isRootOrBody(list) || !isShown(list)) return [];
    const [shape] = [...Map.groupBy(items, shapeOf)].find(([, alike]) => alike.length > 1) ?? [];
    const isShorter = list === oldList || list.childElementCount < oldList.childElementCount;
    return isShorter && [...list.children].some((item) => shapeOf(item) === shape && isShown(item)) ? [list] : [];
  });
}

/**
 * The smallest element that holds what has moved, unless that is the whole page.
 * @param {Node} first
 * @param {Node} last
 */
export function holderOf(first, last) {
  let holder = flatParentElement(first);
  while (holder && !flatContains(holder, last)) holder = flatParentElement(holder);
  return holder && !isRootOrBody(holder) ? holder : null;
}

/**
 * The elements that follow a heading, up to the next of its kind.
 * @param {Element} heading
 */
export function sectionUnder(heading) {
  let start = heading;
  const hasOnlyHeading = (/** @type {Element | null} */ outer) =>
    outer !== null && !isRootOrBody(outer) && textOf(outer).trim() === textOf(heading).trim();
  while (hasOnlyHeading(flatParentElement(start))) start = /** @type {Element} */ (flatParentElement(start));
  const section = [];
  for (let next = nextElementOf(start); next && section.length < MAX_SECTION_ELEMENTS; next = nextElementOf(next)) {
    if (matches(next, HEADINGS) && tagOf(next) <= tagOf(heading)) break;
    if (isVisible(next)) section.push(next);
  }
  return section;
}

/** @param {Element} element */
function isShown(element) {
  return isAttached(element) && isVisible(element);
}

/** @param {Element} element */
function formerParentOf(element) {
  const parent = flatParentElement(element) ?? formerParents.get(element);
  return parent && typeOf(parent) === ELEMENT ? parent : null;
}

/** @param {Element} element */
function shapeOf(element) {
  return `${tagOf(element)} ${attributeOf(element, "class")?.trim().split(/\s/, 1)[0] ?? ""}`;
}

/**
 * The element itself or, if it has been drawn anew, the one of its shape in its place.
 * @param {Element} element
 */
function successorOf(element) {
  const path = [];
  /** @type {Element | null} */
  let found = element;
  for (; found && !isAttached(found) && path.length < 2 * MAX_LOST_LEVELS; found = formerParentOf(found))
    path.push(found);
  for (const old of path.reverse()) {
    const isLike = (/** @type {Element} */ other) => shapeOf(other) === shapeOf(old);
    const place = [...(old.parentElement?.children ?? [old])].filter(isLike).indexOf(old);
    found = [...(found?.children ?? [])].filter(isLike)[place] ?? null;
  }
  return found;
}
