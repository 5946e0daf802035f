// Finds the scroller that an action means, and moves it.

import { hasArea, intersection } from "../../dom-reader/collector/boxes.js";
import { calls } from "../../dom-reader/collector/calls.js";
import { Tier } from "../../dom-reader/collector/controls.js";
import {
  isScrollable,
  scrollOf,
  scrollableOf,
  scrollerOfPage,
  toViewport,
  viewportBox,
} from "../../dom-reader/collector/geometry.js";
import { elementOf, findElement, keyOf } from "../../dom-reader/collector/keys.js";
import { Gather, survey } from "../../dom-reader/collector/survey.js";
import {
  boxOf,
  documentOf,
  flatContains,
  flatParentElement,
  frameDocument,
  isFrameTag,
  tagOf,
} from "../../dom-reader/collector/tree.js";
import { nextFrame } from "./activity.js";

/** The fraction of the view that one step scrolls. */
const STEP = 0.85;

/**
 * @param {Element} element
 * @param {boolean} horizontal
 */
function hasOverflow(element, horizontal) {
  const scroller = scrollableOf(element);
  return horizontal
    ? scroller.scrollWidth > scroller.clientWidth + 1
    : scroller.scrollHeight > scroller.clientHeight + 1;
}

/** @param {Element[]} elements */
function largest(elements) {
  const size = (/** @type {Element} */ element) => {
    const shown = intersection(toViewport(boxOf(element), element), viewportBox());
    return hasArea(shown) ? shown.width * shown.height : 0;
  };
  return elements.map((element) => ({ element, size: size(element) })).sort((a, b) => b.size - a.size)[0]?.element;
}

/** The scroller in or around an element. Without one: an open dialog's, the page's, or the largest. */
calls.findScroller = (key, horizontal) => {
  const target = key === null ? null : elementOf(key);
  const page = scrollerOfPage(document);
  const all = survey(Gather.NOTHING).controls.filter(
    (control) => control.scrolls && hasOverflow(control.element, horizontal),
  );
  const among = (/** @type {typeof all} */ controls) => largest(controls.map((control) => control.element));
  let found;
  if (!target) {
    found =
      among(all.filter((control) => control.tier === Tier.MODAL)) ??
      (hasOverflow(page, horizontal) ? page : among(all));
  } else if (isFrameTag(tagOf(target))) {
    const inner = frameDocument(target);
    found = inner && scrollerOfPage(inner);
  } else {
    const inside = all.filter((control) => flatContains(target, control.element));
    found = inside.some((control) => control.element === target) ? target : among(inside);
  }
  const within = Boolean(found && target);
  for (
    let ancestor = /** @type {Element | null} */ (target);
    ancestor && !found;
    ancestor = flatParentElement(ancestor)
  ) {
    const isPage = ancestor === scrollerOfPage(documentOf(ancestor));
    if (hasOverflow(ancestor, horizontal) && (isPage || isScrollable(ancestor, getComputedStyle(ancestor))))
      found = ancestor;
  }
  return { key: keyOf(found ?? page), within, isPage: (found ?? page) === page };
};

calls.scroll = (key, to) => {
  const element = scrollableOf(elementOf(key));
  const { scrollLeft: x, scrollTop: y, clientWidth: width, clientHeight: height, scrollHeight } = element;
  const step = Math.min(height, innerHeight) * STEP;
  /** @type {Record<Protocol.Direction, number[]>} */
  const goals = {
    top: [x, -scrollHeight],
    bottom: [x, scrollHeight],
    up: [x, y - step],
    down: [x, y + step],
    left: [x - width * STEP, y],
    right: [x + width * STEP, y],
  };
  const [left, top] = goals[to];
  element.scrollTo({ left, top, behavior: "instant" });
  return element.scrollLeft !== x || element.scrollTop !== y;
};

/** Scrolls down by this many views, and says whether that moved anything once the page has drawn it. */
calls.scrollByViews = async (key, views) => {
  const element = scrollableOf(elementOf(key));
  const before = element.scrollTop;
  const top = before + Math.min(element.clientHeight, innerHeight) * views;
  element.scrollTo({ left: element.scrollLeft, top, behavior: "instant" });
  const hasMoved = element.scrollTop !== before;
  await nextFrame();
  await nextFrame();
  return hasMoved;
};

calls.scrollPosition = (key) => scrollOf(elementOf(key));

/** The keys among `keys` whose elements are inside the scroller. */
calls.contained = (key, inner) => inner.filter((innerKey) => flatContains(elementOf(key), findElement(innerKey)));
