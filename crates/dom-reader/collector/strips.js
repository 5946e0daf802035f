// Measures the containers whose rows a script draws: virtual lists, and the lines of editors.

import { isStacked, medianOf, missingRows, undrawnRows } from "./bands.js";
import { isRootOrBody } from "./geometry.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  documentOf,
  flatParentElement,
  lastElementOf,
  previousElementOf,
  styleOf,
  tagOf,
  walk,
} from "./tree.js";

/** @typedef {import("./bands.js").Band} Band */

/**
 * @typedef {object} DrawnRow
 * @property {Element} element
 * @property {number} [rank] Its place from the top, where that need not be its place in the DOM.
 * @property {boolean} [isBlank]
 * @property {number} before How many rows are not drawn just before it.
 * @property {number} after The same after it, if it is the last.
 */

/** A container with more children than this draws all of its rows. */
const MAX_STRIP_ROWS = 2000;
/** How many wrappers may stand between rows and what keeps room for them. */
const MAX_STRIP_WRAPPERS = 6;
const MAX_SCROLLER_LEVELS = 16;
/** An inline style by which a script places a row, or keeps room for many. */
const PLACING_STYLE = /(^|[;\s])top:|translate|(height|padding[\w-]*):[^;]*(\d{3}|e\+)/;
const WORDLESS_CONTENT = new Set("img svg canvas video iframe hr input textarea select button".split(" "));

/** @param {Element} element */
export function hasPlacingStyle(element) {
  return PLACING_STYLE.test(attributeOf(element, "style") ?? "");
}

/**
 * The first children of an element that are elements, counted from the last.
 * @param {Element} parent
 */
export function childElementsOf(parent) {
  const children = [];
  let child = lastElementOf(parent);
  for (; child && children.length <= MAX_STRIP_ROWS; child = previousElementOf(child)) children.push(child);
  return children.reverse();
}

/**
 * Whether an element holds no text, picture or control.
 * @param {Element} element
 */
function isVacant(element) {
  let budget = 50;
  return !walk(element, (node, tag) => {
    if (tag === "style" || tag === "script") return SKIP;
    return budget-- === 0 || WORDLESS_CONTENT.has(tag) || /\S/.test(dataOf(node)) ? STOP : undefined;
  });
}

/**
 * The element itself, or the first inside it whose content is in more than one child.
 * @param {Element} element
 */
export function unwrapRows(element) {
  for (let levels = 0; levels < MAX_STRIP_WRAPPERS; levels++) {
    const children = childElementsOf(element);
    const filled = children.length > 4 ? children : children.filter((child) => !isVacant(child));
    if (filled.length !== 1) break;
    element = filled[0];
  }
  return element;
}

/**
 * The rows of a container from top to bottom, with the stretches that are not drawn.
 * @param {Element} container
 * @param {boolean} isEditor
 * @returns {DrawnRow[]} Empty if its children are no rows.
 */
export function measureStrip(container, isEditor) {
  const children = childElementsOf(container);
  if (children.length > MAX_STRIP_ROWS || children.length < (isEditor ? 1 : 2) || isRootOrBody(container)) return [];
  const measured = children
    .map((element) => ({ element, ...bandOf(element), isBlank: isVacant(element) }))
    .filter(({ element, top, bottom }) => bottom > top && !styleOf(element).display.startsWith("inline"));
  const filled = measured.filter(({ isBlank }) => !isBlank);
  const rowHeight = medianOf(filled.map(({ top, bottom }) => bottom - top));
  const isPlaced = filled.every(({ element }) => styleOf(element).position === "absolute");
  const isSpacer = (/** @type {(typeof measured)[0]} */ { element, top, bottom, isBlank }) =>
    isBlank && (bottom - top > 1.5 * rowHeight || attributeOf(element, "contenteditable") === "false");
  const rows = measured.filter((row) => !isSpacer(row)).sort((a, b) => a.top - b.top);
  if (!filled.length || (isPlaced && !isStacked(rows))) return [];
  if (!isEditor && !isPlaced && new Set(rows.map(({ element }) => tagOf(element))).size > 1) return [];

  const { scroller, view } = scrollportOf(container);
  const drawn = { top: rows[0].top, bottom: Math.max(...rows.map(({ bottom }) => bottom)) };
  const extent = extentOf(container, drawn, scroller, isPlaced);
  // An editor may pad its end by up to a screenful, so that its last line can be scrolled to the top.
  const padding = isEditor ? parseFloat(styleOf(container).paddingBottom) : 0;
  if (padding <= view.bottom - view.top) extent.bottom -= padding;
  const counts = undrawnRows({ rows, spacers: measured.filter(isSpacer), extent, view, isPlaced, isEditor });
  return rows.map(({ element, isBlank }, at) => ({
    element,
    isBlank,
    rank: isPlaced ? at : undefined,
    before: counts[at],
    after: at === rows.length - 1 ? counts[at + 1] : 0,
  }));
}

/**
 * The rows of a grid or the items of a set, with those that the page's own numbers show to be missing.
 * @param {Element} container
 * @returns {DrawnRow[]}
 */
export function countStrip(container) {
  const rowCount = attributeOf(container, "aria-rowcount");
  const attribute = rowCount === null ? "aria-posinset" : "aria-rowindex";
  const elements =
    rowCount === null
      ? childElementsOf(container)
      : [...Element.prototype.querySelectorAll.call(container, "tr[aria-rowindex],[aria-rowindex][role*=row i]")];
  const rows = elements
    .map((element) => ({ element, number: Number(attributeOf(element, attribute)) }))
    .filter(({ number }) => Number.isSafeInteger(number) && number > 0);
  // A flat tree numbers each of its levels by itself.
  const sizes = new Set(rows.map(({ element }) => rowCount ?? attributeOf(element, "aria-setsize")));
  const total = Number([...sizes][0]);
  if (sizes.size !== 1 || !Number.isSafeInteger(total) || rows.length > MAX_STRIP_ROWS) return [];
  rows.sort((a, b) => a.number - b.number);
  const counts = missingRows(
    rows.map(({ number }) => number),
    total,
  );
  return rows.map(({ element }, at) => ({
    element,
    before: counts[at],
    after: at === rows.length - 1 ? counts[at + 1] : 0,
  }));
}

/**
 * @param {Element} element
 * @returns {Band}
 */
function bandOf(element) {
  const { top, bottom } = boxOf(element);
  return { top, bottom };
}

/**
 * The nearest element that shows only a part of a container, or else the viewport.
 * @param {Element} container
 * @returns {{ scroller: Element | null, view: Band }}
 */
function scrollportOf(container) {
  /** @type {Element | null} */
  let outer = container;
  for (let levels = 0; outer && levels < MAX_SCROLLER_LEVELS && !isRootOrBody(outer); levels++) {
    if (outer.scrollHeight > outer.clientHeight + 1 && styleOf(outer).overflowY !== "visible")
      return { scroller: outer, view: bandOf(outer) };
    outer = flatParentElement(outer);
  }
  return { scroller: null, view: { top: 0, bottom: documentOf(container).defaultView?.innerHeight ?? 0 } };
}

/**
 * The room that is kept for a container's rows, by itself or by the wrappers that hold nothing else.
 * @param {Element} container
 * @param {Band} drawn
 * @param {Element | null} scroller
 * @param {boolean} isPlaced
 * @returns {Band}
 */
function extentOf(container, drawn, scroller, isPlaced) {
  let outer = container;
  for (let levels = 0; outer !== scroller && levels < MAX_STRIP_WRAPPERS; levels++) {
    const { top, bottom } = bandOf(outer);
    // Placed rows take up no room, so a height of their container is the room for all of them.
    if (isPlaced && bottom > top) break;
    const parent = flatParentElement(outer);
    if (!parent || isRootOrBody(parent)) break;
    const siblings = childElementsOf(parent).filter((sibling) => sibling !== outer);
    if (siblings.length > 4 || !siblings.every(isVacant)) break;
    // With no scroller, a wrapper may be tall only because a column beside it is.
    if (!scroller && !hasPlacingStyle(parent) && !siblings.some(hasPlacingStyle)) break;
    outer = parent;
  }
  const { top, bottom } = bandOf(outer);
  if (outer === scroller) return { top: top - outer.scrollTop, bottom: top - outer.scrollTop + outer.scrollHeight };
  return { top: Math.min(top, drawn.top), bottom: Math.max(bottom, drawn.bottom) };
}
