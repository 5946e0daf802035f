// Chooses what a reply shows of a new page: an open dialog, then the main content with its controls in their places,
// then a few controls from around it. `overview.rs` lays that out.

import { Capture } from "./capture.js";
import { Tier, inListOrder } from "./controls.js";
import { hasContent, isRendered } from "./facts.js";
import { keyOf } from "./keys.js";
import { MAX_PREAMBLE_LENGTH, MainContent } from "./main-content.js";
import { isFormPart, minorControls } from "./minor-controls.js";
import { partsOfRow, rowOf } from "./rows.js";
import { anchorOf, keepGaps } from "./scopes.js";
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
  textOf,
  walk,
} from "./tree.js";
import { controlShownBy, describeControls, placeControls, textCapture } from "./view.js";

/** @typedef {import("./controls.js").Control} Control */

const MAX_DIALOG_LENGTH = 700;
/** What an entry's line takes beside its name and its address, in characters. */
const ENTRY_LENGTH = 16;
/** How much of an address counts, in characters. */
const MAX_ADDRESS_LENGTH = 70;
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
    this.isSmall = controls.length <= entries;
    /** @type {Set<Element>} */
    this.minor = this.isSmall ? new Set() : minorControls(controls);
    /** @type {Set<Element>} The controls in the text. */
    this.given = new Set();
    /** @type {Set<Node>} */
    this.visited = new Set();
    /** @type {Capture[]} */
    this.parts = [];
    /** @type {number[]} */
    this.cutParts = [];
    this.skipsSite = false;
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
    const capture = textCapture();
    this.parts.push(capture);
    const ancestors = new Set();
    for (let node = renderedParent(first); node; node = renderedParent(node)) ancestors.add(node);
    let [hasStarted, budget] = [false, MAX_OVERVIEW_NODES];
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
      if (((length || control) && characters <= 0) || budget-- === 0) {
        this.cutParts.push(this.parts.length - 1);
        return STOP;
      }
      characters -= length + Math.sign(length) + (control ? this.addControl(control) : 0);
      if (tag) characters -= this.addOtherParts(capture, element);
      capture.keep(node);
      if (tag) capture.prose.add(node);
      else if (length) this.visited.add(node);
      if (tag === "canvas") capture.keepSubtree(node);
      return tag && !hasContent(element, tag) ? SKIP : undefined;
    });
    return characters;
  }

  /**
   * Adds the columns of a row that its grid draws elsewhere.
   * @param {Capture} capture
   * @param {Element} row
   * @returns {number} How many characters they have.
   */
  addOtherParts(capture, row) {
    const others = partsOfRow(row).filter((part) => part !== row);
    for (const part of others) {
      capture.keepSubtree(part);
      this.visited.add(part);
    }
    return others.reduce((length, part) => length + textOf(part).length, 0);
  }

  /**
   * @param {Control} control
   * @returns {number} How many characters it takes beside its words.
   */
  addControl({ element, tag }) {
    this.given.add(element);
    const address = tag === "a" ? attributeOf(element, "href") : null;
    return address === null ? ENTRY_LENGTH : Math.min(address.length, MAX_ADDRESS_LENGTH) + ENTRY_LENGTH / 2;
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

/** @type {Protocol.Calls["overview"]} */
export function overview(characters, entries, layout) {
  if (!document.body) return null;
  const { controls, gaps, hasModal } = survey(Gather.NOTHING, layout);
  const chosen = new Overview(controls, entries);
  const start = chosen.addText(controls, characters);
  const { following, around } = chosen.otherControls(controls);
  const parts = chosen.parts.map((capture) => capture.finish());
  const placed = chosen.parts.flatMap((capture) =>
    placeControls(capture, ({ element }, shownBy) => !chosen.minor.has(element) && capture.isRead(shownBy)),
  );
  const shown = new Set([...inListOrder(controls).slice(0, entries), ...placed, ...following, ...around]);
  const described = new Capture();
  keepGaps(described, gaps);
  const keysOf = (/** @type {Control[]} */ some) => some.map(({ element }) => keyOf(element));
  return {
    parts,
    controls: {
      ...describeControls(
        controls.filter((control) => shown.has(control)),
        described,
      ),
      total: controls.length,
      hasModal,
    },
    following: keysOf([...placed.filter((control) => chosen.isSmall || isFormPart(control)), ...following]),
    around: keysOf(around),
    start,
    cutParts: chosen.cutParts,
    skipsSite: chosen.skipsSite,
  };
}
