// Editors and terminals that draw their own text, and take input through an element that shows none of it:
// a hidden `textarea`, or an empty element with an `EditContext`. Such an element is called a proxy input.

import { isRootOrBody, textBox } from "./geometry.js";
import { joinLines } from "./lines.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  flatParentElement,
  isVisible,
  styleOf,
  tagOf,
  textOf,
  walk,
} from "./tree.js";

const MAX_SURFACE_LEVELS = 5;
/** How thin a box is that only hides something, in pixels. */
const MAX_SLIVER = 3;
const MAX_DRAWN_TEXTS = 3000;
/** The least that an editor's surface measures, in pixels. */
const MIN_SURFACE = { width: 48, height: 12 };

/**
 * @param {Element} element
 * @returns {{ text: string, selectionStart: number, selectionEnd: number, updateSelection: Function } | null}
 */
export function editContextOf(element) {
  return (tagOf(element) !== "form" && /** @type {any} */ (element).editContext) || null;
}

/** @param {Element} element */
export function isProxyInput(element) {
  if (editContextOf(element))
    return Number(styleOf(element).zIndex) < 0 || (textOf(element) === "" && boxOf(element).width < MIN_SURFACE.width);
  if (tagOf(element) !== "textarea" || !isVisible(element)) return false;
  const { opacity, zIndex } = styleOf(element);
  const parent = flatParentElement(element);
  const isSliver = (/** @type {Element} */ it) => Math.min(boxOf(it).width, boxOf(it).height) <= MAX_SLIVER;
  const isClipped = parent !== null && styleOf(parent).overflow === "hidden" && isSliver(parent);
  return (
    isSliver(element) ||
    isClipped ||
    ((opacity === "0" || Number(zIndex) < 0) && boxOf(element).width < MIN_SURFACE.width)
  );
}

/**
 * Whether a box with no room is the one in which an editor hides its proxy input. A folded panel is wider.
 * @param {Element} element
 */
export function hidesProxyInput(element) {
  const input = element.childElementCount === 1 ? element.firstElementChild : null;
  const { width } = boxOf(element);
  return input !== null && width > 0 && width <= MAX_SLIVER && isProxyInput(input);
}

/**
 * The element in which a proxy input's text is drawn.
 * @param {Element} input
 */
export function surfaceOf(input) {
  let ancestor = flatParentElement(input);
  for (let levels = 0; ancestor && levels < MAX_SURFACE_LEVELS && !isRootOrBody(ancestor); levels++) {
    const { width, height } = boxOf(ancestor);
    if (width >= MIN_SURFACE.width && height >= MIN_SURFACE.height) return ancestor;
    ancestor = flatParentElement(ancestor);
  }
  return null;
}

/** @type {WeakSet<Element>} The proxy inputs that have been seen to take a letter's key for themselves, and leave no text. */
export const takesKeys = new WeakSet();

/**
 * Whether a proxy input is a terminal's, which acts on each key at once and has no content to replace.
 * @param {Element} input
 */
export function isTerminalInput(input) {
  const multiline = attributeOf(input, "aria-multiline");
  return multiline === null ? takesKeys.has(input) : multiline === "false";
}

/**
 * The lines that a proxy input's editor draws now, in the order on screen and without line numbers.
 * @param {Element} input
 */
export function drawnTextOf(input) {
  const surface = surfaceOf(input);
  if (!surface) return null;
  /** @type {import("./lines.js").Run[]} */
  const runs = [];
  walk(surface, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (tag) return tag === "textarea" || !isVisible(element, { visibilityProperty: true }) ? SKIP : undefined;
    const box = textBox(node);
    if (box && box.height > 0) runs.push({ text: dataOf(node), x: box.x, y: box.y, height: box.height });
    return runs.length >= MAX_DRAWN_TEXTS ? STOP : undefined;
  });
  return joinLines(runs);
}
