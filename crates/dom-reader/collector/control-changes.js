// Which controls differ between two moments, and which may.

import { labelledBy, labelsOf } from "./labels.js";
import { Tier, textOfControl } from "./controls.js";
import { sum, take } from "./diff.js";
import { editContextOf } from "./editors.js";
import { isField, liveStateOf } from "./facts.js";
import { isKnown, keyOf } from "./keys.js";
import { pressed } from "./look.js";
import { knownRow, textOfRow } from "./rows.js";
import { attributeOf, flatParentElement, isAttached, matches } from "./tree.js";
import { MAX_TOUCHED, activity } from "./watch.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./changes.js").PageState} PageState */

/** The attributes of a control's own that bear on its entry. */
const STATE_ATTRIBUTES = new Set(
  (
    "href role type title alt placeholder readonly required multiple draggable aria-label aria-checked aria-selected " +
    "aria-expanded aria-pressed aria-disabled aria-invalid aria-current aria-valuenow aria-valuetext aria-required " +
    "aria-readonly"
  ).split(" "),
);
const BOOLEAN_ATTRIBUTES = new Set(["readonly", "required", "multiple"]);

/**
 * @param {Control[]} controls
 * @param {Map<Element, string>} [known] The rows that have been read since the page last changed.
 */
export function rowsOf(controls, known) {
  const rows = new Map(known);
  for (const { element } of controls) {
    const row = knownRow(element);
    if (row && !rows.has(row)) rows.set(row, textOfRow(row).slice(0, 1000));
  }
  return rows;
}

/**
 * Whether a control's state can change with no mutation, style or layout, as a value does.
 * @param {Control} control
 */
export function hasLiveState({ element, tag }) {
  return tag === "input" || tag === "button" || tag.includes("-") || holdsValue(element, tag);
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function holdsValue(element, tag) {
  return isField(element, tag) || (tag === "div" && Boolean(editContextOf(element)));
}

/**
 * A string that changes with a control's own text, value or attributes. Its text or value ends at the first NUL.
 * @param {Control} control
 */
export function stateOf(control) {
  const { tag, markup, scrolls, isLeaf } = control;
  const isMarkupAlone = isLeaf && !scrolls && tag !== "summary" && !hasLiveState(control);
  return isMarkupAlone ? (markup.state ??= readState(control)) : readState(control);
}

/** @param {Control} control */
function readState(control) {
  const { element, tag, markup, scrolls, isLeaf, inner } = control;
  const hasValue = holdsValue(element, tag);
  let state = "";
  if (hasValue) state = liveStateOf(element, tag);
  else if (tag === "input") state = attributeOf(element, "value") ?? "";
  else if (isLeaf || (!scrolls && inner < 20)) state = textOfControl(control).slice(0, 300);
  state += `\0${tag}`;
  if (scrolls) state += `|${element.scrollTop} ${element.scrollLeft}`;
  const names = markup.names.filter((name) => STATE_ATTRIBUTES.has(name));
  for (const name of names.length > 1 ? names.sort() : names) {
    const value = attributeOf(element, name);
    if (value || BOOLEAN_ATTRIBUTES.has(name)) state += `|${name}=${value}`;
  }
  if (tag === "summary") state += `|${attributeOf(/** @type {Element} */ (flatParentElement(element)), "open")}`;
  if (hasLiveState(control)) state += `|${hasValue ? "" : liveStateOf(element, tag)}|${matches(element, ":disabled")}`;
  if (tag === "input") state += `|${labelsOf(element)[0]?.textContent}`;
  return state;
}

/**
 * @param {PageState} old
 * @param {PageState} now
 * @param {boolean} viewport Whether controls that scrolled into view count as changed.
 */
export function changedControls(old, now, viewport) {
  const gone = [];
  // A control that is merely hidden was not re-rendered, even if a new control looks the same.
  let hidden = 0;
  /** @type {Map<string, number>} */
  const unseen = new Map();
  for (const [element, state] of old.states) {
    if (now.states.has(element)) continue;
    if (isKnown(element)) gone.push(keyOf(element));
    else if (isAttached(element)) hidden++;
    else unseen.set(state, (unseen.get(state) ?? 0) + 1);
  }
  const wasInView = new Set(
    viewport ? old.controls.filter(({ tier }) => tier <= Tier.VIEWPORT).map(({ element }) => element) : [],
  );
  const changed = now.controls.filter(({ element, tier }) => {
    const state = /** @type {string} */ (now.states.get(element));
    if (viewport && tier <= Tier.VIEWPORT && !wasInView.has(element)) return true;
    // A re-rendered control that was never sent to Rust is not a change.
    if (!old.states.has(element)) return !take(unseen, state);
    const row = knownRow(element);
    return (
      old.states.get(element) !== state ||
      (row !== null && old.rows.has(row) && old.rows.get(row) !== now.rows.get(row))
    );
  });
  return { changed, gone, unlisted: hidden + sum(unseen) };
}

/**
 * The controls that were sent to Rust, and whose entries may have changed by way of another element: one inside, a
 * label, a list of suggestions or an ancestor. Only Rust can tell, by making their entries anew.
 * @param {Control[]} controls
 * @param {Set<Control>} changed Those that are sent anyway.
 */
export function suspectControls(controls, changed) {
  const { touched, restyled } = activity;
  /** @type {Set<Element | null | undefined>} */
  const holders = new Set();
  for (const element of touched) {
    /** @type {Element | null} */
    let holder = element;
    for (; holder && !holders.has(holder); holder = flatParentElement(holder)) holders.add(holder);
  }
  /** @type {Map<Element, boolean>} */
  const verdicts = new Map();
  /** Whether an element or one around it was restyled. Controls share most of their ancestors. */
  const isRestyled = (/** @type {Element | null} */ element) => {
    const path = [];
    for (; element && !verdicts.has(element) && !restyled.has(element); element = flatParentElement(element))
      path.push(element);
    const verdict = element !== null && (verdicts.get(element) ?? true);
    for (const ancestor of path) verdicts.set(ancestor, verdict);
    return verdict;
  };
  const isSuspect = (/** @type {Control} */ { element, tag, isLeaf, inner }) => {
    if (element === pressed.control || touched.size >= MAX_TOUCHED) return true;
    if (!touched.size) return false;
    if (isLeaf || inner < 20 ? holders.has(element) : touched.has(element)) return true;
    const list = tag === "input" ? /** @type {HTMLInputElement} */ (element).list : null;
    const caption = isLeaf ? null : element.previousElementSibling;
    if ([...labelsOf(element), ...labelledBy(element), list, caption].some((other) => holders.has(other))) return true;
    return isRestyled(flatParentElement(element));
  };
  return controls.filter((control) => isKnown(control.element) && !changed.has(control) && isSuspect(control));
}
