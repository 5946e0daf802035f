// Finds the lines of code editors and terminals, and the gutters that number them.

import { surfaceOf } from "./editors.js";
import { childElementsOf } from "./strips.js";
import { SKIP, STOP, boxOf, flatParentElement, isVisible, previousElementOf, styleOf, textOf, walk } from "./tree.js";

const MONOSPACE = /mono|courier|consolas|menlo|monaco/i;
/** Elements that no plain text has. */
const RICH_TEXT = "h1,h2,h3,h4,p,ul,ol,table,blockquote,b,strong,i,em";
/** Line numbers, and the marks by which lines are folded. */
const GUTTER_TEXT = /^[^\p{L}]*$/u;
const MAX_SURFACE_NODES = 3000;
const MAX_GUTTER_LEVELS = 5;

/**
 * Whether the lines in a container are code: plain text in which columns line up.
 * @param {Element} container
 */
export function holdsCode(container) {
  const { fontFamily, whiteSpace, display } = styleOf(container);
  if (display.startsWith("inline") || !(MONOSPACE.test(fontFamily) || whiteSpace === "pre")) return false;
  return Element.prototype.querySelector.call(container, RICH_TEXT) === null;
}

/**
 * The element that holds the lines which a proxy input's editor draws: the one with the most blocks of words.
 * @param {Element} input
 */
export function linesOfProxyInput(input) {
  const surface = surfaceOf(input);
  /** @type {{ element: Element | null, count: number }} */
  const best = { element: null, count: 1 };
  let budget = MAX_SURFACE_NODES;
  if (!surface) return null;
  walk(surface, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (!tag || !isBlockOfWords(element)) return SKIP;
    const count = childElementsOf(element).filter(isBlockOfWords).length;
    if (count >= best.count) Object.assign(best, { element, count });
    return budget-- === 0 ? STOP : undefined;
  });
  return best.element;
}

/** @param {Element} element */
function isBlockOfWords(element) {
  return !GUTTER_TEXT.test(textOf(element)) && isVisible(element) && !styleOf(element).display.startsWith("inline");
}

/**
 * The columns of line numbers to the left of some lines.
 * @param {Element} lines
 */
export function guttersOf(lines) {
  const gutters = [];
  const code = boxOf(lines);
  /** @type {Element | null} */
  let outer = lines;
  for (let levels = 0; outer && levels < MAX_GUTTER_LEVELS; levels++, outer = flatParentElement(outer)) {
    const column = previousElementOf(outer);
    if (!column) continue;
    const { left, top, bottom } = boxOf(column);
    const text = textOf(column);
    if (left < code.left && top < code.bottom && bottom > code.top && /\d/.test(text) && GUTTER_TEXT.test(text))
      gutters.push(column);
  }
  return gutters;
}
