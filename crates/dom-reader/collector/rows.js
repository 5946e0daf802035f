// Finds the row, card or dialog that says which record a control belongs to.

import { UNRENDERED } from "./facts.js";
import {
  SKIP,
  STOP,
  attributeOf,
  dataOf,
  documentOf,
  elementAfter,
  elementAround,
  elementBefore,
  holds,
} from "./tree.js";
import { isVisible, tagOf, textOf, walk } from "./tree.js";

/** How far up a row is looked for. */
const ROW_LEVELS = 14;
/** The most nodes in a card. Anything larger is layout. */
const CARD_NODES = 300;
const ROW_KINDS = new Set(["tr", "li", "row", "listitem", "treeitem"]);
const DIALOG_KINDS = new Set(["dialog", "alertdialog"]);
const CELL_KINDS = new Set(["td", "th", "cell", "gridcell"]);
const NO_RECORD_TEXT = new Set(["button", "select", "textarea"]);
const CARD_CLASS = /(^|[-_\s])(card|tile|record|entry|item)(\s|$)/i;

/**
 * A row stays the row while it holds the control, even when its siblings go.
 * @type {WeakMap<Element, Element>}
 */
const rowOfControl = new WeakMap();

/** @param {Element} control */
export function knownRow(control) {
  return rowOfControl.get(control) ?? null;
}

/**
 * @param {Element} control
 * @param {Element | null} dialog The dialog around it, however far up.
 */
export function rowOf(control, dialog) {
  const known = rowOfControl.get(control);
  if (known && holds(known, control)) return known;
  const row = findRow(control) ?? dialog;
  if (row && row !== control) rowOfControl.set(control, row);
  return row === control ? null : row;
}

/** @param {Element} control */
function findRow(control) {
  let card = null;
  let around = elementAround(control);
  for (let level = 0; around && level < ROW_LEVELS; level++, around = elementAround(around)) {
    const kind = attributeOf(around, "role") ?? tagOf(around);
    if (around === documentOf(around).body || DIALOG_KINDS.has(kind)) break;
    if (CELL_KINDS.has(kind)) continue;
    if (ROW_KINDS.has(kind) || repeats(around, control)) {
      if (hasRecordText(around, control)) return around;
    } else if (looksLikeCard(around, kind) && isSmall(around) && hasRecordText(around, control)) {
      card = around;
    }
  }
  return card;
}

/**
 * @param {Element} element
 * @param {string} kind
 */
function looksLikeCard(element, kind) {
  if (kind === "article" || CARD_CLASS.test(attributeOf(element, "class") ?? "")) return true;
  return attributeOf(element, "data-id") !== null || attributeOf(element, "data-key") !== null;
}

/** @param {Element} element */
function isSmall(element) {
  let budget = CARD_NODES;
  return !walk(element, () => (budget-- === 0 ? STOP : undefined));
}

/**
 * Whether a like sibling of `element` holds a twin of the control.
 * @param {Element} element
 * @param {Element} control
 */
function repeats(element, control) {
  const tag = tagOf(element);
  const controlTag = tagOf(control);
  let mark = "";
  for (const step of [elementBefore, elementAfter]) {
    // A divider or a detail row may stand between two records.
    const next = step(element);
    const sibling = next && tagOf(next) !== tag ? step(next) : next;
    if (!sibling || tagOf(sibling) !== tag) continue;
    mark ||= markOf(control);
    // Views and pop-ups that take turns are no records.
    const isHidden = !isVisible(sibling, { visibilityProperty: true });
    if (isHidden && (!mark.trim() || /absolute|fixed/.test(getComputedStyle(element).position))) continue;
    let budget = CARD_NODES / 2;
    let found = false;
    walk(sibling, (node, inner) => {
      found = inner === controlTag && markOf(/** @type {Element} */ (node)) === mark;
      return found || budget-- === 0 ? STOP : undefined;
    });
    if (found) return true;
  }
  return false;
}

/** @param {Element} element */
function markOf(element) {
  const text = textOf(element).trim().slice(0, 100);
  return [attributeOf(element, "type"), attributeOf(element, "aria-label"), text || attributeOf(element, "class")].join(
    " ",
  );
}

/**
 * Whether an element has text that is neither the control's nor a button's.
 * @param {Element} element
 * @param {Element} control
 */
function hasRecordText(element, control) {
  let budget = CARD_NODES;
  let found = false;
  walk(element, (node, tag) => {
    if (node === control || NO_RECORD_TEXT.has(tag) || UNRENDERED.has(tag)) return SKIP;
    if (tag && attributeOf(/** @type {Element} */ (node), "role") === "button") return SKIP;
    found = !tag && /[\p{L}\p{N}]/u.test(dataOf(node));
    return found || budget-- === 0 ? STOP : undefined;
  });
  return found;
}
