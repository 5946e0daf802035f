// The words that label a control to the eye though no markup says so, and the heading that it stands under.

import { isEditingHost, isField } from "./facts.js";
import { isRootOrBody } from "./geometry.js";
import { labelsOf } from "./labels.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  attributeOf,
  dataOf,
  flatContains,
  flatParentElement,
  isAttached,
  isVisible,
  matches,
  parentOf,
  previousElementOf,
  previousSiblingOf,
  roleOf,
  tagOf,
  textOf,
  typeOf,
  walk,
} from "./tree.js";

const VALUE_ROLES = new Set("textbox searchbox combobox listbox spinbutton slider switch".split(" "));
const MESSAGE_ROLES = new Set(["alert", "status", "tooltip"]);
const SECTION_KINDS = new Set(
  (
    "article section aside nav main dialog li tr form fieldset " +
    "region complementary navigation alertdialog listitem row tabpanel"
  ).split(" "),
);
/** Landmarks that are about the site or the moment, and not about what a heading outside them names. */
const APART_KINDS = new Set("aside nav dialog alertdialog complementary navigation banner contentinfo".split(" "));
const HEADINGS = "h1,h2,h3,h4,h5,h6,[role*=heading i]";
const MAX_CAPTION_LEVELS = 5;
const MAX_CAPTION_LENGTH = 80;
/** The most nodes that are looked at in a caption, or in a field's wrapper. */
const MAX_CAPTION_NODES = 200;
/** How much longer than its heading the text of a title bar may be. */
const MAX_TITLE_BAR_EXCESS = 120;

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
  if (!isToggle && !takesValue(control, tag)) return null;
  if (labelsOf(control).length || attributeOf(control, "aria-label")) return null;
  const known = captionOfControl.get(control);
  if (known && isAttached(known)) return known;
  const caption = isToggle ? captionAfter(control) : captionBefore(control);
  if (caption) captionOfControl.set(control, caption);
  return caption;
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
      if (content.words) return isCaption(sibling, content.words, field) ? sibling : null;
    }
    if (SECTION_KINDS.has(roleOf(outer) || tagOf(outer))) break;
    outer = flatParentElement(outer);
  }
  return null;
}

/**
 * The words just after a checkbox or a radio button.
 * @param {Element} toggle
 */
function captionAfter(toggle) {
  let sibling = toggle.nextSibling;
  while (sibling && typeOf(sibling) !== ELEMENT && !dataOf(sibling).trim()) sibling = sibling.nextSibling;
  if (!sibling) return null;
  const { words, hasControl } = wordsAndControlsIn(sibling);
  return words && words.length <= MAX_CAPTION_LENGTH && !hasControl ? sibling : null;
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
  if (tag === "label") return !element.control || !isVisible(element.control);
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

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {Element | null}
 */
function firstMatchIn(element, selector) {
  return Element.prototype.querySelector.call(element, selector);
}

/**
 * Whether the last heading before a control is that of the control's own section, and not of a neighbour.
 * @param {Element} heading
 * @param {Element} control
 */
export function isUnderHeading(heading, control) {
  /** @type {Element[]} */
  const aroundControl = [];
  for (let outer = flatParentElement(control); outer; outer = flatParentElement(outer)) aroundControl.push(outer);
  if (flatContains(heading, control) || flatContains(control, heading)) return true;
  // The branch is the heading's outermost wrapper that does not hold the control.
  let branch = heading;
  let common = flatParentElement(heading);
  for (; common && !aroundControl.includes(common); common = flatParentElement(common)) branch = common;
  if (!common) return false;
  const isAtTop = isRootOrBody(common);
  const kindOf = (/** @type {Element} */ element) => roleOf(element) || tagOf(element);
  const between = aroundControl.slice(0, aroundControl.indexOf(common)).map(kindOf);
  if (between.some((kind) => APART_KINDS.has(kind) || (isAtTop && kind === "footer"))) return false;
  if (branch === heading || /^(header|hgroup|summary|legend|caption)$/.test(tagOf(branch))) return true;
  const isSection = SECTION_KINDS.has(kindOf(branch));
  if (isSection && between.includes(kindOf(branch))) return false;
  if (isTitleBar(branch, heading) && !holdsTwin(branch, control)) return !isSection || isFrameOfHeading(branch);
  // The top of a card may hold more than its title.
  const isCard = !isAtTop && kindOf(common) !== "main" && firstMatchIn(common, HEADINGS) === heading;
  return isCard && !isSection && !holdsTwin(branch, control);
}

/**
 * Whether an element holds little text beside its heading. It may be most of the page, so counting ends early.
 * @param {Element} branch
 * @param {Element} heading
 */
function isTitleBar(branch, heading) {
  let room = MAX_TITLE_BAR_EXCESS;
  return !walk(branch, (node) =>
    node === heading ? SKIP : (room -= dataOf(node).trim().length) < 0 ? STOP : undefined,
  );
}

/**
 * Whether a section only frames its heading, and has no paragraph or list of its own.
 * @param {Element} section
 */
function isFrameOfHeading(section) {
  return tagOf(section) === "section" && firstMatchIn(section, "p,ul,ol") === null;
}

/**
 * @param {Element} branch
 * @param {Element} control
 */
function holdsTwin(branch, control) {
  const [tag, text] = [tagOf(control), textOf(control).trim()];
  const alike = Element.prototype.getElementsByTagName.call(branch, tag);
  for (let index = 0; index < MAX_CAPTION_NODES && alike[index]; index++) {
    if (textOf(alike[index]).trim() === text) return true;
  }
  return false;
}
