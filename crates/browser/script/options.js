// Finds the options of native and ARIA lists, and tells which of them a list shows as chosen.

import { calls } from "../../dom-reader/collector/calls.js";
import { suggestionsOf } from "../../dom-reader/collector/capture.js";
import { labelsOf } from "../../dom-reader/collector/labels.js";
import { CHECK_PAINTED, CHECK_VISIBLE, Reason, surveyed } from "../../dom-reader/collector/controls.js";
import { isCollapsed } from "../../dom-reader/collector/geometry.js";
import { elementOf, findElement, keyOf } from "../../dom-reader/collector/keys.js";
import { Gather, survey } from "../../dom-reader/collector/survey.js";
import {
  SKIP,
  attributeOf,
  boxOf,
  closestWithRole,
  dataOf,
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
  walk,
} from "../../dom-reader/collector/tree.js";
import { containsWords, normalizeForSearch } from "../../dom-reader/collector/words.js";
import { wrappersOf } from "./fields.js";
import { MAX_POPUP_GAP } from "./popups.js";

/** @typedef {"closed" | "opened" | "foundOpen"} ListStage */

const MAX_OPTIONS = 20_000;

/** How many nodes of a list are searched for plain items. */
const MAX_LIST_NODES = 20_000;
const MAX_LISTBOXES = 20;
const OPTION_ROLES = /^(option|treeitem|menuitem)/;

/** @type {Set<string>} The labels of the options that a list has shown since it was last seen closed. */
let offeredLabels = new Set();
/** @type {WeakSet<Element>} Options that showed before a list was opened, and so belong to another list. */
let unrelatedOptions = new WeakSet();
/** @type {WeakSet<Element> | null} The controls that showed before a list was opened, unless it was found open. */
let earlierControls = null;

/**
 * The pieces of text that an element shows, without those of the lists in it.
 * @param {Element} element
 * @param {boolean} withValues Whether what its inputs hold counts.
 * @param {(inner: Element) => boolean} [isLeftOut]
 */
function textsIn(element, withValues, isLeftOut) {
  /** @type {string[]} */
  const texts = [];
  walk(element, (node, tag) => {
    const child = /** @type {HTMLInputElement} */ (node);
    if (!tag) return void texts.push(dataOf(node));
    if (tag === "select" || (!isVisible(child) && getComputedStyle(child).display !== "contents")) return SKIP;
    if (node !== element && isLeftOut?.(child)) return SKIP;
    if (tag === "input" && withValues && child.type !== "checkbox" && child.type !== "radio") texts.push(child.value);
    return node !== element && /^(listbox|option|status|log)$/.test(roleOf(child)) ? SKIP : undefined;
  });
  return texts;
}

/**
 * The pieces of text that show a list's choice. An input's is drawn beside it, and not in a popup above or below it.
 * @param {Element} list
 * @param {boolean} withValues
 * @param {(inner: Element) => boolean} [isLeftOut]
 */
function displayedTexts(list, withValues, isLeftOut) {
  const display = (tagOf(list) === "input" && wrappersOf(list).at(-1)) || list;
  const { top, bottom } = boxOf(list);
  const isPopup = (/** @type {Element} */ inner) => {
    if (bottom - top <= 1 || !/absolute|fixed/.test(getComputedStyle(inner).position)) return false;
    const box = boxOf(inner);
    const middle = box.top + box.height / 2;
    return middle < top - box.height / 4 || middle > bottom + box.height / 4;
  };
  const texts = textsIn(display, withValues, (inner) => isPopup(inner) || Boolean(isLeftOut?.(inner)));
  return [...texts, ...choicesIn(list).flatMap((choice) => textsIn(choice, false))];
}

/**
 * Whether a combobox shows an option that it still offers as one of its choices too. Those stand before its input.
 * @param {Element} option
 * @param {Element} list
 */
function isDisplayed(option, list) {
  if (roleOf(list) === "listbox") return false;
  const [label, { bottom }] = [normalizeForSearch(firstLineOf(option)), boxOf(list)];
  const texts = displayedTexts(list, false, (inner) => inner === option || boxOf(inner).top >= bottom);
  // Choices may be joined by commas.
  const choices = texts.flatMap((text) => [text, ...text.split(", ")]);
  return label !== "" && choices.some((choice) => normalizeForSearch(choice) === label);
}

/**
 * The choices of a combobox that marks them up as options, in a listbox before that of its popup.
 * @param {Element} list
 */
function choicesIn(list) {
  const combobox = closestWithRole(list, "combobox");
  // The groups of a popup may be listboxes too.
  const isOutermost = (/** @type {Element} */ listbox) => !closestWithRole(flatParentElement(listbox), "listbox");
  const displays = combobox ? elementsWithRole(combobox, "listbox").filter(isOutermost).slice(0, -1) : [];
  const options = displays.flatMap((display) => elementsWithRole(display, "option"));
  return options.every(isChosen) ? options.filter((option) => isVisible(option)) : [];
}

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
 * Whether an option shows a tick: in a checkbox, or else by its class where it has no role to go by.
 * @param {Element} option
 */
function isTicked(option) {
  if (matches(option, ":has(input:checked)")) return true;
  return !OPTION_ROLES.test(roleOf(option)) && matches(option, ".checked,.is-checked");
}

/** @param {Element} option */
function isChosen(option) {
  return matches(option, "[aria-selected=true],[aria-checked=true]") || isTicked(option);
}

/**
 * The list around an option, if it says that it takes several.
 * @param {Element} option
 */
function multiselectAround(option) {
  let ancestor = flatParentElement(option);
  while (ancestor && attributeOf(ancestor, "aria-multiselectable") !== "true") ancestor = flatParentElement(ancestor);
  return ancestor;
}

/**
 * Whether an option's `aria-selected` may mean only that the arrow keys are on it, as it does in many comboboxes that
 * take several options. It is then the one option with that mark, and the list does not display its words.
 * @param {Element} option
 * @param {Element} list
 */
function mayBeHighlight(option, list) {
  const popup = multiselectAround(option);
  if (!popup || roleOf(list) === "listbox" || isTicked(option) || matches(option, "[aria-checked=true]")) return false;
  const marked = popup.querySelectorAll("[aria-selected=true]");
  return (
    marked.length === 1 && marked[0] === option && !containsWords(displayedTexts(list, false), firstLineOf(option))
  );
}

/** @param {Element} option */
function firstLineOf(option) {
  const text = /** @type {HTMLElement} */ (option).innerText;
  return typeof text === "string" ? text.trim().split("\n")[0].slice(0, 500) : "";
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
  if (stage === "closed")
    [unrelatedOptions, earlierControls, offeredLabels] = [new WeakSet(all), new WeakSet(controls), new Set()];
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

/**
 * Whether an ARIA list now shows an option as its choice. Null if it shows neither that nor anything against it.
 * @param {{ key: number, option: number, label: string, firstLine: string }} input
 */
calls.showsChoice = ({ key, option, label, firstLine }) => {
  const chosen = findElement(option);
  if (chosen && isChosen(chosen)) return true;
  const list = findElement(key);
  if (!list) return null;
  const shown = displayedTexts(list, true);
  // A choice may be shown without the details that its option has.
  const listText = normalizeForSearch(textsIn(list, true).join(""));
  const isShortened =
    listText.length > 1 && normalizeForSearch(label).startsWith(listText) && containsWords([label], listText);
  const isShown =
    containsWords(shown, label) ||
    isShortened ||
    shown.some((text) => firstLine !== "" && normalizeForSearch(text) === normalizeForSearch(firstLine));
  if (isShown) return true;
  const showsAnother = [listText, ...shown.map(normalizeForSearch)].some((text) => text && offeredLabels.has(text));
  const denies = chosen && isVisible(chosen) && matches(chosen, "[aria-selected=false],[aria-checked=false]");
  return showsAnother || denies ? false : null;
};

/**
 * Whether an ARIA list shows exactly this as one of its choices, apart from what is typed in it.
 * @param {{ key: number, label: string }} input
 */
calls.showsToken = ({ key, label }) => {
  const list = findElement(key);
  const isSame = (/** @type {string} */ text) =>
    normalizeForSearch(text) !== "" && normalizeForSearch(text) === normalizeForSearch(label);
  if (!list || labelsOf(list).some((labelElement) => textsIn(labelElement, false).some(isSame))) return false;
  return displayedTexts(list, false).some(isSame);
};

/**
 * Whether these words are among those that show an ARIA list's choices.
 * @param {{ key: number, words: string }} input
 */
calls.displaysWords = ({ key, words }) => {
  const list = findElement(key);
  return list !== null && containsWords(displayedTexts(list, false), words);
};

/**
 * What has to be known of an option before it is clicked.
 * @param {{ key: number, option: number }} input
 */
calls.optionDetails = ({ key, option }) => {
  const element = elementOf(option);
  return {
    multiple: multiselectAround(element) !== null || isTicked(element),
    isDisplayed: isDisplayed(element, elementOf(key)),
    mayBeHighlight: mayBeHighlight(element, elementOf(key)),
    firstLine: firstLineOf(element),
  };
};
