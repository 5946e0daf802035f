// A view is a capture of text in which each control has its key, with a capture that describes those controls.

import { Capture } from "./capture.js";
import { captionOf } from "./captions.js";
import { inListOrder, surveyed } from "./controls.js";
import { Fact, isRendered } from "./facts.js";
import { keyOf } from "./keys.js";
import { tagOf, typeOf, ELEMENT } from "./tree.js";

/** @typedef {import("./controls.js").Control} Control */

/** A capture for the text of a view. The page has been surveyed. */
export function textCapture() {
  const capture = new Capture();
  capture.placesControls = true;
  return capture;
}

/**
 * Marks the wanted controls in a text that has been written.
 * @param {Capture} text
 * @param {(control: Control, shownBy: Element) => boolean} isWanted
 * @returns {Control[]} In the order of the text.
 */
export function placeControls(text, isWanted) {
  const placed = [];
  for (const [node, index] of [...text.indexes]) {
    const shownBy = /** @type {Element} */ (node);
    const control = typeOf(node) === ELEMENT ? controlShownBy(shownBy, tagOf(shownBy)) : undefined;
    if (!control || !isWanted(control, shownBy)) continue;
    placed.push(control);
    text.records[index][2] |= Fact.CONTROL;
    const caption = captionOf(control.element);
    text.addExtras(shownBy, { key: keyOf(control.element), caption: caption ? text.indexes.get(caption) : undefined });
    if (control.tag === "input" && shownBy === control.element) text.relate(shownBy);
  }
  return placed;
}

/**
 * Describes controls in the order of the list.
 * @param {Iterable<Control>} controls
 * @param {Capture} [capture]
 */
export function describeControls(controls, capture = new Capture()) {
  for (const { element } of inListOrder([...controls])) capture.describe(element);
  return capture.finish();
}

/**
 * The control that an element is, or the hidden one that it is the label of.
 * @param {Element} element
 * @param {string} tag
 */
export function controlShownBy(element, tag) {
  const input = tag === "label" ? /** @type {HTMLLabelElement} */ (element).control : null;
  return surveyed.controls.get(input && !isRendered(input, "") ? input : element);
}
