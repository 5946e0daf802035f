// What a list that a page draws itself displays of its choices. `rules/choices.rs` judges what that means.

import { calls } from "../../dom-reader/collector/calls.js";
import { labelsOf } from "../../dom-reader/collector/labels.js";
import { findElement, keyOf } from "../../dom-reader/collector/keys.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  closestWithRole,
  dataOf,
  elementsWithRole,
  flatContains,
  flatParentElement,
  isAttached,
  isVisible,
  matches,
  roleOf,
  tagOf,
  textOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { wrappersOf } from "./fields.js";

export const OPTION_ROLES = /^(option|treeitem|menuitem)/;
const REMOVERS = "button,a,[class*=remove i],[class*=close i],[class*=delete i]";
const MAX_PIECES = 500;
/** @type {WeakSet<Element>} The options that lists have offered. Their words display no choice. */
export const optionsOffered = new WeakSet();
/** @type {{ key: number, path: ReturnType<typeof pathTo> }} Where the list that was last asked for stood. */
let lastList = { key: -1, path: [] };

/**
 * Visits the texts and the inputs that an element shows, without those of the lists in it.
 * @param {Element} element
 * @param {(text: string, holder: Element) => boolean | void} visit It ends the walk by returning true.
 * @param {(inner: Element) => boolean} [isLeftOut]
 */
export function visitTexts(element, visit, isLeftOut) {
  walk(element, (node, tag) => {
    const child = /** @type {HTMLInputElement} */ (node);
    if (!tag) return visit(dataOf(node), flatParentElement(node) ?? element) ? STOP : undefined;
    if (tag === "select" || (!isVisible(child) && getComputedStyle(child).display !== "contents")) return SKIP;
    if (node !== element && isLeftOut?.(child)) return SKIP;
    if (tag === "input" && child.type !== "checkbox" && child.type !== "radio") visit(child.value, child);
    return node !== element && /^(listbox|option|status|log)$/.test(roleOf(child)) ? SKIP : undefined;
  });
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
  const areMarked = options.every((option) => /ticked|selected/.test(markOf(option)));
  return areMarked ? options.filter((option) => isVisible(option)) : [];
}

/**
 * How an option is marked. A tick is a choice for sure, and `aria-selected` may be only a highlight.
 * @param {Element} option
 * @returns {Protocol.Mark}
 */
export function markOf(option) {
  const byClass = !OPTION_ROLES.test(roleOf(option)) && matches(option, ".checked,.is-checked");
  if (byClass || matches(option, "[aria-checked=true],:has(input:checked)")) return "ticked";
  if (matches(option, "[aria-checked=false]")) return "denied";
  if (matches(option, "[aria-selected=true]")) return "selected";
  return matches(option, "[aria-selected=false]") ? "denied" : "none";
}

/**
 * Whether an option's list says that it takes several.
 * @param {Element} option
 */
export function isOneOfSeveral(option) {
  let ancestor = flatParentElement(option);
  while (ancestor && attributeOf(ancestor, "aria-multiselectable") !== "true") ancestor = flatParentElement(ancestor);
  return (
    ancestor !== null ||
    roleOf(option) === "menuitemcheckbox" ||
    matches(option, ".checked,.is-checked,:has([type=checkbox])")
  );
}

/**
 * The button that takes a token out of a field: it stands in an element that has no words but the token's.
 * @param {Element} holder
 * @param {Element} list
 */
function removerOf(holder, list) {
  const letters = (/** @type {Element} */ element) => textOf(element).replace(/[^\p{L}\p{N}]/gu, "");
  let token = holder;
  for (
    let around = flatParentElement(token);
    around && !flatContains(around, list);
    around = flatParentElement(token)
  ) {
    if (letters(around) !== letters(holder)) break;
    token = around;
  }
  if (flatContains(token, list)) return null;
  const parts = [...token.querySelectorAll("*")].filter((part) => isVisible(part) && !flatContains(part, holder));
  const isButton = (/** @type {Element} */ part) => roleOf(part) === "button" || matches(part, REMOVERS);
  return parts.find(isButton) ?? parts.find((part) => part === token.lastElementChild && tagOf(part) === "svg") ?? null;
}

/** @param {Element | null} element */
function outline(element) {
  return element && `${tagOf(element)}.${attributeOf(element, "class")?.split(" ")[0]}`;
}

/**
 * The list of a key or, if the page has drawn it anew since it was last asked for, the like element in its place.
 * @param {number} key
 */
function listOrReplacement(key) {
  const list = findElement(key);
  if (list) lastList = { key, path: pathTo(list) };
  if (list || lastList.key !== key) return list;
  const kept = lastList.path.findLastIndex(({ parent }) => isAttached(parent));
  let found = kept < 0 ? null : lastList.path[kept].parent;
  for (const step of lastList.path.slice(kept)) {
    found = found && childrenOf(found)[step.index];
    if (!found || outline(found) !== step.outline) return null;
  }
  return found;
}

/** @param {Element} element */
function pathTo(element) {
  const path = [];
  for (let parent = flatParentElement(element); parent; element = parent, parent = flatParentElement(parent))
    path.push({ parent, index: childrenOf(parent).indexOf(element), outline: outline(element) });
  return path.reverse();
}

/** @param {Element} parent */
function childrenOf(parent) {
  return [...Element.prototype.querySelectorAll.call(parent, ":scope > *")];
}

/**
 * The words in which a list displays its choices, and how some of its options are marked now. An input's choices are
 * drawn beside it, and not in a popup above or below it.
 */
calls.displayOf = (key, options) => {
  const list = listOrReplacement(key);
  const marks = options.map((key) => {
    const option = findElement(key);
    const mark = option ? markOf(option) : "none";
    // A list that is closed need not keep its options up to date.
    return option && mark === "denied" && !isVisible(option) ? "none" : mark;
  });
  if (!list || roleOf(list) === "listbox") return { pieces: [], marks };
  const [{ top, bottom }, labels] = [boxOf(list), labelsOf(list).filter((label) => !flatContains(label, list))];
  const isPopup = (/** @type {Element} */ inner) => {
    if (bottom - top <= 1 || !/absolute|fixed/.test(getComputedStyle(inner).position)) return false;
    const box = boxOf(inner);
    const middle = box.top + box.height / 2;
    return middle < top - box.height / 4 || middle > bottom + box.height / 4;
  };
  /** @type {Map<Element, string>} */
  const texts = new Map();
  const add = (/** @type {string} */ text, /** @type {Element} */ holder) =>
    texts.set(holder, (texts.get(holder) ?? "") + text).size >= MAX_PIECES;
  const display = (tagOf(list) === "input" && wrappersOf(list).at(-1)) || list;
  visitTexts(display, add, (inner) => optionsOffered.has(inner) || labels.includes(inner) || isPopup(inner));
  for (const choice of choicesIn(list)) visitTexts(choice, add);
  const pieces = [...texts].flatMap(([holder, text]) => {
    if (!text.trim()) return [];
    const remover = removerOf(holder, list);
    // Plain words under a field are its hint, or something else on the page.
    if (!remover && !flatContains(list, holder) && bottom - top > 1 && boxOf(holder).top >= bottom) return [];
    return {
      key: keyOf(holder),
      text: text.slice(0, 2000),
      shape: `${outline(flatParentElement(holder))} ${outline(holder)}`,
      isTyped: tagOf(holder) === "input" && matches(holder, ":read-write"),
      isInside: flatContains(list, holder),
      remover: remover && keyOf(remover),
    };
  });
  return { pieces, marks };
};
