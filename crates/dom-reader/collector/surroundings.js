// Keeps a node with enough around it for Rust to find its record, its label and its table's header. It errs towards
// more.

import { partsOfRow } from "./rows.js";
import { headerRowOf, isTableRow, tableAround } from "./table-headers.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  dataOf,
  flatParentElement,
  isVisible,
  matches,
  nextElementOf,
  previousElementOf,
  styleOf,
  typeOf,
  walk,
} from "./tree.js";

/** A character weighs as much as this share of a node. */
const NODES_PER_CHARACTER = 0.1;
/** How far above a large list of boxes its header is looked for, and above a node its row. */
const MAX_HEADER_LEVELS = 3;
const MAX_LEVELS_TO_ROW = 10;

export class Surroundings {
  /**
   * @param {import("./capture.js").Capture} capture
   * @param {number} maxWeight How much is kept around one node.
   */
  constructor(capture, maxWeight) {
    this.capture = capture;
    this.maxWeight = maxWeight;
    /** @type {Map<Node, number>} */
    this.weights = new Map();
    /** @type {Set<Element>} The large elements whose headers have been kept. */
    this.lists = new Set();
    /** How much has been kept. */
    this.weight = 0;
  }

  /** @param {Node} node */
  keepAround(node) {
    let [part, outer] = [node, flatParentElement(node)];
    while (outer && this.weightOf(outer) <= this.maxWeight) [part, outer] = [outer, flatParentElement(outer)];
    this.capture.keep(node);
    // An editor says whether its lines are code, and which numbers are only its gutter's.
    if (outer && matches(outer, "[contenteditable]")) this.capture.prose.add(outer);
    if (this.capture.subtrees.has(part)) return;
    let row = flatParentElement(node);
    for (let levels = 0; row && !isTableRow(row); levels++)
      row = levels < MAX_LEVELS_TO_ROW ? flatParentElement(row) : null;
    for (const whole of row ? partsOfRow(row) : []) this.keepIfLight(whole, 4 * this.maxWeight);
    this.keepIfLight(part);
    if (typeOf(part) !== ELEMENT) return;
    for (const side of [previousElementOf, nextElementOf]) this.keepIfLight(side(/** @type {Element} */ (part)));
    this.keepHeaderOf(outer);
  }

  /**
   * Keeps the rendered start of an element, until `maxWeight` has been kept in all.
   * @param {Element} element
   * @param {number} maxWeight
   * @returns {boolean} Whether that is all of it.
   */
  keepStartOf(element, maxWeight) {
    const waiting = /** @type {Node[]} */ ([element]);
    this.keepHeaderOf(flatParentElement(element));
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      if (this.weight > maxWeight) return false;
      if (this.weightOf(node) <= this.maxWeight || typeOf(node) !== ELEMENT) this.keepIfLight(node, Infinity);
      else {
        this.capture.prose.add(node);
        waiting.push(...[...node.childNodes].slice(0, maxWeight).reverse());
      }
    }
    return true;
  }

  /** @param {Element | null} list */
  keepHeaderOf(list) {
    if (!list || this.lists.has(list)) return;
    this.lists.add(list);
    const table = tableAround(list);
    const header = table && headerRowOf(table);
    for (const part of header ? partsOfRow(header) : []) this.keepIfLight(part, 4 * this.maxWeight);
    if (table) return;
    this.keepIfLight(list.firstElementChild);
    for (let levels = 0; list && levels < MAX_HEADER_LEVELS; levels++, list = flatParentElement(list)) {
      this.keepIfLight(previousElementOf(list));
    }
  }

  /**
   * @param {Node | null} node
   * @param {number} [maxWeight]
   */
  keepIfLight(node, maxWeight = this.maxWeight) {
    if (!node || this.capture.subtrees.has(node)) return;
    const weight = maxWeight > this.maxWeight ? weigh(node, maxWeight) : this.weightOf(node);
    if (weight > maxWeight) return;
    this.capture.keepSubtree(node);
    this.weight += weight;
  }

  /** @param {Node} node */
  weightOf(node) {
    let weight = this.weights.get(node);
    if (weight === undefined) this.weights.set(node, (weight = weigh(node, this.maxWeight)));
    return weight;
  }
}

/**
 * How many nodes are rendered in one, with their text. It counts no further than just past `enough`.
 * @param {Node} root
 * @param {number} enough
 */
function weigh(root, enough) {
  let weight = 0;
  walk(root, (node, tag) => {
    const element = /** @type {Element} */ (node);
    weight += tag ? 1 : dataOf(node).trim().length * NODES_PER_CHARACTER;
    if (weight > enough) return STOP;
    const isHidden = tag !== "" && !isVisible(element) && styleOf(element).display !== "contents";
    return isHidden || tag === "svg" ? SKIP : undefined;
  });
  return weight;
}
