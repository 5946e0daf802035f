// Finds the options of native and ARIA lists.

import { calls } from "../../dom-reader/collector/calls.js";
import { suggestionsOf } from "../../dom-reader/collector/capture.js";
import { CHECK_PAINTED, CHECK_VISIBLE, Reason, surveyed } from "../../dom-reader/collector/controls.js";
import { isCollapsed } from "../../dom-reader/collector/geometry.js";
import { elementOf, findElement, keyOf } from "../../dom-reader/collector/keys.js";
import { Gather, survey } from "../../dom-reader/collector/survey.js";
import {
  attributeOf,
  boxOf,
  elementsWithRole,
  flatContains,
  flatParentElement,
  focusedElement,
  isVisible,
  matches,
  roleOf,
  rootOf,
  tagOf,
  textOf,
} from "../../dom-reader/collector/tree.js";
import { normalizeForSearch } from "../../dom-reader/collector/words.js";
import { MAX_POPUP_GAP } from "./popups.js";
import { OPTION_ROLES, choicesIn, firstLineOf, isChosen, offeredLabels, textsIn } from "./choices.js";

/** @typedef {"closed" | "opened" | "foundOpen"} ListStage */

const MAX_OPTIONS = 20_000;

/** How many nodes of a list are searched for plain items. */
const MAX_LIST_NODES = 20_000;
const MAX_LISTBOXES = 20;

/** @type {WeakSet<Element>} Options that showed before a list was opened, and so belong to another list. */
let unrelatedOptions = new WeakSet();
/** @type {WeakSet<Element> | null} The controls that showed before a list was opened, unless it was found open. */
let earlierControls = null;

/**
 * The rows of a list that has no markup for them: its `li` elements, or else the children at the first level that
 * has several with text.
 * @param {Element} listbox
 */
function plainRowsOf(listbox) {
  const hasText = (/** @type {Element} */ element) =>
    isVisible(element, CHECK_VISIBLE) && !/^h\d$/.test(tagOf(element)) && textOf(element).trim() !== "";
  const items = [...Element.prototype.querySelectorAll.call(listbox, "li:not(:has(li))")];
  if (items.length) return items.slice(0, MAX_LIST_NODES).filter(hasText);
  const childrenOf = (/** @type {Element} */ parent) =>
    [...Element.prototype.querySelectorAll.call(parent, ":scope > *")].slice(0, MAX_LIST_NODES).filter(hasText);
  let rows = childrenOf(listbox);
  while (rows.length === 1 && childrenOf(rows[0]).length > 1) rows = childrenOf(rows[0]);
  return rows;
}

/**
 * What stands for the options of a listbox that has none: its links and buttons, or its rows if there are more.
 * @param {Element} listbox
 * @param {Element[]} controls Those of the whole page.
 */
function itemsOf(listbox, controls) {
  const inside = controls.filter((control) => control !== listbox && flatContains(listbox, control));
  if (inside.some((control) => OPTION_ROLES.test(roleOf(control)))) return [];
  const items = inside.filter(
    (control) => !matches(control, "input,select,textarea") && surveyed.controls.get(control)?.inner === 0,
  );
  const holders = new Set();
  for (const item of items) {
    for (let at = /** @type {Element | null} */ (item); at && at !== listbox; at = flatParentElement(at))
      holders.add(at);
  }
  const rows = plainRowsOf(listbox).filter((row) => !holders.has(row));
  // A single row that is no control is a message, such as "No results".
  return rows.length > Math.max(items.length, 1) ? [...items, ...rows] : items;
}

/**
 * The visible options of the whole page (`all`), of an ARIA list (`owned`), and that it opened (`opened`).
 * @param {Element} list
 */
function visibleOptions(list) {
  const ids = `${attributeOf(list, "aria-controls")} ${attributeOf(list, "aria-owns")}`.split(/\s+/);
  const popups = ids.flatMap((id) => rootOf(list).getElementById(id) ?? document.getElementById(id) ?? []);
  const controls = survey(Gather.NOTHING).controls.map((control) => control.element);
  const isListbox = (/** @type {Element} */ element) => roleOf(element) === "listbox";
  // A popup that holds a listbox may hold other things too. One with no room is a copy for screen readers.
  const holdsItems = (/** @type {Element} */ popup) =>
    !elementsWithRole(popup, "listbox").length && !isCollapsed(popup, getComputedStyle(popup));
  const holders = roleOf(list) === "combobox" ? popups.filter(holdsItems) : [];
  const listboxes = [...new Set([...holders, ...controls.filter(isListbox)])].slice(0, MAX_LISTBOXES);
  const all = [
    ...new Set([
      ...controls.filter((control) => OPTION_ROLES.test(roleOf(control))),
      ...listboxes.flatMap((listbox) => itemsOf(listbox, controls)),
    ]),
  ];
  // Some popups are only transparent while they are closed.
  const isClosed = attributeOf(list, "aria-expanded") === "false";
  const choices = new Set(choicesIn(list));
  const shown = all.filter((option) => !choices.has(option) && (!isClosed || isVisible(option, CHECK_PAINTED)));
  const owned = shown.filter((option) => [list, ...popups].some((holder) => flatContains(holder, option)));
  // A list that names no popup has the options that its opening showed.
  const opened = owned.length ? owned : shown.filter((option) => !unrelatedOptions.has(option));
  const plain = () =>
    controls.filter((control) => earlierControls?.has(control) === false && isPlainItem(control, list));
  return { all, owned, opened: opened.length || isClosed ? opened : plain(), popups, controls };
}

/**
 * Whether a control with no role is an item of a popup: it has words, and floats beside `list`.
 * @param {Element} element
 * @param {Element} list
 */
function isPlainItem(element, list) {
  const control = surveyed.controls.get(element);
  if (!control || control.reason > Reason.CURSOR || control.inner > 0 || !textOf(element).trim()) return false;
  let around = flatParentElement(element);
  for (; around && !flatContains(around, list); around = flatParentElement(around)) {
    const { position, clip } = getComputedStyle(around);
    // A popup that is clipped is closed.
    if (/absolute|fixed/.test(position)) return clip === "auto" && isNear(around, list);
  }
  return false;
}

/**
 * @param {Element} popup
 * @param {Element} list
 */
function isNear(popup, list) {
  const [a, b] = [boxOf(popup), boxOf(list)];
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) <= MAX_POPUP_GAP;
}

/**
 * The options of a native list, or those that an ARIA one shows now.
 * @param {{ key: number, stage: ListStage }} input
 */
calls.options = ({ key, stage }) => {
  const element = elementOf(key);
  if (tagOf(element) === "select") {
    return [.../** @type {HTMLSelectElement} */ (element).options].slice(0, MAX_OPTIONS).map((option) => {
      const disabled = matches(option, ":disabled") || getComputedStyle(option).display === "none";
      return {
        key: null,
        label: option.label.slice(0, 500),
        value: option.value.slice(0, 500),
        disabled,
        selected: option.selected,
      };
    });
  }
  if (stage === "foundOpen") [unrelatedOptions, earlierControls] = [new WeakSet(), null];
  const { all, owned, opened, controls } = visibleOptions(element);
  if (stage === "closed") {
    [unrelatedOptions, earlierControls] = [new WeakSet(all), new WeakSet(controls)];
    offeredLabels.clear();
  }
  const options = (stage === "closed" ? owned : opened).slice(0, MAX_OPTIONS).map((option) => ({
    key: keyOf(option),
    label: (attributeOf(option, "aria-label") ?? textsIn(option, false).join("")).slice(0, 500),
    firstLine: firstLineOf(option),
    value: attributeOf(option, "value") ?? attributeOf(option, "data-value") ?? "",
    disabled: attributeOf(option, "aria-disabled") === "true",
    selected: isChosen(option),
  }));
  for (const { label } of options) if (offeredLabels.size < MAX_OPTIONS) offeredLabels.add(normalizeForSearch(label));
  return options;
};

/**
 * The suggestions of an input's `datalist`. Choosing one puts its value into the input.
 * @param {number} key
 */
calls.suggestions = (key) =>
  suggestionsOf(elementOf(key), MAX_OPTIONS)?.map(({ label, value }) => ({
    key: null,
    label: value.slice(0, 500),
    firstLine: label.slice(0, 500),
    value: value.slice(0, 2000),
    disabled: false,
    selected: false,
  })) ?? null;

/**
 * Whether an ARIA list's popup is open.
 * @param {number} key
 */
calls.isListOpen = (key) => {
  const list = findElement(key);
  if (!list || attributeOf(list, "aria-expanded") === "false") return false;
  const { opened, popups } = visibleOptions(list);
  return (
    opened.length > 0 ||
    (attributeOf(list, "aria-expanded") === "true" && popups.some((popup) => boxOf(popup).height > 0))
  );
};

/**
 * Whether Escape would reach no dialog around a list: there is none, or the focus is in a popup outside it.
 * @param {number} key
 */
calls.escapeClosesListOnly = (key) => {
  const list = elementOf(key);
  const { popups } = visibleOptions(list);
  const dialog = surveyed.controls.get(list)?.dialog;
  return !dialog || popups.some((popup) => flatContains(popup, focusedElement()) && !flatContains(dialog, popup));
};
