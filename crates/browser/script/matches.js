// All that a selector matches, for the host's own use.

import { calls } from "../../dom-reader/collector/calls.js";
import { Capture } from "../../dom-reader/collector/capture.js";
import { elementOf, keyOf } from "../../dom-reader/collector/keys.js";
import { select } from "../../dom-reader/collector/selectors.js";
import { allRoots, attributeOf, flatParentElement } from "../../dom-reader/collector/tree.js";

/** A capture with the whole of each match, and each match's key and attributes. Past `limit`, only their number. */
calls.captureMatches = (selector, attributes, limit) => {
  const all = select(selector, allRoots());
  const found = all.length > limit ? [] : all;
  const capture = new Capture();
  for (const element of found) {
    capture.keepSubtree(element);
    capture.subjects.set(element, { row: null, heading: null });
  }
  /** @type {Protocol.CapturedMatches["matches"]} */
  const matches = found.map((element) => [keyOf(element), attributes.map((name) => attributeOf(element, name))]);
  return { matches, total: all.length, capture: capture.finish() };
};

calls.parentOf = (key) => {
  const parent = flatParentElement(elementOf(key));
  return parent && keyOf(parent);
};
