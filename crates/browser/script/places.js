// Where elements lie in relation to some words: in their record or section, under their header, or where two meet.

import { calls } from "../../dom-reader/collector/calls.js";
import { surveyed } from "../../dom-reader/collector/controls.js";
import { isRootOrBody } from "../../dom-reader/collector/geometry.js";
import { HEADINGS, isUnderHeading } from "../../dom-reader/collector/headings.js";
import { sectionUnder } from "../../dom-reader/collector/changed-parts.js";
import { findElement, keyOf } from "../../dom-reader/collector/keys.js";
import { isSmall, partsOfRow, rowOf } from "../../dom-reader/collector/rows.js";
import { isTableRow, tableAround } from "../../dom-reader/collector/table-headers.js";
import {
  attributeOf,
  boxOf,
  flatContains,
  flatParentElement,
  isVisible,
  roleOrTagOf,
  tagOf,
  textOf,
} from "../../dom-reader/collector/tree.js";

const RECORD_KINDS = new Set(["tr", "row", "li", "listitem", "treeitem", "article"]);
const PART_KINDS = new Set(["section", "region", "fieldset", "group", "form", "dialog", "alertdialog", "details"]);
/** How far above some words the row that they are in is looked for. */
const MAX_LEVELS_TO_CELLS = 8;

/** @param {number[]} keys Those of other realms are passed over. */
function elementsOfKeys(keys) {
  return keys.flatMap((key) => findElement(key) ?? []);
}

/** Those of some elements that lie in the smallest record or section around the elements `words`. */
calls.keysWithin = (keys, words) => {
  const candidates = elementsOfKeys(keys);
  const groups = elementsOfKeys(words).map((anchor) => candidatesAround(anchor, candidates));
  const found = groups.filter(({ length }) => length);
  const holdsAnother = (/** @type {Element[]} */ group) =>
    found.some((other) => other.length < group.length && group.includes(other[0]));
  return found.flatMap((group) => (holdsAnother(group) ? [] : group.map(keyOf)));
};

/**
 * @param {Element} anchor
 * @param {Element[]} candidates
 */
function candidatesAround(anchor, candidates) {
  const inside = (/** @type {Element[]} */ parts) =>
    candidates.filter((candidate) => parts.some((part) => flatContains(part, candidate)));
  const heading = anchor.closest(HEADINGS);
  const under = heading ? inside([heading, ...sectionUnder(heading)]) : [];
  if (under.length) return under;
  const isTitle = anchor.closest(`${HEADINGS},legend,caption,summary`) !== null;
  /** @type {Element | null} */
  let part = anchor;
  for (; part && !isRootOrBody(part); part = flatParentElement(part)) {
    const [kind, held] = [roleOrTagOf(part), inside(partsOfRow(part))];
    const isBounded = RECORD_KINDS.has(kind) || PART_KINDS.has(kind);
    if (held.length) {
      const title = heading && !hasPeerIn(part, heading) ? heading : null;
      // What lies in another record is not in these words', unless they are the title over both.
      const isOwn = (/** @type {Element} */ candidate) => {
        const row = rowOf(candidate, null);
        if (row) return partsOfRow(row).some((it) => flatContains(it, anchor));
        return title ? isUnderHeading(title, candidate) : !heading;
      };
      return isBounded || isSmall(part) ? held.filter((it) => (isTitle && isBounded) || isOwn(it)) : [];
    }
    if (isBounded || (textOf(part).trim() !== textOf(anchor).trim() && inside(likeSiblingsOf(part)).length)) break;
  }
  return [];
}

/**
 * Whether another heading of the same or a higher rank shows in an element.
 * @param {Element} part
 * @param {Element} heading
 */
function hasPeerIn(part, heading) {
  const others = [...Element.prototype.querySelectorAll.call(part, HEADINGS)].filter((other) => other !== heading);
  return others.some((other) => tagOf(other) <= tagOf(heading) && isVisible(other));
}

/** @param {Element} element */
function likeSiblingsOf(element) {
  const buildOf = (/** @type {Element} */ it) =>
    [it, it.firstElementChild]
      .map((part) => part && `${tagOf(part)} ${attributeOf(part, "class")?.split(" ")[0]}`)
      .join();
  const build = buildOf(element);
  return [...(element.parentElement?.children ?? [])].filter((other) => other !== element && buildOf(other) === build);
}

/**
 * Whether an element lies under a header: in the same table or in none, and with its middle within the header's cell.
 * @param {Element} element
 * @param {Element} header Any element that has all the header's words.
 */
function isUnderHeader(element, header) {
  let cell = header;
  for (let outer = flatParentElement(cell); outer && !isTableRow(outer); outer = flatParentElement(outer)) {
    if (textOf(outer).trim() !== textOf(header).trim() || isRootOrBody(outer)) break;
    cell = outer;
  }
  const [above, box] = [boxOf(cell), boxOf(element)];
  const middle = box.x + box.width / 2;
  const table = tableAround(cell);
  const isInOtherTable = table !== null && table.querySelector("td,[aria-colindex]") && !flatContains(table, element);
  const isInColumn = above.left <= middle && middle < above.right && box.width < 2 * above.width;
  // A header that sticks may lie below the rows that have scrolled past it.
  const follows = cell.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  return isInColumn && !isInOtherTable && follows !== 0 && !flatContains(cell, element);
}

calls.keysUnder = (keys, headerKeys) => {
  const headers = elementsOfKeys(headerKeys);
  return elementsOfKeys(keys)
    .filter((element) => headers.some((header) => isUnderHeader(element, header)))
    .map(keyOf);
};

/** The cells in the rows of some elements, under some headers. A cell gives way to the one control in it. */
calls.cellsAt = (keys, headerKeys) => {
  const headers = elementsOfKeys(headerKeys);
  const cells = elementsOfKeys(keys).flatMap((anchor) => headers.flatMap((header) => cellAt(anchor, header) ?? []));
  return [...new Set(cells)].map((cell) => {
    const controls = [...cell.querySelectorAll("*")].filter((inner) => surveyed.controls.has(inner));
    const innermost = controls.filter((outer) => !controls.some((inner) => inner !== outer && outer.contains(inner)));
    return keyOf(innermost.length === 1 ? innermost[0] : cell);
  });
};

/**
 * @param {Element} anchor
 * @param {Element} header
 */
function cellAt(anchor, header) {
  const line = boxOf(anchor);
  const isOnLine = (/** @type {Element} */ cell) => boxOf(cell).top < line.bottom && boxOf(cell).bottom >= line.top + 1;
  /** @type {Element | null} */
  let row = anchor;
  for (let levels = 0; row && !isRootOrBody(row) && levels < MAX_LEVELS_TO_CELLS; levels++) {
    const children = partsOfRow(row).flatMap((part) => [...part.children]);
    const isCell = (/** @type {Element} */ child) => isOnLine(child) && isUnderHeader(child, header);
    const cells = children.length > 1 ? children.filter(isCell) : [];
    // The parts of a cell lie under its header too, and the cell is then the one to give.
    const isInCell = isUnderHeader(row, header);
    if (cells.length && !isInCell) return cells.length === 1 ? cells[0] : null;
    if (isTableRow(row)) break;
    row = flatParentElement(row);
  }
  return null;
}
