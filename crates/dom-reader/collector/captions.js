// The words that label a control to the eye though no markup says so.

import { intersects } from "./boxes.js";
import { isValueCarrier } from "./controls.js";
import { isEditingHost, isField } from "./facts.js";
import { isRootOrBody } from "./geometry.js";
import { HEADINGS, SECTION_KINDS, firstMatchIn } from "./headings.js";
import { labelledBy, labelsOf } from "./labels.js";
import { knobOf } from "./states.js";
import { headerOfCellAround } from "./table-headers.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  flatParentElement,
  isAttached,
  isVisible,
  matches,
  nextSiblingOf,
  parentOf,
  previousElementOf,
  previousSiblingOf,
  roleOf,
  roleOrTagOf,
  tagOf,
  textOf,
  typeOf,
  walk,
} from "./tree.js";

const VALUE_ROLES = new Set("textbox searchbox combobox listbox spinbutton slider switch".split(" "));
const MESSAGE_ROLES = new Set(["alert", "status", "tooltip"]);
const GROUPING_KINDS = new Set(["section", "region", "group"]);
/** Figures with a letter for their unit, as a slider's scale has: "10k". */
const SCALE_MARK = /^[\p{N}., ]+\p{L}$/u;
const MAX_CAPTION_LEVELS = 5;
const MAX_CAPTION_LENGTH = 80;
/** The most nodes that are looked at in a caption, or in a field's wrapper. */
const MAX_CAPTION_NODES = 200;
/** How many fields and texts of a run are followed on each side of a field. */
const MAX_RUN_LENGTH = 32;

/**
 * A caption stays the caption while it is in the page, even when a message comes between it and its control.
 * @type {WeakMap<Element, Node>}
 */
const captionOfControl = new WeakMap();

/**
 * The text or element that a person takes for the label of a control that has none.
 * @param {Element} control
 * @returns {Node | null}
 */
export function captionOf(control) {
  const tag = tagOf(control);
  const isToggle = isCheckable(control, tag) && roleOf(control) !== "switch";
  if (!isToggle && !takesValue(control, tag) && !knobOf(control)) return null;
  if (isLabelled(control)) return null;
  const known = captionOfControl.get(control);
  if (known && isAttached(known)) return known;
  const caption = isToggle ? captionOfToggle(control) : captionOfField(control);
  if (caption) captionOfControl.set(control, caption);
  return caption;
}

/** @param {Element} control */
function isLabelled(control) {
  const hasWords = (/** @type {Element} */ label) =>
    /\S/.test(textOf(label)) || matches(label, ":has([alt],[aria-label],slot)");
  // A wrapper that repeats the role of the field in it has that field's label.
  const inner = roleOf(control) === "combobox" ? Element.prototype.querySelector.call(control, "input") : null;
  const isNamed = (/** @type {Element} */ field) =>
    labelsOf(field).some(hasWords) || Boolean(attributeOf(field, "aria-label"));
  return (
    isNamed(control) ||
    (inner !== null && roleOf(inner) === "combobox" && (isNamed(inner) || labelledBy(inner).length > 0))
  );
}

/** @param {Element} toggle */
function captionOfToggle(toggle) {
  const isReversed = hasReversedCaptions(toggle, nextSiblingOf, previousSiblingOf);
  if (isReversed) return captionBefore(toggle);
  // A label with no words only draws its checkbox, most often as a switch at the end of a setting's row.
  const isDrawn = labelsOf(toggle).length > 0 && !toggle.closest("td,th");
  return captionAfter(toggle) ?? (isDrawn ? captionBefore(toggle) : null);
}

/** @param {Element} field */
function captionOfField(field) {
  const [inherited] = labelsOfReplacedField(field);
  const header = inherited ?? headerOfCellAround(field);
  if (header) return header;
  if (hasReversedCaptions(field, previousSiblingOf, nextSiblingOf)) {
    // Other words after a field may be a unit, or the "to" of a range.
    const after = runFrom(field, nextSiblingOf)?.[0];
    return after && runPartKind(after) === "label" ? after : null;
  }
  const before = captionBefore(field);
  // An editor draws its placeholder over itself, and drops it with the first letter.
  const isPlaceholder = (/** @type {Node} */ node) =>
    typeOf(node) === ELEMENT && intersects(boxOf(/** @type {Element} */ (node)), boxOf(field));
  const needsSection = isEditingHost(field) && (!before || isPlaceholder(before));
  return (needsSection && labelOfSectionAround(field)) || before;
}

/**
 * Whether a native field is hidden, and so leaves its label to the widget that is drawn for it.
 * @param {Element} field
 */
function isReplaced(field) {
  return !isVisible(field) || isValueCarrier(field, tagOf(field));
}

/**
 * The labels of the native list or text area that a script has hidden just before the widget in which a field is.
 * @param {Element} field
 */
function labelsOfReplacedField(field) {
  /** @type {Element | null} */
  let outer = field;
  for (let levels = 0; outer && levels <= MAX_CAPTION_LEVELS; levels++, outer = flatParentElement(outer)) {
    let sibling = previousElementOf(outer);
    let isAdjacent = true;
    for (let steps = 0; sibling && steps < 4; steps++, sibling = previousElementOf(sibling)) {
      if (matches(sibling, "select,textarea"))
        return isAdjacent && isReplaced(sibling) ? labelsOf(sibling).filter((label) => isVisible(label)) : [];
      const { words, hasControl, hasField } = wordsAndControlsIn(sibling);
      if (tagOf(sibling) === "label" || hasField) return [];
      isAdjacent &&= !words && !hasControl && !matches(sibling, "iframe,:has(iframe)");
    }
  }
  return [];
}

/**
 * What labels the nearest section or group around a field, if that holds no other field.
 * @param {Element} field
 */
function labelOfSectionAround(field) {
  let section = flatParentElement(field);
  while (section && !GROUPING_KINDS.has(roleOrTagOf(section))) section = flatParentElement(section);
  const [label] = section ? labelledBy(section) : [];
  return section && label && textOf(label).length <= MAX_CAPTION_LENGTH && isOnlyField(field, section) ? label : null;
}

/**
 * Words between two fields may be either's, so the ends of the run tell. Its captions are on the unusual side if the
 * field at one end has no words on the usual side, and the field at the other end has words like the rest beyond it.
 * @param {Element} field
 * @param {(node: Node) => Node | null} usualSide
 * @param {(node: Node) => Node | null} otherSide
 */
function hasReversedCaptions(field, usualSide, otherSide) {
  const usual = runFrom(field, usualSide);
  if (!usual || usual.length % 2 === 1) return false;
  const other = runFrom(field, otherSide);
  if (!other || other.length % 2 === 0) return false;
  const texts = [...usual, ...other].filter((_, index) => index % 2 === 0);
  return texts.length > 1 && texts.every((text) => runPartKind(text) === runPartKind(texts[0]));
}

/**
 * The captions and nameless fields that take turns on one side of a field, nearest first, or null if they go on for too long.
 * @param {Element} field
 * @param {(node: Node) => Node | null} side
 */
function runFrom(field, side) {
  /** @type {Node[]} */
  const run = [];
  let budget = 4 * MAX_RUN_LENGTH;
  for (let node = side(field); node; node = side(node)) {
    if (budget-- === 0 || run.length === MAX_RUN_LENGTH) return null;
    const { words, hasControl } = wordsAndControlsIn(node);
    if (!words && !hasControl) continue;
    const fits = run.length % 2 === 0 ? !hasControl && isCaption(node, words, field) : isNamelessLike(node, field);
    if (!fits) break;
    run.push(node);
  }
  return run;
}

/**
 * Whether a node is a field with no name of its own, and a checkbox or a radio button only if `field` is one.
 * @param {Node} node
 * @param {Element} field
 */
function isNamelessLike(node, field) {
  const element = /** @type {Element} */ (node);
  const tag = tagOf(element);
  const isLike = isCheckable(field, tagOf(field)) ? isCheckable(element, tag) : takesValue(element, tag);
  return isLike && !isLabelled(element) && !attributeOf(element, "placeholder");
}

/** @param {Node} node */
function runPartKind(node) {
  return typeOf(node) === ELEMENT ? tagOf(/** @type {Element} */ (node)) : "text";
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function takesValue(element, tag) {
  if (isField(element, tag) || VALUE_ROLES.has(roleOf(element))) return true;
  return attributeOf(element, "contenteditable") !== null && isEditingHost(element);
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function isCheckable(element, tag) {
  return /^(checkbox|radio)$/.test(tag === "input" ? /** @type {HTMLInputElement} */ (element).type : roleOf(element));
}

/**
 * Whether an element opens a menu of its own, whose title is no caption of what follows it.
 * @param {Element} element
 */
function isDropdown(element) {
  return roleOf(element) === "menu" && attributeOf(element, "aria-expanded") !== null;
}

/**
 * The nearest words before a field, within the wrappers that hold no other field before it.
 * @param {Element} field
 */
function captionBefore(field) {
  /** @type {Element | null} */
  let outer = field;
  for (let levels = 0; outer && levels < MAX_CAPTION_LEVELS && !isRootOrBody(outer); levels++) {
    let sibling = previousSiblingOf(outer);
    for (let steps = 0; sibling && steps < 12; steps++, sibling = previousSiblingOf(sibling)) {
      const content = wordsAndControlsIn(sibling);
      if (content.hasField || (content.hasControl && levels > 0 && content.words)) return null;
      if (roleOf(field) === "slider" && SCALE_MARK.test(content.words)) continue;
      if (!content.words) continue;
      const caption = titleBeside(sibling, outer) ?? sibling;
      return isCaption(caption, wordsAndControlsIn(caption).words, field) ? caption : null;
    }
    if (SECTION_KINDS.has(roleOrTagOf(outer))) break;
    outer = flatParentElement(outer);
  }
  return null;
}

/**
 * The title of a block that has a description under that title, and stands beside a field.
 * @param {Node} node
 * @param {Element} field Or its wrapper.
 */
function titleBeside(node, field) {
  const block = /** @type {Element} */ (node);
  if (typeOf(node) !== ELEMENT || block.childElementCount !== 2 || tagOf(block) === "td") return null;
  const [title, description] = block.children;
  if (!wordsAndControlsIn(title).words || !wordsAndControlsIn(description).words) return null;
  const [own, beside] = [boxOf(block), boxOf(field)];
  const isBeside = own.top < beside.bottom && beside.top < own.bottom;
  return isBeside && boxOf(title).bottom <= boxOf(description).top + 1 ? title : null;
}

/**
 * The words just after a checkbox or a radio button, or after the wrappers that hold only it. They may take clicks.
 * @param {Element} toggle
 */
function captionAfter(toggle) {
  /** @type {Element | null} */
  let outer = toggle;
  for (let levels = 0; outer && levels < MAX_CAPTION_LEVELS && !matches(outer, "td,th,li,body"); levels++) {
    for (let sibling = nextSiblingOf(outer); sibling; sibling = nextSiblingOf(sibling)) {
      const { words, hasControl, hasField } = wordsAndControlsIn(sibling);
      const isLink =
        typeOf(sibling) === ELEMENT && matches(/** @type {Element} */ (sibling), "a,button,:has(a,button)");
      const text = words || (hasControl ? textOf(sibling).trim() : "");
      if (hasField || isLink || text) return !hasField && !isLink && text.length <= MAX_CAPTION_LENGTH ? sibling : null;
    }
    outer = flatParentElement(outer);
    if (outer && textOf(outer).trim()) break;
  }
  return null;
}

/**
 * The words that show in a node outside its links and buttons, and what kinds of control it holds.
 * @param {Node} root
 */
function wordsAndControlsIn(root) {
  const content = { words: "", hasField: false, hasControl: false };
  let budget = MAX_CAPTION_NODES;
  walk(root, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (budget-- === 0) content.hasField = true;
    else if (!tag) content.words += dataOf(node).slice(0, 1000);
    else if (tag === "svg" || (tag !== "slot" && !isVisible(element, { visibilityProperty: true }))) return SKIP;
    else if (MESSAGE_ROLES.has(roleOf(element))) return SKIP;
    else if (takesValue(element, tag) || isCheckable(element, tag) || isDropdown(element)) content.hasField = true;
    else if (tag === "button" || matches(element, "a[href],input") || roleOf(element) === "button") {
      content.hasControl = true;
      return SKIP;
    }
    return content.hasField ? STOP : undefined;
  });
  content.hasControl ||= content.hasField;
  content.words = /\p{L}/u.test(content.words) ? content.words.replace(/\s+/g, " ").trim() : "";
  return content;
}

/**
 * Whether the words before a field are about it alone, and are not prose, another datum or a whole form's title.
 * @param {Node} node
 * @param {string} words
 * @param {Element} field
 */
function isCaption(node, words, field) {
  if (words.length > MAX_CAPTION_LENGTH || /\p{Ll}{4}[.!]$/u.test(words)) return false;
  if (typeOf(node) !== ELEMENT) return true;
  const element = /** @type {HTMLLabelElement} */ (node);
  const tag = tagOf(element);
  if (tag === "label") return !element.control || isReplaced(element.control);
  if (tag === "td") return !previousElementOf(element) || words.endsWith(":");
  if (SECTION_KINDS.has(roleOf(element) || tag) || matches(element, "header,table,ul,ol")) return false;
  const isTitle = matches(element, `${HEADINGS},legend`) || firstMatchIn(element, HEADINGS) !== null;
  return !isTitle || isOnlyField(field, /** @type {Node} */ (parentOf(element)));
}

/**
 * @param {Element} field
 * @param {Node} section
 */
function isOnlyField(field, section) {
  let budget = MAX_CAPTION_NODES;
  return !walk(section, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (node === field) return SKIP;
    return budget-- === 0 || (tag && takesValue(element, tag) && isVisible(element)) ? STOP : undefined;
  });
}
