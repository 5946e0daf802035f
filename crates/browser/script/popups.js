// Pop-ups that a field has opened, such as a date picker, and that would take the next input for themselves.

import { calls } from "../../dom-reader/collector/calls.js";
import { intersects } from "../../dom-reader/collector/boxes.js";
import { isRootOrBody } from "../../dom-reader/collector/geometry.js";
import { elementOf } from "../../dom-reader/collector/keys.js";
import {
  attributeOf,
  boxOf,
  closestWithRole,
  documentOf,
  flatContains,
  flatParentElement,
  focusedElement,
  matches,
  roleOf,
  tagOf,
} from "../../dom-reader/collector/tree.js";

/** The field that `focus` last focused, with what it held and the layers that lay beside it before. */
export const lastFocused = { field: /** @type {Element | null} */ (null), content: "", layers: new WeakSet() };
import { elementAt } from "./hit-test.js";

/** How far a field's pop-up may lie from the field, in pixels. */
export const MAX_POPUP_GAP = 32;

/**
 * Whether the browser shows a picker of its own for the focused field. It gets all input while it is open.
 * @param {Element | null} field
 */
export function hasNativePicker(field) {
  return field !== null && CSS.supports("selector(:open)") && matches(field, ":is(input,select):open");
}

/**
 * The outermost positioned element around `element` that does not hold `field`.
 * @param {Element | null} element
 * @param {Element} field
 */
function layerOf(element, field) {
  let layer = null;
  for (let it = element; it && !isRootOrBody(it) && !flatContains(it, field); it = flatParentElement(it)) {
    if (/absolute|fixed/.test(getComputedStyle(it).position)) layer = it;
  }
  return layer;
}

/**
 * The layer that hangs from a field, just below or above it, unless that is a modal dialog.
 * @param {Element} field
 */
export function popupOf(field) {
  const { x, y, width, height } = boxOf(field);
  const near = { x, y: y - MAX_POPUP_GAP, width, height: height + 2 * MAX_POPUP_GAP };
  const points = [y + height + MAX_POPUP_GAP, y - MAX_POPUP_GAP].map((top) => ({
    x: x + Math.min(width / 2, 40),
    y: top,
  }));
  const layers = points.map((point) => layerOf(elementAt(documentOf(field), point), field));
  const isPopup = (/** @type {Element | null} */ layer) =>
    layer !== null &&
    !lastFocused.layers.has(layer) &&
    intersects(boxOf(layer), near) &&
    !matches(layer, ":modal,[aria-modal=true],:has([aria-modal=true])");
  return layers.find(isPopup) ?? null;
}

/**
 * Notes the layers that lie beside a field before it gets the focus. They are not its pop-ups.
 * @param {Element} field
 */
export function noteLayersBeside(field) {
  // The sections of a date share one pop-up.
  if (roleOf(field) === "spinbutton" && closestWithRole(field, "group")?.contains(focusedElement())) return;
  lastFocused.layers = new WeakSet();
  for (let layer = popupOf(field); layer; layer = popupOf(field)) lastFocused.layers.add(layer);
}

/** Which pop-up of the focused field is open, though the next input is for the element `key`, outside it. */
calls.openPopup = (key) => {
  const [target, field] = [elementOf(key), focusedElement()];
  if (!field || flatContains(target, field)) return "none";
  if (hasNativePicker(field)) return "closesOnBlur";
  const isTypedIn =
    roleOf(field) === "spinbutton"
      ? closestWithRole(lastFocused.field, "group")?.contains(field)
      : field === lastFocused.field && tagOf(field) === "input";
  const popup = isTypedIn && popupOf(field);
  // Suggestions that the agent is about to click may lie in a second layer.
  if (!popup || flatContains(popup, target) || closestWithRole(target, "listbox")) return "none";
  // Escape may cancel an edit, so it is kept for a pop-up that is in the way.
  if (!intersects(boxOf(popup), boxOf(target))) return "closesOnBlur";
  for (let ancestor = flatParentElement(field); ancestor; ancestor = flatParentElement(ancestor)) {
    if (matches(ancestor, "dialog") || /dialog$/.test(roleOf(ancestor))) return "closesOnBlur";
  }
  // Escape in a search box or a combobox would take back what was typed.
  const losesText = matches(field, "[type=search]") || attributeOf(field, "aria-autocomplete") !== null;
  return losesText || /^(combobox|searchbox)$/.test(roleOf(field)) ? "closesOnBlur" : "closesOnEscape";
};
