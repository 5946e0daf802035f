// A field, or a cell, may hand the focus or its value to a field that it has only just shown.

import { calls } from "../../dom-reader/collector/calls.js";
import { elementOf, keyOf } from "../../dom-reader/collector/keys.js";
import { documentOf, focusedElement, isVisible, matches, rootOf } from "../../dom-reader/collector/tree.js";

const TEXT_FIELDS = "input,textarea,[contenteditable]";

/** @type {{ roots: (Document | ShadowRoot)[], fields: WeakSet<Element> }} */
let earlierFields = { roots: [], fields: new WeakSet() };

function shownFields() {
  const all = earlierFields.roots.flatMap((root) => [...root.querySelectorAll(TEXT_FIELDS)]);
  return all.filter((field) => isVisible(field) && matches(field, ":read-write"));
}

/**
 * Notes the fields that show before an element is focused or clicked. None of them is its successor.
 * @param {Element} element
 */
export function noteEarlierFields(element) {
  earlierFields = { roots: [...new Set([rootOf(element), documentOf(element)])], fields: new WeakSet() };
  const shown = shownFields();
  // A field that the page keeps out of the tab order may only hold the value of the one field beside it.
  const beside = shown.filter((field) => field !== element && element.parentElement?.contains(field));
  const standIn = matches(element, "input[tabindex='-1'],textarea[tabindex='-1']") && beside.length === 1 && beside[0];
  earlierFields.fields = new WeakSet(shown.filter((field) => field !== standIn));
}

/** The fields that have come to show since then. */
export function newFields() {
  return shownFields().filter((field) => !earlierFields.fields.has(field));
}

calls.noteEarlierFields = (key) => noteEarlierFields(elementOf(key));

/** The focused field, if it is new. */
calls.focusedSuccessor = () => {
  const field = focusedElement();
  return field && newFields().includes(field) ? keyOf(field) : null;
};
