// While a person types, remembers the password fields that a "show" button may turn into plain ones.

import { calls } from "../../dom-reader/collector/calls.js";
import { allRoots } from "../../dom-reader/collector/tree.js";
import { passwordFields } from "../../dom-reader/collector/watch.js";
import { installEarlyListeners } from "./early-listeners.js";
import { stopNotingAppearances } from "./transient-text.js";

const EARLY_LISTENERS = Symbol.for("earlyListeners");

/** @returns {import("./early-listeners.js").EarlyListeners} */
export function earlyListeners() {
  // A tab's initial blank page loaded before the listeners were registered.
  if (!(EARLY_LISTENERS in globalThis)) installEarlyListeners();
  return /** @type {any} */ (globalThis)[EARLY_LISTENERS];
}

/** @param {Event} event */
function notePassword(event) {
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  if (field.type === "password") passwordFields.add(field);
}

/** @param {Event} [event] */
function watchPasswordFields(event) {
  if (event && !(/** @type {HTMLIFrameElement} */ (event.target).contentDocument)) return;
  for (const root of allRoots()) {
    root.addEventListener("input", notePassword, true);
    root.addEventListener("load", watchPasswordFields, true);
  }
}

calls.beginHandoff = () => {
  stopNotingAppearances();
  watchPasswordFields();
};

for (const field of /** @type {any} */ (globalThis)[EARLY_LISTENERS]?.passwords ?? []) passwordFields.add(field);
addEventListener("input", notePassword, true);
