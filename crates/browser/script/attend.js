// While a person types, remembers the password fields that a "show" button may turn into plain ones.

import { calls } from "../../dom-reader/collector/calls.js";
import { allRoots } from "../../dom-reader/collector/tree.js";
import { passwordFields } from "../../dom-reader/collector/watch.js";
import { installGate } from "./gate.js";

const GATE = Symbol.for("gate");

/** @returns {import("./gate.js").Gate} */
export function pickGate() {
  // A tab's first blank page has none yet.
  if (!(GATE in globalThis)) installGate();
  return /** @type {any} */ (globalThis)[GATE];
}

/** @param {Event} event */
function notePassword(event) {
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  if (field.type === "password") passwordFields.add(field);
}

/** @param {Event} [event] */
function attendFrames(event) {
  if (event && !(/** @type {HTMLIFrameElement} */ (event.target).contentDocument)) return;
  for (const root of allRoots()) {
    root.addEventListener("input", notePassword, true);
    root.addEventListener("load", attendFrames, true);
  }
}

calls.attend = () => attendFrames();

for (const field of /** @type {any} */ (globalThis)[GATE]?.passwords ?? []) passwordFields.add(field);
addEventListener("input", notePassword, true);
