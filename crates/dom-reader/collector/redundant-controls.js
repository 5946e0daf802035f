// One control is one entry: drops the wrappers and the parts that would repeat it.

import { hasArea, intersection } from "./boxes.js";
import { isInClosedDetails } from "./facts.js";
import {
  attributeOf,
  boxOf,
  documentOf,
  flatParentElement,
  hostInfo,
  matches,
  roleOf,
  roleOrTagOf,
  styleOf,
  tagOf,
  textOf,
} from "./tree.js";
import { Reason, hasPaintedText, surveyed } from "./controls.js";
import { CELL_KINDS, partsOfRow } from "./rows.js";
import { isTableRow } from "./table-headers.js";

/** @typedef {import("./controls.js").Control} Control */

/** Tags and roles of composite widgets, which take the focus only to pass it to their items. */
const GROUP_KINDS = new Set("ul ol list menu menubar tablist toolbar radiogroup".split(" "));
/** Those of panes, which take the focus only so that a keyboard can skip to them. */
const PANE_KINDS = new Set(["main", "tabpanel"]);
const LINK_WRAPPER_ROLES = new Set(["tab", "menuitem"]);

/**
 * A filter that drops and unregisters a control that only wraps another, or only listens for its children.
 * @param {Control} control
 * @param {number} index
 * @param {Control[]} all In rendered order.
 */
export function keepUnlessRedundant(control, index, all) {
  if (!isRedundant(control) && !wraps(control, all[index + 1])) return true;
  surveyed.controls.delete(control.element);
  for (let ancestor = control.owner; ancestor; ancestor = ancestor.owner) ancestor.inner--;
  return false;
}

/**
 * Whether an element is a tab or a menu item that takes its name from its content.
 * @param {Element} element
 */
function mayWrapLink(element) {
  return LINK_WRAPPER_ROLES.has(roleOf(element)) && attributeOf(element, "aria-label") === null;
}

/** @param {Control} control */
function isRedundant({ element, reason, inner, owner }) {
  const [firstPart] = reason <= Reason.FOCUS ? partsOfRow(element) : [element];
  if (firstPart !== element && surveyed.controls.has(firstPart)) return true;
  if (owner?.isLeaf && owner.inner === 1 && tagOf(element) === "a" && mayWrapLink(owner.element)) {
    // A tab and the link in it are one control, unless the link has somewhere to lead.
    if (textOf(element).trim() === textOf(owner.element).trim()) owner.innerLink = element;
    return owner.innerLink !== null && (attributeOf(element, "href") ?? "#").startsWith("#");
  }
  if (owner && inner === 0 && reason <= Reason.CURSOR && (labels(element, owner) || isBackdropOf(owner, element))) {
    owner.innerLink ??= element;
    return true;
  }
  const toggle = owner && reason <= Reason.FOCUS ? switchAround(owner) : null;
  if (toggle && !textOf(element).trim() && !matches(element, "[aria-label],[title]")) {
    // The track and the knob of a switch may listen for themselves.
    toggle.innerLink ??= element;
    return true;
  }
  if (inner === 0 || reason > Reason.FOCUS || (isTableRow(element) && matches(element, "[aria-selected]")))
    return false;
  if (reason === Reason.FOCUS) {
    if (PANE_KINDS.has(roleOrTagOf(element))) return true;
    const isGroup = GROUP_KINDS.has(roleOrTagOf(element));
    if (!isGroup || attributeOf(element, "draggable") === "true") return false;
  }
  return reason === Reason.ITEM || (reason === Reason.LISTENER && inner > 3) || !hasOwnText(element);
}

/**
 * The switch that a control is, or lies directly in.
 * @param {Control} control
 */
function switchAround(control) {
  return [control, control.owner].find((it) => it?.isLeaf && roleOf(it.element) === "switch") ?? null;
}

/**
 * Whether a plain element takes the focus only for the one control that fills it.
 * @param {Control} control
 * @param {Control | undefined} next
 */
function wraps(control, next) {
  const { element, reason, inner, box } = control;
  if (reason !== Reason.FOCUS || inner !== 1 || next?.owner !== control || next.reason < Reason.ROLE) return false;
  const isFilled = box.width * box.height <= 2 * next.box.width * next.box.height;
  return isFilled && attributeOf(element, "draggable") !== "true" && !hasOwnText(element);
}

/**
 * Whether a plain clickable element is only the label, or the one icon, of the control around it.
 * @param {Element} element
 * @param {Control} owner
 */
function labels(element, owner) {
  const kind = roleOf(owner.element) || owner.tag;
  const isTreeItem = kind === "treeitem";
  if (!owner.isLeaf && !isTreeItem && !(CELL_KINDS.has(kind) && isOnlyFocusable(owner))) return false;
  const [text, whole] = [element, owner.element].map((it) => textOf(it).trim());
  // The text of a tree item goes on with that of its children.
  return text ? text === whole || (isTreeItem && whole.startsWith(text)) : !whole && owner.inner === 1;
}

/**
 * Whether a listed element holds one control, and is not known to do more on a click than take the focus.
 * @param {Control} control
 */
function isOnlyFocusable({ element, reason, inner }) {
  const listens = hostInfo.listening.has(element) || attributeOf(element, "onclick") !== null;
  return reason === Reason.FOCUS && inner === 1 && !listens && surveyed.controls.has(element);
}

/**
 * Whether a shape lies under the words of the control around it, which let the pointer through to it.
 * @param {Control} owner
 * @param {Element} shape
 */
function isBackdropOf({ element, tag, innerLink }, shape) {
  if (tag !== "g" || innerLink || !surveyed.controls.has(element) || textOf(shape).trim()) return false;
  const words = element.querySelector("text");
  if (!words || styleOf(words).pointerEvents !== "none") return false;
  const box = boxOf(words);
  const shared = intersection(box, boxOf(shape));
  return hasArea(box) && 2 * shared.width * shared.height > box.width * box.height;
}

/** @param {Element} element */
function hasOwnText(element) {
  const texts = documentOf(element).createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (!textOf(text).trim()) continue;
    let ancestor = flatParentElement(text);
    while (ancestor && ancestor !== element && !surveyed.controls.has(ancestor) && tagOf(ancestor) !== "label") {
      ancestor = flatParentElement(ancestor);
    }
    if (ancestor === element && isReadable(/** @type {Text} */ (text))) return true;
  }
  return false;
}

/** @param {Text} text */
function isReadable(text) {
  const parent = flatParentElement(text);
  return parent !== null && !isInClosedDetails(text) && hasPaintedText(parent);
}
