// What may lie over an element, and yet be no cover.

import { CHECK_PAINTED } from "../../dom-reader/collector/controls.js";
import { isRootOrBody } from "../../dom-reader/collector/geometry.js";
import {
  boxOf,
  flatContains,
  flatParentElement,
  isVisible,
  matches,
  tagOf,
  textOf,
} from "../../dom-reader/collector/tree.js";

/** How far above an element the wrapper of its widget is looked for. */
const MAX_WIDGET_LEVELS = 4;

/**
 * The nearest element around `element` that holds `cover` too, unless that is far, or the whole page.
 * @param {Element} element
 * @param {Element} cover
 * @param {number} levels
 */
function sharedWrapper(element, cover, levels) {
  let wrapper = flatParentElement(element);
  for (let level = 0; wrapper && level < levels && !isRootOrBody(wrapper); level++) {
    if (flatContains(wrapper, cover)) return wrapper;
    wrapper = flatParentElement(wrapper);
  }
  return null;
}

/**
 * Whether what lies over a field is a part of the same widget, such as its placeholder.
 * @param {Element} field
 * @param {Element} cover
 */
export function isDecoration(field, cover) {
  const wrapper = sharedWrapper(field, cover, MAX_WIDGET_LEVELS - 1);
  const room = Math.max(64, 2 * boxOf(field).height);
  return wrapper !== null && Math.max(boxOf(wrapper).height, boxOf(cover).height) <= room;
}

/**
 * Whether `hit` is in a clear layer that a widget lays over its canvas or its drop zone, to take the input for it.
 * @param {Element} hit
 * @param {Element} element
 */
export function isOwnLayer(hit, element) {
  const wrapper = sharedWrapper(element, hit, MAX_WIDGET_LEVELS);
  if (!wrapper || wrapper === hit) return false;
  for (let layer = /** @type {Element | null} */ (hit); layer && layer !== wrapper; layer = flatParentElement(layer)) {
    const { position, backgroundColor, backgroundImage } = getComputedStyle(layer);
    const isClear = !isVisible(layer, CHECK_PAINTED) || (/, 0\)$/.test(backgroundColor) && backgroundImage === "none");
    if (!isClear || position === "fixed" || matches(layer, "a[href],button,input,iframe,img")) return false;
  }
  return textOf(hit).trim() === "" || tagOf(hit) === "canvas";
}

/**
 * Whether `hit` is in a copy of an element that is drawn exactly over it for the eye alone, as in a table's pinned column.
 * @param {Element} hit
 * @param {Element} element
 */
export function isCopyOf(hit, element) {
  const copy = tagOf(hit) === "form" ? null : hit.closest(`[aria-hidden=true] ${CSS.escape(tagOf(element))}`);
  if (!copy || matches(element, "[aria-hidden=true] *")) return false;
  const [one, other] = [boxOf(copy), boxOf(element)];
  const sides = /** @type {const} */ (["left", "top", "right", "bottom"]);
  return sides.every((side) => Math.abs(one[side] - other[side]) <= 2) && copy.isEqualNode(element);
}
