// Tells which options an ARIA list shows as chosen.

import { calls } from "../../dom-reader/collector/calls.js";
import { labelsOf } from "../../dom-reader/collector/labels.js";
import { elementOf, findElement } from "../../dom-reader/collector/keys.js";
import {
  SKIP,
  attributeOf,
  boxOf,
  closestWithRole,
  dataOf,
  elementsWithRole,
  flatParentElement,
  isVisible,
  matches,
  roleOf,
  tagOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { containsWords, normalizeForSearch } from "../../dom-reader/collector/words.js";
import { wrappersOf } from "./fields.js";

export const OPTION_ROLES = /^(option|treeitem|menuitem)/;
/** @type {Set<string>} The labels of the options that a list has shown since it was last seen closed. */
export const offeredLabels = new Set();

/**
 * The pieces of text that an element shows, without those of the lists in it.
 * @param {Element} element
 * @param {boolean} withValues Whether what its inputs hold counts.
 * @param {(inner: Element) => boolean} [isLeftOut]
 */
export function textsIn(element, withValues, isLeftOut) {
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
export function choicesIn(list) {
  const combobox = closestWithRole(list, "combobox");
  // The groups of a popup may be listboxes too.
  const isOutermost = (/** @type {Element} */ listbox) => !closestWithRole(flatParentElement(listbox), "listbox");
  const displays = combobox ? elementsWithRole(combobox, "listbox").filter(isOutermost).slice(0, -1) : [];
  const options = displays.flatMap((display) => elementsWithRole(display, "option"));
  return options.every(isChosen) ? options.filter((option) => isVisible(option)) : [];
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
export function isChosen(option) {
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
  return marked.length === 1 && marked[0] === option && !displaysWords(list, firstLineOf(option));
}

/**
 * Whether these words are among those that show an ARIA list's choices.
 * @param {Element} list
 * @param {string} words
 */
function displaysWords(list, words) {
  return containsWords(displayedTexts(list, false), words);
}

/** @param {Element} option */
export function firstLineOf(option) {
  const text = /** @type {HTMLElement} */ (option).innerText;
  return typeof text === "string" ? text.trim().split("\n")[0].slice(0, 500) : "";
}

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

/** @param {{ key: number, words: string }} input */
calls.displaysWords = ({ key, words }) => {
  const list = findElement(key);
  return list !== null && displaysWords(list, words);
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
