// Finds the options of native and ARIA lists.

import { calls } from "../../dom-reader/collector/calls.js";
import { suggestionsOf } from "../../dom-reader/collector/capture.js";
import { CHECK_PAINTED, CHECK_VISIBLE, surveyed } from "../../dom-reader/collector/controls.js";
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
import { isInCommand } from "./signs.js";
import { wrappersOf } from "./fields.js";
import { MAX_POPUP_GAP, popupOf } from "./popups.js";
import { OPTION_ROLES, choicesIn, isOneOfSeveral, markOf, optionsOffered, visitTexts } from "./choices.js";

/** Later options of a list cannot be chosen. */
const MAX_OPTIONS = 20_000;

/** How many nodes of a list are searched for plain items. */
const MAX_LIST_NODES = 20_000;
/** How many listboxes are searched for plain items. */
const MAX_LISTBOXES = 20;

/** @type {WeakSet<Element>} Options that showed before a list was opened, and so belong to another list. */
let unrelatedOptions = new WeakSet();
/** @type {WeakSet<Element> | null} The controls that showed before a list was opened, unless it was found open. */
let earlierControls = null;
/** @type {Element | null} The layer that lay beside it then. */
let earlierPopup = null;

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
  const plain = () => {
    const items = controls.filter((control) => earlierControls?.has(control) === false && isPlainItem(control, list));
    const popup = !items.length && earlierControls && popupOf(list);
    // Rows that take their pointer from the widget around them are no controls of their own.
    const rows = popup && popup !== earlierPopup ? plainRowsOf(popup) : [];
    return [...items, ...rows.filter((row) => getComputedStyle(row).cursor === "pointer")];
  };
  return { all, owned, opened: opened.length || isClosed ? opened : plain(), popups, controls };
}

/**
 * Whether a control that came with a list's opening is an item of its popup: it has words, and stands beside `list`.
 * @param {Element} element
 * @param {Element} list
 */
function isPlainItem(element, list) {
  const control = surveyed.controls.get(element);
  const isItem = control?.inner === 0 && !matches(element, "input,select,textarea") && textOf(element).trim() !== "";
  if (!isItem || flatContains(element, list) || flatContains(list, element)) return false;
  // A popup that is clipped is closed, and may hold the list's search field.
  if (wrappersOf(list).some((wrapper) => getComputedStyle(wrapper).clip !== "auto")) return false;
  const [popup, parent] = [floatingAround(element, list), flatParentElement(element)];
  if (popup) return getComputedStyle(popup).clip === "auto" && isNear(popup, list);
  return (
    parent !== null && !flatContains(parent, list) && isNear(parent, list) && boxOf(parent).top >= boxOf(list).bottom
  );
}

/**
 * The nearest layer that holds an element and not `list`.
 * @param {Element} element
 * @param {Element} list
 */
function floatingAround(element, list) {
  let around = flatParentElement(element);
  for (; around && !flatContains(around, list); around = flatParentElement(around)) {
    if (/absolute|fixed/.test(getComputedStyle(around).position)) return around;
  }
  return null;
}

/** @param {Element} option */
function wordsOfOption(option) {
  let label = "";
  visitTexts(option, (text, holder) => void (label += tagOf(holder) === "input" ? "" : text));
  const { innerText } = /** @type {HTMLElement} */ (option);
  return {
    label: (attributeOf(option, "aria-label") ?? label).slice(0, 500),
    firstLine: typeof innerText === "string" ? innerText.trim().split("\n")[0].slice(0, 500) : "",
  };
}

/**
 * @param {Element} popup
 * @param {Element} list
 */
function isNear(popup, list) {
  if (wrappersOf(list).includes(flatParentElement(popup) ?? popup)) return true;
  const [a, b] = [boxOf(popup), boxOf(list)];
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) <= MAX_POPUP_GAP;
}

/** The options of a native list, or those that an ARIA one shows now. */
calls.options = (key, stage) => {
  const element = elementOf(key);
  if (tagOf(element) === "select") {
    return [.../** @type {HTMLSelectElement} */ (element).options].slice(0, MAX_OPTIONS).map((option) => {
      const disabled = matches(option, ":disabled") || getComputedStyle(option).display === "none";
      return {
        key: null,
        label: option.label.slice(0, 500),
        value: option.value.slice(0, 500),
        disabled,
        mark: option.selected ? "ticked" : "denied",
      };
    });
  }
  const { all, owned, opened, controls } = visibleOptions(element);
  if (stage === "closed")
    [unrelatedOptions, earlierControls, earlierPopup] = [new WeakSet(all), new WeakSet(controls), popupOf(element)];
  // A list with no markup that has the focus, and a popup beside it, has been left open.
  const leftOpen =
    stage === "closed" &&
    !all.some((option) => earlierPopup?.contains(option)) &&
    focusedElement() === element &&
    earlierPopup;
  if (leftOpen) {
    [earlierControls, earlierPopup] = [new WeakSet(controls.filter((control) => !leftOpen.contains(control))), null];
    owned.push(...visibleOptions(element).opened);
  }
  // Of what showed before, only options and what floats beside the list can be its own. A toolbar's items cannot.
  const mayBeOwn = (/** @type {Element} */ option) => {
    const popup = floatingAround(option, element);
    return roleOf(option) === "option" || (popup !== null && isNear(popup, element));
  };
  const found = { closed: owned, opened, foundOpen: owned.length ? owned : all.filter(mayBeOwn) }[stage];
  return found.slice(0, MAX_OPTIONS).map((option) => {
    optionsOffered.add(option);
    unrelatedOptions.delete(option);
    return {
      key: keyOf(option),
      ...wordsOfOption(option),
      value: attributeOf(option, "value") ?? attributeOf(option, "data-value") ?? "",
      disabled: attributeOf(option, "aria-disabled") === "true",
      mark: markOf(option),
      isOneOfSeveral: isOneOfSeveral(option),
      isCommand: roleOf(option) === "menuitem",
    };
  });
};

/** The suggestions of an input's `datalist`. Choosing one puts its value into the input. */
calls.suggestions = (key) =>
  suggestionsOf(elementOf(key), MAX_OPTIONS)?.map(({ label, value }) => ({
    key: null,
    label: value.slice(0, 500),
    firstLine: label.slice(0, 500),
    value: value.slice(0, 2000),
    disabled: false,
  })) ?? null;

/** Whether an ARIA list's popup is open. */
calls.isListOpen = (key) => {
  const list = findElement(key);
  if (!list || attributeOf(list, "aria-expanded") === "false") return false;
  const { opened, popups } = visibleOptions(list);
  return (
    opened.length > 0 ||
    (attributeOf(list, "aria-expanded") === "true" && popups.some((popup) => boxOf(popup).height > 0))
  );
};

/** Whether Escape would reach no dialog around a list: there is none, or the focus is in a popup outside it. */
calls.escapeClosesListOnly = (key) => {
  const list = elementOf(key);
  const { popups } = visibleOptions(list);
  const dialog = surveyed.controls.get(list)?.dialog;
  return !dialog || popups.some((popup) => flatContains(popup, focusedElement()) && !flatContains(dialog, popup));
};

/** The one control that stands after some plain words, in the nearest element that has any. */
calls.controlAfter = (key) => {
  const words = elementOf(key);
  const { controls } = survey(Gather.NOTHING);
  for (
    let around = flatParentElement(words), levels = 0;
    around && levels < 2;
    around = flatParentElement(around), levels++
  ) {
    const all = controls.filter(({ element }) => flatContains(around, element));
    const inside = all.filter(({ owner }) => !owner || !all.includes(owner));
    if (!inside.length) continue;
    const follows = words.compareDocumentPosition(inside[0].element) & Node.DOCUMENT_POSITION_FOLLOWING;
    const isOne = inside.every(({ element }) => flatContains(flatParentElement(inside[0].element) ?? around, element));
    return follows && isOne && !isInCommand(inside[0].element) ? keyOf(inside[0].element) : null;
  }
  return null;
};
