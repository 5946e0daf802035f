// What the host and the page around a field say of it, for Rust to judge whether it is sensitive. It is sent among
// the field's attributes, under names that no page can set. `field.rs` reads them.

import { CallError } from "./keys.js";
import { labelsOf } from "./labels.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  flatParentElement,
  hostInfo,
  isVisible,
  matches,
  previousSiblingOf,
  rootOf,
  tagOf,
  textOf,
  walk,
  withAutoClear,
} from "./tree.js";

const BOX_TYPES = /^(text|tel|number|password)$/;
/** The widest input that takes one character without saying so, in pixels. */
const MAX_CHARACTER_BOX_WIDTH = 64;
const MAX_BOX_LENGTH = 4;
const MAX_BOXES = 12;
/** How far above a field its group and its captions are looked for, and through how many nodes. */
const MAX_GROUP_LEVELS = 4;
const MAX_GROUP_NODES = 200;
const MAX_GROUP_CAPTION_LENGTH = 200;
/** How many fields on each side count as neighbours. */
const MAX_NEIGHBOURS = 3;

/** @type {Map<Element, HTMLInputElement[] | null>} */
const inputCache = new Map();

/**
 * Names and values in turn.
 * @param {Element} field
 * @param {string} tag
 * @returns {string[]}
 */
export function fieldContextOf(field, tag) {
  if (isDeclared(field, hostInfo.sensitiveFields)) return [":declared", "sensitive"];
  if (isDeclared(field, hostInfo.ordinaryFields)) return [":declared", "ordinary"];
  const input = /** @type {HTMLInputElement} */ (field);
  if (tag !== "input" || !BOX_TYPES.test(input.type)) return [];
  const captions = boxCaptionsOf(input);
  const neighbours = /pin/i.test(wordingOf(input)) ? [":neighbours", neighboursOf(input)] : [];
  return captions === null ? neighbours : [":box-captions", captions, ...neighbours];
}

/**
 * @param {Element} field
 * @param {string[]} selectors
 */
function isDeclared(field, selectors) {
  return selectors.some((selector) => {
    try {
      return matches(field, selector);
    } catch {
      throw new CallError("fieldSelector", selector);
    }
  });
}

/** @param {HTMLInputElement} field */
function wordingOf(field) {
  const attributes = ["aria-label", "placeholder", "name", "id", "autocomplete"].map((name) =>
    attributeOf(field, name),
  );
  const texts = [...labelsOf(field).slice(0, 2).map(textOf), ...attributes];
  return texts.flatMap((text) => (text ? oneLine(text) : [])).join("\n");
}

/** @param {string} text */
function oneLine(text) {
  return text.trim().slice(0, MAX_GROUP_CAPTION_LENGTH).replace(/\s+/g, " ");
}

/** @param {HTMLInputElement} field */
function neighboursOf(field) {
  const all = [...rootOf(field).querySelectorAll("input:not([type=hidden]),select,textarea")];
  const at = all.indexOf(field);
  const near = /** @type {HTMLInputElement[]} */ (all.slice(Math.max(0, at - MAX_NEIGHBOURS), at + MAX_NEIGHBOURS + 1));
  return near.flatMap((other) => (other !== field && other.form === field.form ? wordingOf(other) : [])).join("\n");
}

/**
 * How many characters a box takes, or 0 for an input that is no box.
 * @param {HTMLInputElement} input
 */
function boxLengthOf(input) {
  if (!BOX_TYPES.test(input.type)) return 0;
  if (input.maxLength > 0 && input.maxLength <= MAX_BOX_LENGTH) return input.maxLength;
  const { width } = boxOf(input);
  return input.size === 1 || (width > 0 && width <= MAX_CHARACTER_BOX_WIDTH) ? 1 : 0;
}

/**
 * The inputs in an element, or null if it is too large to be a group.
 * @param {Element} element
 */
function inputsIn(element) {
  let found = inputCache.get(element);
  if (found !== undefined) return found;
  /** @type {HTMLInputElement[]} */
  const inputs = [];
  let budget = MAX_GROUP_NODES;
  const isLarge = walk(element, (node, tag) => {
    if (tag === "input") inputs.push(/** @type {HTMLInputElement} */ (node));
    return budget-- === 0 ? STOP : undefined;
  });
  found = isLarge ? null : inputs;
  withAutoClear(inputCache).set(element, found);
  return found;
}

/**
 * If an input is one of a row of like boxes, the texts that say what the row is for, a line each.
 * @param {HTMLInputElement} input
 */
function boxCaptionsOf(input) {
  const length = boxLengthOf(input);
  // Two boxes of two or four digits are a date's, and two of three are a code's.
  const minBoxes = length === 3 ? 2 : length === 1 ? 4 : 3;
  let group = length ? flatParentElement(input) : null;
  for (let level = 0; group && level < MAX_GROUP_LEVELS; level++, group = flatParentElement(group)) {
    const { top, height } = boxOf(input);
    const isAlike = (/** @type {HTMLInputElement} */ other) =>
      boxLengthOf(other) === length && Math.abs(boxOf(other).top - top) <= height / 2;
    const boxes = inputsIn(group)?.filter(isAlike);
    if (!boxes || boxes.length > MAX_BOXES) break;
    if (boxes.length >= minBoxes) return [wordingOf(boxes[0]), ...captionsBefore(boxes[0], length === 1)].join("\n");
  }
  return null;
}

/**
 * The nearest texts before the first box of a row, and the names of what is around it.
 * @param {Element} first
 * @param {boolean} looksFurther Whether the two texts before the nearest count too, as a heading and a hint do.
 */
function captionsBefore(first, looksFurther) {
  const [names, texts] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
  let [wanted, budget] = [looksFurther ? 3 : 1, MAX_GROUP_NODES];
  let current = /** @type {Element | null} */ (first);
  for (let level = 0; current && level <= MAX_GROUP_LEVELS && wanted > texts.length; level++) {
    for (let node = previousSiblingOf(current); node && wanted > texts.length; node = previousSiblingOf(node)) {
      let text = "";
      const isBorder = walk(node, (inner, tag) => {
        if (tag && !isVisible(/** @type {Element} */ (inner))) return SKIP;
        text += dataOf(inner).slice(0, MAX_GROUP_CAPTION_LENGTH);
        return /^(input|select|textarea)$/.test(tag) || budget-- <= 0 ? STOP : undefined;
      });
      // What stands by another field, or before it, is that field's caption.
      if (isBorder) wanted = 0;
      else if (text.trim()) texts.push(oneLine(text));
    }
    current = flatParentElement(current);
    const name = current && tagOf(current) !== "body" && attributeOf(current, "aria-label");
    if (name) names.push(oneLine(name));
  }
  return [...names, ...texts];
}
