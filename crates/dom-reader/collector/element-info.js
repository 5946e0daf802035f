// Classifies one element for the survey, with as few style look-ups as possible.

import { hasArea } from "./boxes.js";
import { Reason, awaitsImage } from "./controls.js";
import { isProxyInput, surfaceOf } from "./editors.js";
import { UNRENDERED } from "./facts.js";
import { boundsOf } from "./geometry.js";
import { styleOf } from "./tree.js";

/**
 * What the children of a node inherit.
 * @typedef {object} Context
 * @property {boolean} pointer
 * @property {import("./controls.js").Control | null} owner
 * @property {Element | null} dialog
 * @property {boolean} inert
 * @property {import("./boxes.js").Box} clip The part of the viewport that they can show in.
 * @property {import("./boxes.js").Transform} transform
 */

/**
 * What is known of a rendered element that may be more than a wrapper.
 * @typedef {object} ElementInfo
 * @property {Element} element
 * @property {string} tag
 * @property {import("./markup.js").Markup} markup
 * @property {string} role
 * @property {boolean} isSemantic
 * @property {number} reason
 * @property {boolean} isPainted
 * @property {boolean} isStyleRead Whether its style is asked for. That of a native control, or inside a name, is not.
 * @property {boolean} isClosedDetails
 * @property {boolean} scrolls
 */

const LIST_TAGS = new Set(["ul", "ol", "table", "tbody"]);
const HAND_CURSORS = new Set(["pointer", "grab", "move", "col-resize", "row-resize", "zoom-in"]);

/** How the survey treats a tag. A tag that is not in `TAG_KINDS` is `PLAIN`. */
export const TagKind = { PLAIN: 0, PHRASE: 1, SKIPPED: 2, HEADING: 3, GAP: 4, SPECIAL: 5 };
/** @type {Map<string, number>} */
export const TAG_KINDS = new Map();
for (const tag of [...UNRENDERED, "br", "wbr"]) TAG_KINDS.set(tag, TagKind.SKIPPED);
for (const tag of ["span", "b", "i", "em", "strong", "sub", "sup"]) TAG_KINDS.set(tag, TagKind.PHRASE);
for (const tag of ["h1", "h2", "h3", "h4", "h5", "h6"]) TAG_KINDS.set(tag, TagKind.HEADING);
for (const tag of ["canvas", "video", "embed", "object"]) TAG_KINDS.set(tag, TagKind.GAP);
for (const tag of "html body label dialog summary slot iframe frame audio progress meter svg math".split(" "))
  TAG_KINDS.set(tag, TagKind.SPECIAL);

/**
 * Whether an element that holds only text neither has a hand cursor of its own nor may scroll.
 * @param {Element} element
 * @param {number} tagKind
 * @param {boolean} pointer Whether its parent has a hand for a cursor.
 */
export function isPassive(element, tagKind, pointer) {
  const style = styleOf(element);
  if (!pointer && HAND_CURSORS.has(style.cursor)) return false;
  return tagKind === TagKind.PHRASE || style.overflow === "visible";
}

/**
 * Whether an element is an item of a list that may be a control.
 * @param {string} tag
 * @param {Context} parent
 */
export function isItem(tag, parent) {
  return parent.owner !== null && (tag === "li" || tag === "tr");
}

/**
 * The context that an element's children inherit from its style.
 * @param {ElementInfo} look
 * @param {Context} parent
 * @returns {Context} `parent` itself, where nothing differs.
 */
export function inherit({ element, tag, isStyleRead }, parent) {
  const pointer = isStyleRead ? HAND_CURSORS.has(styleOf(element).cursor) : parent.pointer || tag === "summary";
  return pointer === parent.pointer ? parent : { ...parent, pointer };
}

/**
 * Why an element's cursor, or the list around it, makes it a control.
 * @param {ElementInfo} look
 * @param {Context} parent
 * @param {boolean} pointer Whether it has a hand for a cursor.
 */
export function styledReason({ tag, isStyleRead }, parent, pointer) {
  if (!isStyleRead) return Reason.NONE;
  const list = isItem(tag, parent) ? parent.owner : null;
  if (pointer && (!parent.pointer || list?.reason === Reason.CURSOR)) return Reason.CURSOR;
  // A list that listens does so for its items, as a sortable one does.
  return list?.reason === Reason.LISTENER && LIST_TAGS.has(list.tag) ? Reason.ITEM : Reason.NONE;
}

/**
 * An element's bounds. A proxy input has those of its editor, and an image that is still loading has one pixel.
 * @param {Element} element
 */
export function expectedBoundsOf(element) {
  const extent = boundsOf(element);
  if (extent.width < 20 && isProxyInput(element)) return boundsOf(surfaceOf(element) ?? element);
  return !hasArea(extent) && awaitsImage(element) ? { x: extent.x, y: extent.y, width: 1, height: 1 } : extent;
}
