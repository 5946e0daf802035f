// Keeps a changed text with enough around it to be understood: its line, its row, or its label.

import { hasPaintedText } from "./controls.js";
import { isFigure } from "./diff.js";
import { UNRENDERED } from "./facts.js";
import { partsOfRow } from "./rows.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  closestWithRole,
  dataOf,
  flatParentElement,
  matches,
  nextSiblingOf,
  previousSiblingOf,
  roleOf,
  styleOf,
  tagOf,
  textOf,
  typeOf,
  walk,
} from "./tree.js";

/** @typedef {import("./capture.js").Capture} Capture */

const MAX_NEW_CHARACTERS = 6000;
/** A block up to this long is sent whole when part of it changes. */
const SHORT_BLOCK = 300;
/** How far up a text's row or label is looked for. */
const MAX_PASSAGE_LEVELS = 8;
const MAX_LABEL_SEARCH_NODES = 300;
const MAX_FIGURE_LABEL = 80;

/**
 * @param {Capture} capture
 * @param {Text[]} texts
 * @returns {boolean} Whether some were left out.
 */
export function keepPassages(capture, texts) {
  let room = MAX_NEW_CHARACTERS;
  for (const text of texts) {
    if (room <= 0) return true;
    room -= text.length;
    keepLabelled(capture, text);
  }
  return false;
}

/**
 * Keeps a text with its table row and the header, or else with its line and, if that is a bare figure, with its label.
 * @param {Capture} capture
 * @param {Text} text
 */
export function keepLabelled(capture, text) {
  capture.keep(text);
  const row = tableRowOf(text);
  if (row && (capture.subtrees.has(row) || textOf(row).length <= MAX_NEW_CHARACTERS / 2)) {
    const first = row.closest("table")?.rows[0];
    const isHeader =
      first &&
      textOf(first).length <= SHORT_BLOCK &&
      first.querySelector("th") &&
      !first.querySelector("td:not(:empty)");
    if (isHeader) capture.keepSubtree(first);
    return partsOfRow(row).forEach((part) => capture.keepSubtree(part));
  }
  const block = blockOf(text);
  const isWhole = block !== null && (capture.subtrees.has(block) || isOnePassage(block));
  if (isWhole) capture.keepSubtree(block);
  else for (const link of linksBeside(text)) capture.keepSubtree(link);
  const label = isFigure(isWhole ? textOf(block) : dataOf(text)) && labelOfFigure(text);
  if (label) capture.keep(label);
}

/**
 * The links that touch a text in its line. Their words are in their entries, but the sentence needs them too.
 * @param {Text} text
 */
function linksBeside(text) {
  const siblings = [previousSiblingOf(text), nextSiblingOf(text)];
  return /** @type {Element[]} */ (siblings.filter((node) => node && typeOf(node) === ELEMENT)).filter(
    (element) =>
      matches(element, "a,:has(> a)") && styleOf(element).display === "inline" && textOf(element).length <= SHORT_BLOCK,
  );
}

/** @param {Node} text */
export function blockOf(text) {
  let block = flatParentElement(text);
  while (block && /^(inline|contents|table-cell)/.test(styleOf(block).display)) block = flatParentElement(block);
  return block;
}

/** @param {Text} text */
function tableRowOf(text) {
  let row = flatParentElement(text);
  for (let levels = 0; row && levels < MAX_PASSAGE_LEVELS; levels++, row = flatParentElement(row)) {
    if (tagOf(row) === "tr" || roleOf(row) === "row") return row;
  }
  return null;
}

/**
 * Whether a block is a line or a paragraph, and not a container of others.
 * @param {Element} block
 */
function isOnePassage(block) {
  const tag = tagOf(block);
  if (tag === "body" || tag === "form") return false;
  if (tag === "pre" || tag === "p") return textOf(block).length <= MAX_NEW_CHARACTERS / 2;
  const isInline = (/** @type {Element} */ child) => /^(inline|none|contents)/.test(styleOf(child).display);
  return block.childElementCount <= 50 && [...block.children].every(isInline) && textOf(block).length <= SHORT_BLOCK;
}

/**
 * The words just before a figure, or else just after it, in the smallest element that holds any. A drawing's numbers
 * are placed by their coordinates, and have no such neighbour.
 * @param {Text} figure
 */
function labelOfFigure(figure) {
  let around = flatParentElement(figure);
  if (around?.namespaceURI === "http://www.w3.org/2000/svg") return null;
  for (let levels = 0; around && levels < MAX_PASSAGE_LEVELS; levels++, around = flatParentElement(around)) {
    /** @type {Node | null} */
    let label = null;
    let [isPast, budget] = [false, MAX_LABEL_SEARCH_NODES];
    walk(around, (node, tag) => {
      isPast ||= node === figure;
      if (budget-- === 0 || (isPast && label)) return STOP;
      if (tag) return UNRENDERED.has(tag) || tag === "button" || tag === "select" ? SKIP : undefined;
      const parent = flatParentElement(node);
      if (/\p{L}{2}/u.test(dataOf(node)) && !isFigure(dataOf(node)) && parent && hasPaintedText(parent)) label = node;
      return undefined;
    });
    if (!isPast) return null;
    if (label) return dataOf(label).trim().length <= MAX_FIGURE_LABEL ? label : null;
  }
  return null;
}

/**
 * Whether a control has words beside it in its line, or lies in a table or in code.
 * @param {Element} control
 */
export function isInLine(control) {
  if (matches(control, ":is(td,th,pre) *") || closestWithRole(control, "row")) return true;
  const hasWords = (/** @type {Node | null} */ node) => node !== null && /[\p{L}\p{N}]/u.test(dataOf(node));
  /** @type {Element | null} */
  let inline = control;
  for (let levels = 0; inline && levels < 4 && styleOf(inline).display.startsWith("inline"); levels++) {
    if (hasWords(previousSiblingOf(inline)) || hasWords(inline.nextSibling)) return true;
    inline = flatParentElement(inline);
  }
  return false;
}
