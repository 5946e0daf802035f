// Chooses the nodes that a capture holds: whole subtrees, and what tells one control from the others.

import { captionOf } from "./captions.js";
import { CHECK_PAINTED, surveyed } from "./controls.js";
import { UNRENDERED, hasContent, isRendered } from "./facts.js";
import { labelledBy, labelsOf } from "./labels.js";
import { partsOfRow, rowOf } from "./rows.js";
import { SKIP, STOP, isVisible, renderedParent, walk } from "./tree.js";

/** @typedef {{ row: Element | null, heading: Element | null, caption?: Node | null, selector?: string }} Surroundings */

/** How many nodes are sent of what names a control, and of its row. */
export const MAX_NAME_NODES = 200;
const MAX_ROW_NODES = 120;
export const SHAPES = new Set("path circle rect line polygon polyline ellipse".split(" "));

export class KeptNodes {
  constructor() {
    /** @type {Set<Node>} */
    this.kept = new Set([document]);
    /** @type {Set<Node>} */
    this.subtrees = new Set();
    /** @type {Set<Node>} Nodes that make up a name. */
    this.naming = new Set();
    /** @type {Set<Node>} */
    this.keptRows = new Set();
    /** @type {Map<Element, Surroundings>} */
    this.subjects = new Map();
    /** Whether it describes controls, and holds no text to be read. */
    this.describes = false;
    /** @type {Map<Element, boolean>} */
    this.paintedCache = new Map();
  }

  /**
   * Whether an element is rendered, visible and not transparent, as nearly all are.
   * @param {Element} element
   * @param {string} tag
   */
  isPainted(element, tag) {
    let painted = this.paintedCache.get(element);
    if (painted === undefined) {
      painted = !UNRENDERED.has(tag) && isVisible(element, CHECK_PAINTED);
      if (!this.subtrees.size) this.paintedCache.set(element, painted);
    }
    return painted;
  }

  /**
   * Keeps a node with its ancestors.
   * @param {Node} node
   */
  keep(node) {
    /** @type {Node | null} */
    let next = node;
    for (; next && !this.kept.has(next); next = renderedParent(next)) this.kept.add(next);
  }

  /**
   * Keeps all that is rendered inside a node.
   * @param {Node} node
   */
  keepSubtree(node) {
    this.keep(node);
    this.subtrees.add(node);
  }

  /**
   * Keeps `root` and up to `budget` of the rendered nodes inside it.
   * @param {Node} root
   * @param {number} budget
   * @param {boolean} naming Whether they make up a name.
   */
  keepFirstNodes(root, budget, naming) {
    this.keep(root);
    // A hidden label names its control with all that it holds.
    const hidden =
      naming && !this.isPainted(/** @type {Element} */ (root), "") && !isRendered(/** @type {Element} */ (root), "");
    walk(root, (node, tag) => {
      if (UNRENDERED.has(tag) || (SHAPES.has(tag) && node !== root)) return SKIP;
      const element = /** @type {Element} */ (node);
      if (
        tag &&
        node !== root &&
        !hidden &&
        !this.isPainted(element, tag) &&
        !isRendered(element, tag) &&
        tag !== "title" &&
        tag !== "use"
      )
        return SKIP;
      this.kept.add(node);
      if (naming && tag) this.naming.add(node);
      if (budget-- === 0) return STOP;
      return tag && !hasContent(element, tag) ? SKIP : undefined;
    });
  }

  /**
   * Adds an element to the capture's subjects, with its labels, its row and its heading.
   * @param {Element} element
   * @param {string} [selector]
   */
  describe(element, selector) {
    if (this.subjects.has(element)) return;
    this.describes = true;
    const control = surveyed.controls.get(element);
    const row = rowOf(element, control?.dialog ?? null);
    const heading = control?.heading ?? null;
    const caption = captionOf(element);
    this.subjects.set(element, { row, heading, caption, selector });
    if (caption) this.keepFirstNodes(caption, MAX_NAME_NODES, false);
    for (const part of partsOfRow(element)) this.keepFirstNodes(part, control?.scrolls ? 40 : MAX_NAME_NODES, true);
    for (const label of [...labelsOf(element), ...labelledBy(element)])
      this.keepFirstNodes(label, MAX_NAME_NODES, true);
    for (const container of [row, heading]) {
      if (!container || this.keptRows.has(container)) continue;
      this.keptRows.add(container);
      for (const part of partsOfRow(container)) this.keepFirstNodes(part, MAX_ROW_NODES, false);
    }
  }
}
