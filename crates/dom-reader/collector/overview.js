// Chooses what a reply shows of a new page: an open dialog, then the main content with its controls in their places,
// then a few controls from around it. `overview.rs` lays that out.

import { Capture } from "./capture.js";
import { Tier, inListOrder, surveyed } from "./controls.js";
import { hasContent, isRendered } from "./facts.js";
import { sheetsToCopy } from "./foreign-sheets.js";
import { keyOf } from "./keys.js";
import { MAX_PREAMBLE_LENGTH, MainContent } from "./main-content.js";
import { isFormPart, minorControls } from "./minor-controls.js";
import { isInLine } from "./passages.js";
import { partsOfRow, rowOf } from "./rows.js";
import { anchorOf } from "./scopes.js";
import { Gather, survey } from "./survey.js";
import {
  SKIP,
  STOP,
  attributeOf,
  dataOf,
  elementsWithRole,
  flatContains,
  matches,
  renderedParent,
  roleOf,
  textOf,
  walk,
} from "./tree.js";

/** @typedef {import("./controls.js").Control} Control */

const MAX_DIALOG_LENGTH = 700;
/** What an entry's line takes beside its name and its address, in characters. */
const ENTRY_LENGTH = 16;
/** How much more than there is room for may be taken to end a table's row. */
const ROW_OVERRUN = { characters: 300, entries: 5 };
const MAX_OVERVIEW_NODES = 20_000;
/** How many controls of the main content may follow its text, and how many from around it are described. */
const MAX_FOLLOWING = 10;
const MAX_AROUND = 60;

class Overview {
  /**
   * @param {Control[]} controls
   * @param {number} entries How many entries a reply has room for.
   */
  constructor(controls, entries) {
    this.main = new MainContent();
    this.entries = entries;
    this.isSmall = controls.length <= entries;
    /** @type {Set<Element>} */
    this.minor = this.isSmall ? new Set() : minorControls(controls);
    /** @type {Map<Element, Element>} Each control that stands in the text, by the element that shows it. */
    this.placed = new Map();
    /** @type {Set<Element>} Controls that the text gives, as entries or as links. */
    this.given = new Set();
    /** @type {Set<string>} */
    this.links = new Set();
    /** @type {Set<Node>} */
    this.visited = new Set();
    /** @type {Capture[]} */
    this.parts = [];
    this.isPartial = false;
    this.skipsSite = false;
    this.lastAddress = "";
  }

  /**
   * Adds a part of the text: what is rendered in `root` from `first` on, until it has about `characters`.
   * @param {Node} root
   * @param {Node} first
   * @param {number} characters
   * @param {Node | null} [last] A node at which it ends anyway.
   * @returns {number} How many characters are left.
   */
  addPart(root, first, characters, last = null) {
    const capture = new Capture();
    this.parts.push(capture);
    const ancestors = new Set();
    for (let node = renderedParent(first); node; node = renderedParent(node)) ancestors.add(node);
    let [hasStarted, budget] = [false, MAX_OVERVIEW_NODES];
    /** @type {Element | null} The last table row that was begun. */
    let row = null;
    walk(root, (node, tag) => {
      hasStarted ||= node === first;
      if (!hasStarted) return ancestors.has(node) ? undefined : SKIP;
      if (node === last) return STOP;
      const element = /** @type {Element} */ (node);
      if (this.visited.has(node) || (tag && !isRendered(element, tag))) return SKIP;
      if (tag && (this.minor.has(element) || (node !== first && this.main.isBoilerplate(element, tag)))) {
        this.skipsSite ||= textOf(node).trim() !== "";
        return SKIP;
      }
      const control = tag ? controlShownBy(element, tag) : undefined;
      const length = dataOf(node).trim().length;
      const isFull = characters <= 0 || (control && this.placed.size >= this.entries);
      // The cells of a row that is cut would look empty.
      const endsRow = () =>
        row !== null &&
        characters > -ROW_OVERRUN.characters &&
        this.placed.size < this.entries + ROW_OVERRUN.entries &&
        flatContains(row, node);
      const isRow = tag === "tr" || (tag !== "" && roleOf(element) === "row");
      if (((length || control || isRow) && isFull && !endsRow()) || budget-- === 0) {
        this.isPartial = true;
        return STOP;
      }
      characters -= length + Math.sign(length) + (control ? this.addControl(control, element) : 0);
      if (isRow) {
        row = element;
        characters -= this.addIfSplit(capture, element);
      }
      capture.keep(node);
      if (tag) capture.prose.add(node);
      else if (length) this.visited.add(node);
      if (tag === "canvas") capture.keepSubtree(node);
      return tag && !hasContent(element, tag) ? SKIP : undefined;
    });
    return characters;
  }

  /**
   * Adds the whole of a row whose grid draws some columns elsewhere. Those would move up if a cell were cut.
   * @param {Capture} capture
   * @param {Element} row
   * @returns {number} How many characters those columns have.
   */
  addIfSplit(capture, row) {
    const others = partsOfRow(row).filter((part) => part !== row);
    if (others.length) capture.keepSubtree(row);
    let length = 0;
    for (const part of others) {
      capture.keepSubtree(part);
      this.visited.add(part);
      walk(part, (node, tag) => {
        const element = /** @type {Element} */ (node);
        const control = tag && !this.minor.has(element) ? controlShownBy(element, tag) : undefined;
        const hasRoom = this.placed.size < this.entries + ROW_OVERRUN.entries;
        length += dataOf(node).trim().length + (control && hasRoom ? this.addControl(control, element) : 0);
        return undefined;
      });
    }
    return length;
  }

  /**
   * A link within a sentence or a table stays there, and so do the words of one that is given twice.
   * @param {Control} control
   * @param {Element} shownBy
   * @returns {number} How many characters it takes beside its words.
   */
  addControl({ element, tag }, shownBy) {
    if (this.given.has(element)) return 0;
    this.given.add(element);
    const address = tag === "a" ? (attributeOf(element, "href") ?? "") : "";
    const leadsAway = address !== "" && !/^(#$|javascript:)/.test(address);
    const identity = `${address} ${textOf(element).trim()}`;
    if (leadsAway && (this.links.has(identity) || address === this.lastAddress)) return 0;
    this.links.add(identity);
    this.lastAddress = address;
    if (leadsAway && isInLine(element)) return Math.min(address.length, 100);
    this.placed.set(shownBy, element);
    return Math.min(address.length, 100) + ENTRY_LENGTH;
  }

  /**
   * @param {Control[]} controls
   * @param {number} characters
   * @returns {"top" | "main" | "anchor"} Where the text starts.
   */
  addText(controls, characters) {
    const dialog = controls.find(({ tier }) => tier === Tier.MODAL)?.dialog;
    if (dialog) this.addPart(dialog, dialog, MAX_DIALOG_LENGTH);
    if (dialog) this.visited.add(dialog);
    const anchor = anchorOf();
    const first = anchor ?? this.main.start();
    const isMessage = (/** @type {Element} */ element) =>
      isRendered(element, "") && textOf(element).trim() !== "" && (first !== document || this.main.isAround(element));
    const messages = ["alert", "status"].flatMap((role) => elementsWithRole(document, role).slice(0, 20));
    for (const message of messages.filter(isMessage).slice(0, 2)) {
      this.addPart(message, message, MAX_PREAMBLE_LENGTH);
      this.visited.add(message);
    }
    const { paragraph } = this.main;
    if (anchor || !paragraph || first === paragraph) this.addPart(document, first, characters);
    else {
      // Bylines, captions and buttons for sharing can fill a reply before the article begins.
      const preamble = 3 * MAX_PREAMBLE_LENGTH;
      characters += this.addPart(document, first, preamble, paragraph) - preamble;
      this.addPart(document, paragraph, Math.max(characters, preamble));
    }
    this.skipsSite ||= first !== document;
    return anchor ? "anchor" : first === document ? "top" : "main";
  }

  /**
   * The controls that the text does not give: those of the main content, and those around it.
   * @param {Control[]} controls
   */
  otherControls(controls) {
    const isWanted = (/** @type {Control} */ control) =>
      !this.given.has(control.element) &&
      !this.minor.has(control.element) &&
      (this.isSmall || control.tier <= Tier.VIEWPORT || isFormPart(control));
    // What belongs to a record means little without the record's text.
    const isOfRecord = (/** @type {Control} */ { element, tag }) =>
      tag === "a" || (matches(element, "button:not(form *),[type=checkbox]") && rowOf(element, null) !== null);
    const wanted = inListOrder(controls.filter(isWanted)).slice(0, 10 * MAX_AROUND);
    const { around = [], inside = [] } = Object.groupBy(wanted, ({ element, tier }) =>
      tier !== Tier.MODAL && this.main.isAround(element) ? "around" : "inside",
    );
    // A pager and a section's tabs are navigation too, and nearer to hand than the site's.
    const rank = (/** @type {Control} */ control) =>
      control.tier === Tier.MODAL ? 0 : isFormPart(control) ? 1 : flatContains(this.main.root, control.element) ? 2 : 3;
    const first = (/** @type {Control[]} */ some, /** @type {number} */ count) =>
      this.isSmall ? some : some.toSorted((a, b) => rank(a) - rank(b)).slice(0, count);
    const following = inside.filter((control) => this.isSmall || control.tier === Tier.MODAL || !isOfRecord(control));
    return { following: first(following, MAX_FOLLOWING), around: first(around, MAX_AROUND) };
  }
}

/** @param {{ characters: number, entries: number, layout: string | null }} input */
export function overview({ characters, entries, layout }) {
  if (!document.body) return null;
  const { controls } = survey(Gather.NOTHING, layout);
  const chosen = new Overview(controls, entries);
  const start = chosen.addText(controls, characters);
  const { following, around } = chosen.otherControls(controls);
  const shown = new Set([...chosen.placed.values(), ...[...following, ...around].map(({ element }) => element)]);
  const described = new Capture();
  for (const { element } of inListOrder(controls.filter(({ element }) => shown.has(element))))
    described.describe(element);
  const parts = chosen.parts.map((capture) => {
    const part = capture.finish();
    for (const [shownBy, control] of chosen.placed) capture.addExtras(shownBy, { key: keyOf(control) });
    return part;
  });
  return {
    parts,
    controls: { ...described.finish(), total: controls.length },
    around: around.map(({ element }) => keyOf(element)),
    linksInText: chosen.given.size - chosen.placed.size,
    start,
    isPartial: chosen.isPartial,
    skipsSite: chosen.skipsSite,
    foreignSheets: sheetsToCopy(),
  };
}

/**
 * The control that an element is, or the hidden one that it is the label of.
 * @param {Element} element
 * @param {string} tag
 */
function controlShownBy(element, tag) {
  const input = tag === "label" ? /** @type {HTMLLabelElement} */ (element).control : null;
  return surveyed.controls.get(input && !isRendered(input, "") ? input : element);
}
