// Adds to a capture how the rows of editors and virtual lists stand on the screen. `rows.rs` puts them in that order.

import { Appearance } from "./appearance.js";
import { guttersOf, holdsCode, linesOfProxyInput } from "./code-lines.js";
import { isProxyInput } from "./editors.js";
import { Fact } from "./facts.js";
import { countStrip, hasPlacingStyle, measureStrip, unwrapRows } from "./strips.js";
import { parentOf, roleOf } from "./tree.js";

/** @typedef {import("./strips.js").DrawnRow} DrawnRow */

/**
 * @typedef {object} RowWriter The part of a capture that rows are written to.
 * @property {(node: Node) => boolean} isRead Whether a node is written as a part of the text.
 * @property {(node: Node, bits: number) => void} addAppearance
 * @property {(node: Node, extras: object) => void} addExtras
 */

/** The most containers of each kind that one capture measures. */
const MAX_STRIPS = 1000;

export class DrawnRows {
  constructor() {
    /** @type {Set<Element>} Editing hosts, and what is marked up as an editor or as code. */
    this.editors = new Set();
    /** @type {Set<Element>} Elements that may take the input for an editor. */
    this.inputs = new Set();
    /** @type {Set<Element>} Elements that a script has placed or sized, and their parents. */
    this.placed = new Set();
    /** @type {Set<Element>} Containers whose rows have numbers. */
    this.numbered = new Set();
  }

  /**
   * Notes an element of the text, if there is a sign that a script draws rows in it or beside it.
   * @param {Element} element
   * @param {string} tag
   * @param {string[]} names The names of the element's attributes.
   * @param {number} facts
   */
  note(element, tag, names, facts) {
    const add = (/** @type {Set<Element>} */ set, /** @type {Node | null} */ node) => {
      if (node?.nodeType === Node.ELEMENT_NODE && set.size < MAX_STRIPS) set.add(/** @type {Element} */ (node));
    };
    // A section of a date is editable too, and often monospaced.
    if (tag === "textarea" || (facts & Fact.EDITABLE && roleOf(element) !== "spinbutton"))
      add(isProxyInput(element) ? this.inputs : this.editors, element);
    for (const name of names) {
      if (name === "role" && /^(code|textbox)$/.test(roleOf(element))) add(this.editors, element);
      else if (name === "aria-rowcount") add(this.numbered, element);
      else if (name === "aria-setsize") add(this.numbered, parentOf(element));
      else if (name === "style" && hasPlacingStyle(element)) {
        add(this.placed, parentOf(element));
        add(this.placed, element);
      }
    }
  }

  /** @param {RowWriter} capture */
  write(capture) {
    /** @type {Map<Element, boolean>} Each container, and whether it is an editor's. */
    const strips = new Map([...this.placed].map((element) => [unwrapRows(element), false]));
    const proxied = new Map([...this.inputs].map((input) => [input, linesOfProxyInput(input)]));
    for (const editor of this.editors) {
      // An editor with a proxy input has its lines further in, beside a gutter and overlays.
      const wrapsLines = [...this.inputs].some((input) => Node.prototype.contains.call(editor, input));
      if (!wrapsLines) strips.set(editor, true);
    }
    for (const [input, lines] of proxied) {
      if (!lines) continue;
      strips.set(lines, true);
      capture.addAppearance(input, Appearance.PROXY_INPUT);
    }
    /** @type {Set<Element>} */
    const measuredRows = new Set();
    for (const [container, isEditor] of strips) {
      if (!capture.isRead(container)) continue;
      const rows = measureStrip(container, isEditor);
      const isCode = writeCodeLines(capture, container, rows, isEditor);
      writeRows(capture, rows, isCode || isEditor ? "lines" : "rows");
      if (rows.some(({ before, after }) => before || after)) for (const { element } of rows) measuredRows.add(element);
    }
    for (const container of this.numbered) {
      const rows = capture.isRead(container) ? countStrip(container) : [];
      if (!rows.some(({ element }) => measuredRows.has(element))) writeRows(capture, rows, "rows");
    }
  }
}

/**
 * Marks a container that holds code, with its blank lines and its gutters.
 * @param {RowWriter} capture
 * @param {Element} container
 * @param {DrawnRow[]} rows
 * @param {boolean} isEditor
 * @returns {boolean} Whether it holds code.
 */
function writeCodeLines(capture, container, rows, isEditor) {
  const isPlacedText = rows[0]?.rank !== undefined && !rows.some(({ element }) => roleOf(element));
  const isCode = (isEditor || isPlacedText) && holdsCode(container);
  if (!isCode) return false;
  capture.addAppearance(container, Appearance.CODE);
  for (const { element, isBlank } of rows) if (isBlank) capture.addAppearance(element, Appearance.BLANK_LINE);
  for (const gutter of guttersOf(container)) capture.addAppearance(gutter, Appearance.GUTTER);
  return true;
}

/**
 * @param {RowWriter} capture
 * @param {DrawnRow[]} rows
 * @param {"lines" | "rows"} unit
 */
function writeRows(capture, rows, unit) {
  for (const { element, rank, before, after } of rows) {
    if (rank !== undefined) capture.addExtras(element, { rank });
    if (before || after) capture.addExtras(element, { undrawn: { before, after, unit } });
  }
}
