// The header that names a field which is alone in a cell, of a table or of boxes that line up.

import { SKIP, STOP, boxOf, flatParentElement, matches, previousElementOf, roleOrTagOf, textOf, walk } from "./tree.js";

const TABLE_KINDS = new Set(["table", "grid", "treegrid"]);
const MAX_CELL_LEVELS = 5;
const MAX_TABLE_LEVELS = 10;
const MAX_NODES_BEFORE_HEADER = 300;
const MIN_TABLE_COLUMNS = 3;
const FIELDS = "input:not([type=checkbox]),select,textarea,[contenteditable]";

/**
 * Its row's header if it is the row's only field, and otherwise its column's.
 * @param {Element} field
 */
export function headerOfCellAround(field) {
  let [cell, row] = [field, flatParentElement(field)];
  for (let levels = 0; row && levels < MAX_CELL_LEVELS && textOf(row).trim() === textOf(field).trim(); levels++) {
    if (isTableRow(row)) break;
    [cell, row] = [row, flatParentElement(row)];
  }
  if (!row || matches(row, "form") || row.childElementCount < MIN_TABLE_COLUMNS) return null;
  const own = [...row.children].find((other) => other !== cell && /^(th|rowheader)$/.test(roleOrTagOf(other)));
  const isOnly = own && row.querySelectorAll(FIELDS).length === 1;
  const header = isOnly ? own : cellAbove(cell, row);
  return header && /\p{L}/u.test(textOf(header)) ? header : null;
}

/**
 * @param {Element} cell
 * @param {Element} row
 */
function cellAbove(cell, row) {
  const table = tableAround(row);
  const declared = table && headerRowOf(table);
  const list = flatParentElement(row);
  const drawn = table || !list ? [] : [list.firstElementChild, previousElementOf(list)];
  const { x, y, width } = boxOf(cell);
  const isOver = (/** @type {Element} */ header) => {
    const box = boxOf(header);
    return Math.abs(box.x - x) <= 8 && Math.abs(box.width - width) <= 20 && box.bottom <= y + 1;
  };
  const isHeaderRow = (/** @type {Element | null} */ other) =>
    other?.childElementCount === row.childElementCount && !other.querySelector(FIELDS) && !/\p{N}/u.test(textOf(other));
  const isLine = boxOf(row).height < 2 * boxOf(cell).height + 20 && width < boxOf(row).width * 0.8;
  const headers = declared ?? (isLine ? drawn.find(isHeaderRow) : null);
  return [...(headers?.children ?? [])].find(isOver) ?? null;
}

/** @param {Element} element */
export function isTableRow(element) {
  return /^(tr|row)$/.test(roleOrTagOf(element));
}

/**
 * The table or grid that an element is, or lies in.
 * @param {Element | null} element
 */
export function tableAround(element) {
  for (let levels = 0; element && levels < MAX_TABLE_LEVELS; levels++, element = flatParentElement(element)) {
    if (TABLE_KINDS.has(roleOrTagOf(element))) return element;
  }
  return null;
}

/**
 * A table's first row, if it names the columns.
 * @param {Element} table
 */
export function headerRowOf(table) {
  let [budget, first] = [MAX_NODES_BEFORE_HEADER, /** @type {Element | null} */ (null)];
  walk(table, (node, tag) => {
    if (tag && isTableRow(/** @type {Element} */ (node))) first = /** @type {Element} */ (node);
    return first || budget-- === 0 ? STOP : tag === "caption" ? SKIP : undefined;
  });
  if (!first) return null;
  const kinds = [...first.querySelectorAll("th,td,[role]")].map(roleOrTagOf);
  const isHeader = kinds.includes("columnheader") || kinds.filter((kind) => kind === "th").length > 1;
  return isHeader || matches(first, "thead > *") ? first : null;
}
