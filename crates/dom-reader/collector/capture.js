// Writes the chosen part of the page as a flat list of records. `wire.rs` reads it.

import {
  Appearance,
  decorationOf,
  drawingHashOf,
  emphasisOf,
  generatedContentOf,
  hasPseudoElements,
  isIcon,
  isLigature,
  showsFile,
} from "./appearance.js";
import { hasArea, intersection } from "./boxes.js";
import { holdsCode } from "./code-lines.js";
import { PLAIN_SIGHT, sightInDocument, sightInside } from "./concealment.js";
import { Tier, surveyed } from "./controls.js";
import { DrawnRows } from "./drawn-rows.js";
import {
  Display,
  Fact,
  UNRENDERED,
  attributesOf,
  boxFacts,
  displayCode,
  hasContent,
  isEditingHost,
  isField,
  isInClosedDetails,
  isRendered,
  isSlottedText,
  letterFacts,
  spaceFacts,
  stateFacts,
} from "./facts.js";
import { fieldContextOf } from "./field-context.js";
import { boundsOf, imageOf, scrollOf, scrollerOfPage, toViewport, viewportBox } from "./geometry.js";
import { beginsNewBlock, shareBefore } from "./head.js";
import { isUnderHeading } from "./headings.js";
import { KeptNodes, MAX_NAME_NODES, SHAPES } from "./kept-nodes.js";
import { keyOf, keys } from "./keys.js";
import { labelledBy, labelsOf } from "./labels.js";
import { digestOfRow, partsOfRow } from "./rows.js";
import { isRelativeTime } from "./times.js";
import { apparentStateOf } from "./states.js";
import {
  DOCUMENT,
  ELEMENT,
  FRAGMENT,
  assignedTo,
  attributeNamesOf,
  attributeOf,
  boxOf,
  dataOf,
  flatParentElement,
  focusedElement,
  frameDocument,
  isClosedHost,
  isFrameTag,
  lastElementOf,
  parentOf,
  pushRendered,
  renderedParent,
  styleOf,
  tagOf,
  typeOf,
} from "./tree.js";
import { isTicking, watch } from "./watch.js";

/** @typedef {Protocol.NodeRecord} NodeRecord A parent's index, a kind, facts, a tag or text, and whatever else there is. */

/**
 * A node whose children are being written.
 * @typedef {object} Parent
 * @property {number} index
 * @property {Element | null} element The element that styles its text.
 * @property {CSSStyleDeclaration | null} style
 * @property {number} visibility `Fact.INVISIBLE` if `visibility` hides its text, or else 0.
 * @property {number} spaces The facts of its white space. Negative until some text needs them.
 * @property {number} letters The facts of its letters. Negative until some text needs them.
 * @property {import("./concealment.js").Sight} sight
 * @property {boolean} whole Whether all that is rendered inside it is wanted.
 * @property {boolean} assigns Whether its children are a slot's assigned nodes.
 * @property {number} plainText How the text of the editor around it looks without emphasis. Negative outside editors.
 * @property {boolean} isFallback Whether its children are the fallback content of a canvas.
 */

/** The most nodes and characters in one capture. The rest is declared as unread. */
const MAX_NODES = 400_000;
const MAX_CHARACTERS = 8_000_000;
/** How many of a `datalist`'s suggestions are sent with its input. */
const MAX_SUGGESTIONS = 6;
/** Text that CSS generates for one element is cut to this length. */
const MAX_GENERATED_LENGTH = 500;
/** A record's kind is an element's display, or one of these. */
const Kind = { TEXT: 16, DOCUMENT: 17, SHADOW_ROOT: 18 };

/** Their markup says where they stand, so their boxes are not sent. */
const TABLE_TAGS = new Set(["thead", "tbody", "tfoot", "tr", "td", "th"]);

/** @type {Parent} */
const NO_PARENT = {
  index: 0,
  element: null,
  style: null,
  visibility: 0,
  spaces: -1,
  letters: -1,
  sight: PLAIN_SIGHT,
  whole: false,
  assigns: false,
  plainText: -1,
  isFallback: false,
};

export class Capture extends KeptNodes {
  constructor() {
    super();
    /** @type {Set<Node>} Elements outside `subtrees` that are read as a part of the text. */
    this.prose = new Set();
    /** Whether the text gets what only styles and assistive technology show, beside its words. */
    this.readsMeaning = true;
    /** Whether its controls will be placed in it, so that it is a view. */
    this.placesControls = false;
    /** @type {Set<Node>} The texts that have just appeared, and the elements that are to be told whole. */
    this.news = new Set();
    this.drawnRows = new DrawnRows();
    /** @type {Map<Node, number>} */
    this.indexes = new Map();
    /** @type {NodeRecord[]} */
    this.records = [];
    /** @type {Element[]} Elements whose labels `relate` has yet to record. */
    this.named = [];
    /** @type {string[]} */
    this.limits = [];
    this.earlierSurvey = surveyed.last;
    this.viewport = viewportBox();
    this.characters = 0;
    /** @type {((node: Node, tag: string) => boolean) | null} Says which nodes of `subtrees` are not wanted. */
    this.leavesOut = null;
    /** Writing ends at the first place after this many characters where it can. */
    this.enough = Infinity;
    /** @type {Element | null} Where it then ended. */
    this.end = null;
    this.now = performance.now();
    this.focused = focusedElement();
    /** Rust knows English times by itself. */
    this.language = document.documentElement?.lang?.replace(/^en\b.*/i, "") ?? "";
  }

  /** Serializes the kept nodes. `Wire` in Rust reads the result. */
  finish() {
    this.write(document, { ...NO_PARENT, index: -1 });
    this.drawnRows.write(this);
    // `relate` may append to `named` during the loop.
    for (let index = 0; index < this.named.length; index++) this.relate(this.named[index]);
    const subjects = [];
    for (const [element, about] of this.subjects) {
      const index = this.indexes.get(element);
      if (index === undefined) continue;
      subjects.push(index);
      this.writeSubject(this.records[index], element, about);
    }
    const title = document.title.slice(0, 2000);
    const scroll = document.documentElement && scrollOf(scrollerOfPage(document));
    const share = this.end ? shareBefore(this.end) : undefined;
    return { title, nodes: this.records, subjects, limits: this.limits, lastKey: keys.last, scroll, share };
  }

  /**
   * Whether an element was written as a part of the text, and not only as the ancestor of one.
   * @param {Node} node
   */
  isRead(node) {
    if (!this.indexes.has(node)) return false;
    /** @type {Node | null} */
    let outer = node;
    while (outer && !this.subtrees.has(outer)) outer = renderedParent(outer);
    return outer !== null || this.prose.has(node);
  }

  /**
   * Adds to the record of an element or a root, if it was written.
   * @param {Node} node
   * @param {Protocol.Extras} extras
   */
  addExtras(node, extras) {
    const record = this.records[this.indexes.get(node) ?? -1];
    if (record) Object.assign(extrasOf(record), extras);
  }

  /**
   * @param {Node} node An element or a root.
   * @param {number} bits
   */
  addAppearance(node, bits) {
    const record = this.records[this.indexes.get(node) ?? -1];
    if (record) addAppearanceTo(record, bits);
  }

  /**
   * @param {Node} root
   * @param {Parent} first
   */
  write(root, first) {
    const stack = [root];
    const parents = [first];
    for (let node = stack.pop(); node; node = stack.pop()) {
      const parent = /** @type {Parent} */ (parents.pop());
      if (!parent.whole && !this.kept.has(node)) continue;
      if (this.records.length >= MAX_NODES || this.characters >= MAX_CHARACTERS) {
        const limit = this.records.length >= MAX_NODES ? `${MAX_NODES} nodes` : `${MAX_CHARACTERS} characters`;
        if (!this.limits.length) this.limits.push(`the rest of the page, past the limit of ${limit}`);
        return;
      }
      const type = typeOf(node);
      const tag = type === ELEMENT ? tagOf(/** @type {Element} */ (node)) : "";
      if (this.leavesOut?.(node, tag)) continue;
      if (this.enough <= 0 && tag && first.index < 0 && beginsNewBlock(/** @type {Element} */ (node), tag)) {
        this.end = /** @type {Element} */ (node);
        return;
      }
      let childParent = null;
      if (tag) childParent = this.writeElement(/** @type {Element} */ (node), tag, parent);
      else if (type === DOCUMENT || type === FRAGMENT) childParent = this.writeRoot(node, type, parent);
      else this.writeText(node, parent);
      if (!childParent) continue;
      pushRendered(stack, node, tag, true);
      while (parents.length < stack.length) parents.push(childParent);
    }
  }

  /**
   * @param {Node} node
   * @param {Parent} parent
   * @param {number} kind
   * @param {number} facts
   * @param {string} text
   */
  push(node, parent, kind, facts, text) {
    /** @type {NodeRecord} */
    const record = [parent.index, kind, facts, text];
    if (parent.assigns) {
      // Its parent as authored is the host, which was written before the slot.
      record[0] = this.indexes.get(/** @type {Node} */ (parentOf(node))) ?? parent.index;
      record[4] = { slot: parent.index };
    }
    this.records.push(record);
    return record;
  }

  /**
   * @param {Node} root
   * @param {number} type
   * @param {Parent} parent
   * @returns {Parent}
   */
  writeRoot(root, type, parent) {
    watch(root);
    const index = this.records.length;
    this.indexes.set(root, index);
    if (type === FRAGMENT) this.records.push([parent.index, Kind.SHADOW_ROOT, 0, ""]);
    else
      this.records.push([
        parent.index,
        Kind.DOCUMENT,
        0,
        /** @type {Document} */ (root).URL.slice(0, 8192),
        { key: keyOf(root) },
      ]);
    if (showsFile(/** @type {Document} */ (root))) this.addAppearance(root, Appearance.FILE);
    const sight = type === DOCUMENT ? sightInDocument(/** @type {Document} */ (root), parent.sight) : parent.sight;
    return { ...parent, index, sight, assigns: false, whole: parent.whole || this.subtrees.has(root) };
  }

  /**
   * @param {Node} node
   * @param {Parent} parent
   */
  writeText(node, parent) {
    const { element, style } = parent;
    if (!element || !style || (isClosedHost(element) && !isSlottedText(node))) return;
    const text = dataOf(node).slice(0, MAX_CHARACTERS - this.characters);
    this.characters += text.length;
    if (this.characters >= MAX_CHARACTERS)
      this.limits.push(`the rest of the page, past the limit of ${MAX_CHARACTERS} characters`);
    if (!text) return;
    // Names and rows are folded into one line, and white space has no letters.
    const keepsSpaces = this.subtrees.size > 0 || !this.subjects.size;
    const hasLetters = /\S/.test(text);
    if (keepsSpaces && parent.spaces < 0) parent.spaces = spaceFacts(style);
    if (hasLetters && parent.letters < 0) parent.letters = letterFacts(node, element, style, parent.sight);
    const facts = parent.visibility | (keepsSpaces ? parent.spaces : 0) | (hasLetters ? parent.letters : 0);
    const record = this.push(node, parent, Kind.TEXT, facts | (this.news.has(node) ? Fact.NEW : 0), text);
    if (!hasLetters) return;
    if (this.enough < Infinity) this.enough -= text.replace(/\s+/g, " ").length;
    if (this.subjects.size || this.placesControls) this.indexes.set(node, this.records.length - 1);
    if (isLigature(text, style)) addAppearanceTo(record, Appearance.LIGATURE);
    if (this.language && this.subjects.size && isRelativeTime(text, this.language))
      addAppearanceTo(record, Appearance.RELATIVE_TIME);
    if (keepsSpaces && parent.plainText >= 0) addAppearanceTo(record, emphasisOf(style) & ~parent.plainText);
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Parent} parent
   * @returns {Parent | null} Null if its children are not wanted.
   */
  writeElement(element, tag, parent) {
    const isRead = this.readsMeaning && (parent.whole || this.subtrees.has(element) || this.prose.has(element));
    if (SHAPES.has(tag) && !this.kept.has(element) && !(isRead && isLabelledShape(element))) return null;
    const painted = this.isPainted(element, tag);
    const drawn = painted || isRendered(element, tag) || (parent.isFallback && isOffered(element, tag));
    const rendered = drawn || isShownWithoutBox(element, tag);
    if (!rendered && !this.kept.has(element)) return null;
    const style = styleOf(element);
    // An element that a closed root or a skipped section leaves out has no box, whatever its style says.
    const display = rendered ? (drawn ? displayCode(style.display) : Display.INLINE) : Display.NONE;
    const names = attributeNamesOf(element);
    let facts = boxFacts(element, style, display, painted) | stateFacts(element, tag, style);
    const hasBox = drawn && display !== Display.CONTENTS && !parent.isFallback;
    const isLaidOut = hasBox && display !== Display.INLINE && !this.describes && !TABLE_TAGS.has(tag);
    const box = isLaidOut ? boxOf(element) : null;
    const sight = hasBox ? sightInside(element, style, box, parent.sight) : parent.sight;
    if (sight.isConcealed && !parent.sight.isConcealed) facts |= Fact.CONCEALED;
    if (this.news.has(element)) facts |= Fact.NEW;
    if (names.includes("aria-rowindex") && partsOfRow(element).length > 1) facts |= Fact.ROW_PART;
    if (isTicking(element, this.now)) facts |= Fact.TICKING;
    if (element === this.focused) facts |= Fact.FOCUSED;
    if (isClosedHost(element)) facts |= Fact.CLOSED_HOST;
    const frame = isFrameTag(tag);
    if (frame && !frameDocument(element)) facts |= Fact.FOREIGN_FRAME;
    if (frame && facts & Fact.INVISIBLE) facts |= Fact.SKIPS_CONTENT;
    if (frame && !hasArea(boxOf(element))) facts |= Fact.ZERO_SIZE;
    const assigns = tag === "slot" && assignedTo(element).length > 0;
    if (assigns) facts |= Fact.HAS_ASSIGNED;
    if ((tag === "body" || names.includes("contenteditable")) && isEditingHost(element)) facts |= Fact.EDITABLE;

    const index = this.records.length;
    this.indexes.set(element, index);
    const record = this.push(element, parent, display, facts, tag.toLowerCase());
    if (box) extrasOf(record).b = [box.x | 0, box.y | 0, Math.round(box.width) | 0, Math.round(box.height) | 0];
    if (facts & Fact.CONCEALED && sight.isInDrawer) addAppearanceTo(record, Appearance.IN_CLOSED_DRAWER);
    const attributes = attributesOf(element, tag, names);
    const field = isField(element, tag) || (facts & Fact.EDITABLE) !== 0;
    if (field) attributes.push(...fieldContextOf(element, tag));
    if (attributes.length) extrasOf(record).a = attributes;
    if (field || frame) extrasOf(record).key = keyOf(element);
    if (facts & Fact.FOREIGN_FRAME) extrasOf(record).rect = toViewport(boxOf(element), element);
    if (field || this.subjects.has(element) || attributes.includes("aria-labelledby")) this.named.push(element);
    const isName = this.naming.has(element);
    if (rendered && (isName || (isRead && hasPseudoElements(element, tag)))) writeGenerated(element, record, isName);
    if (rendered && (isRead || !this.subjects.size)) addAppearanceTo(record, decorationOf(style, display));
    if (isRead && drawn) {
      if (names.length || facts & Fact.EDITABLE || tag === "textarea") this.drawnRows.note(element, tag, names, facts);
      if (isIcon(element, tag, names)) {
        addAppearanceTo(record, Appearance.ICON);
        extrasOf(record).drawing = drawingHashOf(element);
      }
    }

    const whole = (parent.whole || this.subtrees.has(element)) && rendered && !(facts & Fact.SKIPS_CONTENT);
    const isFallback = parent.isFallback || (tag === "canvas" && isRead && whole);
    if (!hasContent(element, tag) && !(isFallback && tag === "canvas")) return null;
    return {
      index,
      element,
      style,
      visibility: facts & Fact.INVISIBLE,
      spaces: -1,
      letters: -1,
      sight,
      whole,
      assigns,
      // In code, weight is only highlighting.
      plainText:
        facts & Fact.EDITABLE && parent.plainText < 0 && !holdsCode(element) ? emphasisOf(style) : parent.plainText,
      isFallback,
    };
  }

  /**
   * Records an element's labels and `aria-labelledby` targets, and writes any that the scope left out.
   * @param {Element} element
   */
  relate(element) {
    const record = this.records[/** @type {number} */ (this.indexes.get(element))];
    const indexesOf = (/** @type {Element[]} */ labels) =>
      labels.flatMap((label) => this.writeOutOfScopeLabel(label) ?? []);
    const labels = indexesOf(labelsOf(element));
    const namers = indexesOf(labelledBy(element));
    if (labels.length) extrasOf(record).labels = labels;
    if (namers.length) extrasOf(record).labelledBy = namers;
  }

  /**
   * Writes a label under a hidden stand-in for its parent, where reading passes it over.
   * @param {Element} label
   */
  writeOutOfScopeLabel(label) {
    if (!this.indexes.has(label) && this.records.length < MAX_NODES) {
      this.keepFirstNodes(label, MAX_NAME_NODES, true);
      const index = this.records.push([0, Display.NONE, 0, "div"]) - 1;
      this.write(label, { ...NO_PARENT, index });
    }
    return this.indexes.get(label);
  }

  /**
   * @param {NodeRecord} record
   * @param {Element} element
   * @param {import("./kept-nodes.js").Surroundings} about
   */
  writeSubject(record, element, { row, heading, caption, selector }) {
    const control = surveyed.controls.get(element);
    const isFresh = control && surveyed.last !== this.earlierSurvey && control.tag !== "input";
    const rect = isFresh ? control.box : toViewport(boundsOf(element), element);
    const inView = hasArea(intersection(rect, this.viewport));
    if (control)
      record[2] |= Fact.CONTROL | (control.inert ? Fact.INERT : 0) | (control.tier === Tier.MODAL ? Fact.IN_MODAL : 0);
    if (control && control.tier !== Tier.MODAL ? control.tier > Tier.VIEWPORT : !inView) record[2] |= Fact.OFFSCREEN;
    if (control) addAppearanceTo(record, apparentStateOf(element));
    Object.assign(extrasOf(record), {
      key: keyOf(element),
      rect: [rect.x, rect.y, rect.width, rect.height],
      selector,
      row: row ? this.indexes.get(row) : undefined,
      rowDigest: digestOfRow(row ?? element),
      heading: heading ? this.indexes.get(heading) : undefined,
      headingIsForeign: heading && !isUnderHeading(heading, element) ? true : undefined,
      caption: caption ? this.indexes.get(caption) : undefined,
      scroll: control?.scrolls ? scrollOf(element) : undefined,
      suggestions: suggestionsOf(element, MAX_SUGGESTIONS)?.map(({ value }) => value.slice(0, 2000)),
    });
  }
}

/** @param {NodeRecord} record */
function extrasOf(record) {
  return (record[4] ??= {});
}

/**
 * @param {NodeRecord} record
 * @param {number} bits
 */
function addAppearanceTo(record, bits) {
  if (bits) extrasOf(record).appearance = Number(record[4]?.appearance ?? 0) | bits;
}

/**
 * @param {Element} element
 * @param {NodeRecord} record
 * @param {boolean} isName
 */
function writeGenerated(element, record, isName) {
  for (const side of /** @type {const} */ (["before", "after"])) {
    const content = generatedContentOf(element, `::${side}`, isName);
    if (content) extrasOf(record)[content.isLigature ? "ligature" : side] = content.text.slice(0, MAX_GENERATED_LENGTH);
  }
}

/**
 * Whether a shape says what it stands for, as the marks of a chart do.
 * @param {Element} shape
 */
function isLabelledShape(shape) {
  return attributeOf(shape, "aria-label") !== null || lastElementOf(shape) !== null;
}

/**
 * Whether an element of a canvas's fallback content is offered to assistive technology. None of them has a box.
 * @param {Element} element
 * @param {string} tag
 */
function isOffered(element, tag) {
  return !UNRENDERED.has(tag) && styleOf(element).display !== "none";
}

/**
 * Whether an element with no box still has a part in what is shown.
 * @param {Element} element
 * @param {string} tag
 */
function isShownWithoutBox(element, tag) {
  if (tag === "area") return imageOf(element) !== null;
  if (tag !== "title" && tag !== "use") return false;
  return (
    /** @type {SVGElement} */ (element).ownerSVGElement != null &&
    !isInClosedDetails(/** @type {Element} */ (flatParentElement(element)))
  );
}

/**
 * The first options of an input's `datalist` that the browser would offer, if it has such a list.
 * @param {Element} element
 * @param {number} max
 */
export function suggestionsOf(element, max) {
  const list = tagOf(element) === "input" ? /** @type {HTMLInputElement} */ (element).list : null;
  if (!list) return undefined;
  const offered = [];
  for (const option of list.options) {
    if (!option.disabled && option.value && offered.push(option) === max) break;
  }
  return offered;
}
