// Finds the row, card or dialog that says which record a control belongs to.

import { CHECK_PAINTED } from "./controls.js";
import { UNRENDERED } from "./facts.js";
import { labelsOf } from "./labels.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  documentOf,
  flatContains,
  flatParentElement,
  isVisible,
  matches,
  nextElementOf,
  previousElementOf,
  roleOf,
  roleOrTagOf,
  styleOf,
  tagOf,
  textOf,
  walk,
  withAutoClear,
} from "./tree.js";

export const CELL_KINDS = new Set(["td", "th", "cell", "gridcell"]);
/** How far up a row is looked for. */
const MAX_ROW_LEVELS = 14;
/** The most nodes in a card. Anything larger is layout. */
const MAX_CARD_NODES = 300;
/** The most controls in a card that has no like beside it. One with more is a panel, such as a step of a wizard. */
const MAX_CARD_CONTROLS = 24;
const MAX_ROW_PARTS = 8;
/** Past this many rows with one number in a grid, the numbers say nothing. */
const MAX_ROW_CANDIDATES = 50;
const MAX_DIGESTED_LENGTH = 4000;
const FNV_PRIME = 0x01000193;
const GRID_KINDS = new Set(["grid", "treegrid", "table"]);
const TABLE_ROW_KINDS = new Set(["tr", "row"]);
const ROW_KINDS = new Set(["tr", "li", "row", "listitem", "treeitem"]);
const DIALOG_KINDS = new Set(["dialog", "alertdialog"]);
const NO_RECORD_TEXT = new Set(["button", "select", "textarea"]);
const CARD_CLASS = /(^|[-_\s])(card|tile|record|entry|item)(\s|$)/i;

/**
 * A row stays the row while it holds the control, even when its siblings go.
 * @type {WeakMap<Element, Element>}
 */
const rowOfControl = new WeakMap();

/**
 * What has been found out about the siblings of rows.
 * @type {Map<Element, { isHidden: boolean, inside: Map<string, Element[]>, signatures: Map<string, Set<string>> }>}
 */
const siblingCache = new Map();
/** @type {Map<Element, { kind: string, isOutermost: boolean, isCard: boolean }>} */
const ancestorCache = new Map();
/** @type {Map<Element, Map<string | null, Element[]>>} The rows of each grid, by their number. */
const numberedRowsCache = new Map();
/** @type {Map<Element, number | undefined>} */
const digestCache = new Map();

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
  if (known && flatContains(known, control)) return known;
  const row = findRow(control) ?? dialog;
  if (row && row !== control) rowOfControl.set(control, row);
  return row === control ? null : row;
}

/**
 * The elements that make up a row: several where a grid draws its pinned columns apart. They must be those that
 * `split_rows.rs` joins, or a control's context would depend on what else a capture holds.
 * @param {Element} row
 * @returns {Element[]}
 */
export function partsOfRow(row) {
  const number = attributeOf(row, "aria-rowindex");
  const grid = number === null ? null : gridOfRow(row);
  if (!grid) return [row];
  let numbered = numberedRowsCache.get(grid);
  if (!numbered) {
    const all = [...Element.prototype.querySelectorAll.call(grid, "[aria-rowindex]")];
    numbered = Map.groupBy(all, (element) => attributeOf(element, "aria-rowindex"));
    withAutoClear(numberedRowsCache).set(grid, numbered);
  }
  const candidates = numbered.get(number) ?? [];
  if (candidates.length < 2 || candidates.length > MAX_ROW_CANDIDATES) return [row];
  const isPart = (/** @type {Element} */ part) =>
    hasNumberedCells(row) ? hasNumberedCells(part) : Math.abs(boxOf(part).y - boxOf(row).y) < 2;
  const parts = candidates.filter((part) => gridOfRow(part) === grid && isVisible(part, CHECK_PAINTED) && isPart(part));
  return parts.length <= MAX_ROW_PARTS && parts.includes(row) ? parts : [row];
}

/** @param {Element} row */
export function textOfRow(row) {
  return partsOfRow(row).map(textOf).join(" ");
}

/**
 * A hash of all the text in a table's row or a list's item. What the pointer only shows or hides does not change it.
 * @param {Element} row
 */
export function digestOfRow(row) {
  if (!digestCache.has(row)) {
    const text = ROW_KINDS.has(roleOrTagOf(row)) ? textOfRow(row) : "";
    let hash = 0;
    const isHashed = text.length > 0 && text.length <= MAX_DIGESTED_LENGTH;
    if (isHashed) for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
    withAutoClear(digestCache).set(row, isHashed ? hash >>> 0 : undefined);
  }
  return digestCache.get(row);
}

/** @param {Element} row */
function hasNumberedCells(row) {
  return matches(row, ":has(> [aria-colindex])");
}

/**
 * The outermost table around a row, unless the row lies in another row.
 * @param {Element} row
 */
function gridOfRow(row) {
  if (!TABLE_ROW_KINDS.has(roleOrTagOf(row))) return null;
  let grid = null;
  for (let around = flatParentElement(row); around; around = flatParentElement(around)) {
    const kind = roleOrTagOf(around);
    if (TABLE_ROW_KINDS.has(kind)) return null;
    if (GRID_KINDS.has(kind)) grid = around;
  }
  return grid;
}

/** @param {Element} control */
function findRow(control) {
  // A table's header is no record.
  if (roleOf(control) === "columnheader" || matches(control, "thead th")) return null;
  let card = null;
  let ancestor = flatParentElement(control);
  for (let level = 0; ancestor && level < MAX_ROW_LEVELS; level++, ancestor = flatParentElement(ancestor)) {
    const { kind, isOutermost, isCard } = ancestorInfoOf(ancestor);
    if (isOutermost) break;
    if (CELL_KINDS.has(kind)) continue;
    if (ROW_KINDS.has(kind) || repeats(ancestor, control)) {
      if (partsOfRow(ancestor).some((part) => hasRecordText(part, control))) return ancestor;
    } else if (isCard && hasRecordText(ancestor, control)) {
      card = ancestor;
    }
  }
  return card;
}

/** @param {Element} ancestor */
function ancestorInfoOf(ancestor) {
  let seen = ancestorCache.get(ancestor);
  if (seen) return seen;
  const kind = roleOrTagOf(ancestor);
  const isOutermost = ancestor === documentOf(ancestor).body || DIALOG_KINDS.has(kind);
  const isCard = looksLikeCard(ancestor, kind) && isSmall(ancestor) && !isPanel(ancestor);
  seen = { kind, isOutermost, isCard };
  withAutoClear(ancestorCache).set(ancestor, seen);
  return seen;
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
export function isSmall(element) {
  let budget = MAX_CARD_NODES;
  return !walk(element, () => (budget-- === 0 ? STOP : undefined));
}

/** @param {Element} card */
function isPanel(card) {
  const isControl = (/** @type {Element} */ inner) =>
    matches(inner, "a[href],button,input,select,textarea") || ["button", "tab"].includes(roleOf(inner));
  return [...Element.prototype.querySelectorAll.call(card, "*")].filter(isControl).length > MAX_CARD_CONTROLS;
}

/**
 * Whether a like sibling of `element` holds a twin of the control.
 * @param {Element} element
 * @param {Element} control
 */
function repeats(element, control) {
  const tag = tagOf(element);
  const controlTag = tagOf(control);
  let signature = "";
  for (const step of [previousElementOf, nextElementOf]) {
    // A divider or a detail row may stand between two records.
    const next = step(element);
    const sibling = next && tagOf(next) !== tag ? step(next) : next;
    if (!sibling || tagOf(sibling) !== tag) continue;
    const { isHidden, inside, signatures } = siblingInfoOf(sibling);
    const alike = inside.get(controlTag);
    if (!alike) continue;
    signature ||= signatureOf(control);
    // A hidden sibling may be another view or pop-up, and not another record.
    if (isHidden && (!signature.trim() || /absolute|fixed/.test(styleOf(element).position))) continue;
    if (!signatures.has(controlTag)) signatures.set(controlTag, new Set(alike.map(signatureOf)));
    // A large element beside an unlike one is layout, as an application beside its pop-ups is.
    if (signatures.get(controlTag)?.has(signature) && (areMarkedAlike(element, sibling) || isSmall(element)))
      return true;
  }
  return false;
}

/**
 * Whether two elements are marked alike: by a class that they share, or by having none, or by ids that differ only in
 * their numbers.
 * @param {Element} one
 * @param {Element} other
 */
function areMarkedAlike(one, other) {
  const [own, others] = [one, other].map((element) =>
    (attributeOf(element, "class") ?? "").split(/\s+/).filter(Boolean),
  );
  if (own.length && others.length) return own.some((name) => others.includes(name));
  const [ownId, otherId] = [one, other].map((element) => attributeOf(element, "id")?.replace(/\d+/g, ""));
  return ownId === otherId || (!own.length && !others.length);
}

/** @param {Element} sibling */
function siblingInfoOf(sibling) {
  let seen = siblingCache.get(sibling);
  if (seen) return seen;
  /** @type {Map<string, Element[]>} The first elements in it, by tag. */
  const inside = new Map();
  let budget = MAX_CARD_NODES / 2;
  walk(sibling, (node, tag) => {
    if (tag && !inside.get(tag)?.push(/** @type {Element} */ (node))) inside.set(tag, [/** @type {Element} */ (node)]);
    return budget-- === 0 ? STOP : undefined;
  });
  seen = { isHidden: !isVisible(sibling, { visibilityProperty: true }), inside, signatures: new Map() };
  withAutoClear(siblingCache).set(sibling, seen);
  return seen;
}

/** @param {Element} element */
function signatureOf(element) {
  const shown = textOf(element).trim().slice(0, 100);
  // Cells that show figures are twins, whatever those are.
  const text = /^[^\p{L}]*\p{N}[^\p{L}]*$/u.test(shown) && !matches(element, "a,button") ? "0" : shown;
  const type = attributeOf(element, "type") ?? "";
  // A label beside a field tells it from its neighbours. One that holds it may be the whole of a record.
  const beside = labelsOf(element)[0];
  const label =
    attributeOf(element, "aria-label") ?? (beside && !beside.contains(element) ? textOf(beside).trim() : "");
  return `${type} ${label} ${text || (attributeOf(element, "class") ?? "")}`;
}

/**
 * Whether an element has text that is neither the control's nor a button's.
 * @param {Element} element
 * @param {Element} control
 */
function hasRecordText(element, control) {
  let budget = MAX_CARD_NODES;
  let found = false;
  walk(element, (node, tag) => {
    if (node === control || NO_RECORD_TEXT.has(tag) || UNRENDERED.has(tag)) return SKIP;
    if (tag && roleOf(/** @type {Element} */ (node)) === "button") return SKIP;
    found = !tag && /[\p{L}\p{N}]/u.test(dataOf(node));
    return found || budget-- === 0 ? STOP : undefined;
  });
  return found;
}
