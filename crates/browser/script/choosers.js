// The browser draws a native list, date picker or colour picker in a window of its own, which no frame of a
// screencast shows. These calls let the live view offer its content instead, and paste from the person's clipboard.

import { calls } from "../../dom-reader/collector/calls.js";
import { findElement, keyOf } from "../../dom-reader/collector/keys.js";
import { allRoots, focusedElement, frameDocument, isFrameTag, tagOf } from "../../dom-reader/collector/tree.js";
import { elementAt } from "./hit-test.js";

/** The most options that the live view offers, and the longest label of one, in characters. */
const MAX_CHOOSER_OPTIONS = 20_000;
const MAX_CHOOSER_LABEL = 200;
const CHOOSER_INPUT_TYPES = ["date", "datetime-local", "month", "week", "time", "color"];

/** @type {HTMLOptionElement[]} The options that were last offered. A page may reorder its list meanwhile. */
let offeredOptions = [];

/**
 * Marks an event for `entered-values.js`, which keeps what a person enters out of the records.
 * @param {Event} event
 */
function byPerson(event) {
  return Object.assign(event, { [Symbol.for("byPerson")]: true });
}

/** @param {Element | null} element */
export function isCrossOriginFrame(element) {
  return element !== null && isFrameTag(tagOf(element)) && !frameDocument(element);
}

/** @param {HTMLSelectElement | HTMLInputElement} field */
function hasNativeChooser(field) {
  // A customizable select draws its list in the page.
  if (tagOf(field) === "select") return getComputedStyle(field).appearance !== "base-select";
  return CHOOSER_INPUT_TYPES.includes(field.type);
}

/** @param {HTMLSelectElement | HTMLInputElement} field */
function chooserLabelOf(field) {
  const ownText = [...(field.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(field));
  const label = field.ariaLabel ?? ownText.map((node) => node.textContent).join("");
  return label.trim().slice(0, MAX_CHOOSER_LABEL);
}

/** @param {HTMLSelectElement} list */
function offerOptions(list) {
  const isListed = (/** @type {Element} */ option) => getComputedStyle(option).display !== "none";
  offeredOptions = [...list.options].slice(0, MAX_CHOOSER_OPTIONS).filter(isListed);
  return offeredOptions.map((option) => ({
    label: option.label.slice(0, MAX_CHOOSER_LABEL),
    group: option.closest("optgroup")?.label.slice(0, MAX_CHOOSER_LABEL) ?? "",
    isDisabled: option.matches(":disabled"),
    isSelected: option.selected,
  }));
}

/**
 * The field whose chooser is open, or else the cross-origin frame in which one may be. Chrome tells from 133 on.
 * `clicked` is needed since a frame that was clicked tells its parent of the focus only later.
 */
calls.openChooser = (clicked) => {
  const open = CSS.supports("selector(:open)")
    ? allRoots().flatMap((root) => [...root.querySelectorAll("select:open,input:open")])
    : [];
  const field = /** @type {(HTMLSelectElement | HTMLInputElement)[]} */ (open).find(hasNativeChooser);
  if (!field) {
    const frame = [clicked && elementAt(document, clicked), focusedElement()].find(isCrossOriginFrame);
    return frame ? { inFrame: keyOf(frame) } : { here: null };
  }
  const isList = tagOf(field) === "select";
  const { value, min, max, step } = /** @type {HTMLInputElement} */ (field);
  const content = {
    type: isList ? "list" : field.type,
    label: chooserLabelOf(field),
    attributes: isList ? {} : { value, min, max, step },
    options: isList ? offerOptions(/** @type {HTMLSelectElement} */ (field)) : [],
  };
  return { here: { key: keyOf(field), content } };
};

/** Sets a field as its chooser would, and says whether it took the value. A list's value is an option's place. */
calls.choose = (key, value) => {
  const field = /** @type {HTMLSelectElement | HTMLInputElement | null} */ (findElement(key));
  if (!field || field.matches(":disabled")) return false;
  if (tagOf(field) === "select") {
    const option = offeredOptions[parseInt(value)];
    if (!option || !field.contains(option) || option.matches(":disabled")) return false;
    if (option.selected) return true;
    option.selected = true;
  } else {
    if (field.value === value) return true;
    field.value = value;
    if (value && !field.value) return false;
  }
  field.dispatchEvent(byPerson(new Event("input", { bubbles: true, composed: true })));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
};

/** Sends the focused element a paste. Gives whether the page took it, or the cross-origin frame that has the focus. */
calls.pasteForPerson = (text) => {
  const element = focusedElement();
  if (element && isCrossOriginFrame(element)) return { inFrame: keyOf(element) };
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  return { here: element?.dispatchEvent(byPerson(event)) === false };
};
