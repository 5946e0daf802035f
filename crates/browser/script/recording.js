// What the live view's recorder asks of a page before it passes on a person's input.

import { calls } from "../../dom-reader/collector/calls.js";
import { surveyed } from "../../dom-reader/collector/controls.js";
import { frameTransformOf, isRootOrBody } from "../../dom-reader/collector/geometry.js";
import { keyOf, reserveKey } from "../../dom-reader/collector/keys.js";
import { controlOfLabel } from "../../dom-reader/collector/scopes.js";
import { Gather, survey } from "../../dom-reader/collector/survey.js";
import { frameDocument, isFrameTag, tagOf } from "../../dom-reader/collector/tree.js";
import { isCrossOriginFrame } from "./choosers.js";
import { controlAround, elementAt } from "./hit-test.js";

calls.shownControls = (layout) => survey(Gather.NOTHING, layout).controls.map(({ element }) => reserveKey(element));

/** The control, or else the element, that a click would reach, in frames of the page's origin too. */
calls.clickedElement = (point) => {
  let hit = elementAt(document, point);
  while (hit && isFrameTag(tagOf(hit))) {
    if (isCrossOriginFrame(hit)) return { inFrame: keyOf(hit) };
    const { x, y, scaleX, scaleY } = frameTransformOf(hit);
    point = { x: (point.x - x) / scaleX, y: (point.y - y) / scaleY };
    hit = elementAt(/** @type {Document} */ (frameDocument(hit)), point);
  }
  if (!hit || (isRootOrBody(hit) && !surveyed.controls.has(hit))) return { here: null };
  const element = controlAround(hit) ?? hit;
  if (!surveyed.controls.has(element) && !controlOfLabel(element) && isBlankContainer(element)) return { here: null };
  const list = Element.prototype.closest.call(element, "select");
  return { here: keyOf(list ?? controlOfLabel(element) ?? element) };
};

/**
 * Whether an element only holds others, so that a click that reaches it has hit the space between them.
 * @param {Element} element
 */
function isBlankContainer(element) {
  const hasWords = (/** @type {Node} */ node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim();
  return element.childElementCount > 0 && ![...element.childNodes].some(hasWords);
}
