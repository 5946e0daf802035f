// What counts as a control, and where it stands in the list.

import { hasArea, intersection } from "./boxes.js";
import { editContextOf } from "./editors.js";
import { isEditingHost, isInClosedDetails, mayHaveEditContext } from "./facts.js";
import { boundsOf, viewportBox } from "./geometry.js";
import {
  attributeOf,
  boxOf,
  documentOf,
  flatContains,
  flatParentElement,
  hostInfo,
  isVisible,
  matches,
  roleOf,
  styleOf,
  tagOf,
  textOf,
} from "./tree.js";

/** @typedef {import("./boxes.js").Box} Box */

/**
 * @typedef {object} Control
 * @property {Element} element
 * @property {string} tag
 * @property {import("./markup.js").Markup} markup
 * @property {number} reason
 * @property {boolean} isLeaf Whether its text is its name, rather than content.
 * @property {boolean} scrolls
 * @property {number} inner How many controls it holds.
 * @property {number} texts How many runs of text are its own, if text is gathered.
 * @property {Control | null} owner The nearest control around it.
 * @property {Element | null} innerLink The link, label, icon or backdrop that takes its clicks.
 * @property {Element | null} heading
 * @property {Element | null} dialog
 * @property {boolean} inert
 * @property {number} tier
 * @property {Box} box Where it was at the time, in the page's viewport.
 */

/** Why an element is a control, from the weakest reason up. */
export const Reason = { NONE: 0, ITEM: 1, LISTENER: 2, CURSOR: 3, FOCUS: 4, SCROLL: 5, ROLE: 6, NATIVE: 7 };
/** The order of the list. */
export const Tier = { MODAL: 0, VIEWPORT: 1, BEYOND: 2, ABOVE: 3 };

export const LEAF_ROLES = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option slider".split(" "),
);
const OTHER_ROLES = new Set("textbox searchbox combobox spinbutton listbox treeitem".split(" "));
/** Tags and roles of composite widgets, which take the focus only to pass it to their items. */
const GROUP_KINDS = new Set("ul ol list menu menubar tablist toolbar radiogroup".split(" "));
/** Those of panes, which take the focus only so that a keyboard can skip to them. */
const PANE_KINDS = new Set(["main", "tabpanel"]);
export const CELL_KINDS = new Set(["td", "th", "cell", "gridcell"]);
const LINK_WRAPPER_ROLES = new Set(["tab", "menuitem"]);
/** The longest text that an entry's name shows whole. */
const MAX_NAME_LENGTH = 100;
export const CHECK_VISIBLE = { visibilityProperty: true };
export const CHECK_PAINTED = { visibilityProperty: true, opacityProperty: true };
/** The attributes that can make a plain element a control, a dialog or inert. */
const SEMANTIC_ATTRIBUTES = new Set(["role", "contenteditable", "tabindex", "draggable", "onclick", "inert", "usemap"]);

/**
 * Whether an element has any of `SEMANTIC_ATTRIBUTES`. Most have none, so this saves reading each.
 * @param {string[]} names The names of the element's attributes.
 */
export function hasSemanticAttribute(names) {
  for (let index = 0; index < names.length; index++) if (SEMANTIC_ATTRIBUTES.has(names[index])) return true;
  return false;
}

/** What the last survey found out about each control. */
export const surveyed = {
  /** @type {Map<Element, Control>} */
  controls: new Map(),
  /** @type {import("./survey.js").Survey | null} */
  last: null,
};

/**
 * Whether a field only carries a widget's value into its form: it is invisible, and is not meant to be operated.
 * @param {Element} element
 * @param {string} tag
 */
export function isValueCarrier(element, tag) {
  if (tag === "textarea") return matches(element, "[aria-hidden=true][readonly],[aria-hidden=true][tabindex='-1']");
  if (tag === "select" && styleOf(element).opacity === "0" && boxOf(element).width < 2) return true;
  const isText = tag === "input" && /** @type {HTMLInputElement} */ (element).type === "text";
  if ((!isText && tag !== "select") || attributeOf(element, "tabindex") !== "-1") return false;
  const { opacity, clip, clipPath, pointerEvents } = styleOf(element);
  return opacity === "0"
    ? attributeOf(element, "aria-hidden") === "true" || (tag === "select" && pointerEvents === "none")
    : clip !== "auto" || clipPath === "inset(50%)";
}

/**
 * Why an element is a control, judging by everything but its computed style.
 * @param {import("./markup.js").Markup} markup
 * @param {string} role
 * @param {boolean} isSemantic What `hasSemanticAttribute` says of it.
 */
export function reasonOf({ element, tag, names }, role, isSemantic) {
  switch (tag) {
    case "button":
    case "input":
    case "select":
    case "textarea":
      return Reason.NATIVE;
    case "a":
      if (names.includes("href") || names.includes("xlink:href")) return Reason.NATIVE;
      break;
    case "summary":
      if (tagOf(/** @type {Element} */ (flatParentElement(element))) === "details") return Reason.NATIVE;
      break;
    case "audio":
    case "video":
      if (attributeOf(element, "controls") !== null) return Reason.NATIVE;
      break;
    case "body":
      if (isEditingHost(element)) return Reason.ROLE;
  }
  if (mayHaveEditContext(tag) && editContextOf(element)) return Reason.ROLE;
  if (isSemantic) {
    if (LEAF_ROLES.has(role) || OTHER_ROLES.has(role)) return Reason.ROLE;
    if (attributeOf(element, "contenteditable") !== null && isEditingHost(element)) return Reason.ROLE;
    if (parseInt(attributeOf(element, "tabindex") ?? "") >= 0) return Reason.FOCUS;
    if (attributeOf(element, "draggable") === "true") return Reason.FOCUS;
    if (attributeOf(element, "onclick") !== null) return Reason.LISTENER;
  }
  return hostInfo.listening.has(element) ? Reason.LISTENER : Reason.NONE;
}

/**
 * Whether an element with no area will take its size from a picture that has yet to arrive.
 * @param {Element} element
 */
export function awaitsImage(element) {
  if (tagOf(element) === "form") return false;
  const image = tagOf(element) === "img" ? /** @type {HTMLImageElement} */ (element) : element.querySelector("img");
  return image ? !image.complete && isVisible(image) : styleOf(element).content.startsWith("url(");
}

/**
 * Whether an element shows although a scroller around it would clip it, as a fixed one does.
 * @param {Element} element
 * @param {Box} box
 */
export function isOnTop(element, box) {
  /** @type {Element | null} */
  let outer = element;
  for (
    let levels = 0;
    outer && levels < 12;
    levels++, outer = /** @type {HTMLElement} */ (outer).offsetParent ?? null
  ) {
    if (styleOf(outer).position !== "fixed") continue;
    return flatContains(element, documentOf(element).elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
  }
  return false;
}

/**
 * Whether the text directly inside an element shows.
 * @param {Element} element
 */
export function hasPaintedText(element) {
  return isVisible(element, CHECK_PAINTED) || (isDisplayContents(element) && styleOf(element).visibility === "visible");
}

/**
 * Whether an element has `display: contents` inside a rendered ancestor, so that its children show.
 * @param {Element} element
 */
export function isDisplayContents(element) {
  /** @type {Element | null} */
  let ancestor = element;
  while (ancestor && styleOf(ancestor).display === "contents" && !isInClosedDetails(ancestor))
    ancestor = flatParentElement(ancestor);
  return (
    ancestor !== element && ancestor !== null && isVisible(ancestor) && styleOf(ancestor).contentVisibility !== "hidden"
  );
}

/** @param {Text} text */
function isReadable(text) {
  const parent = flatParentElement(text);
  return parent !== null && !isInClosedDetails(text) && hasPaintedText(parent);
}

/**
 * A filter that drops and unregisters a control that only wraps another, or only listens for its children.
 * @param {Control} control
 * @param {number} index
 * @param {Control[]} all In rendered order.
 */
export function keepUnlessRedundant(control, index, all) {
  if (!isRedundant(control) && !isSleeveOf(control, all[index + 1])) return true;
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
  if (owner?.isLeaf && owner.inner === 1 && tagOf(element) === "a" && mayWrapLink(owner.element)) {
    // A tab and the link in it are one control, unless the link has somewhere to lead.
    if (textOf(element).trim() === textOf(owner.element).trim()) owner.innerLink = element;
    return owner.innerLink !== null && (attributeOf(element, "href") ?? "#").startsWith("#");
  }
  if (owner && inner === 0 && reason <= Reason.CURSOR && (isFaceOf(owner, element) || isBackdropOf(owner, element))) {
    owner.innerLink ??= element;
    return true;
  }
  const toggle = owner && reason <= Reason.FOCUS ? switchAround(owner) : null;
  if (toggle && !textOf(element).trim() && !matches(element, "[aria-label],[title]")) {
    // The track and the knob of a switch may listen for themselves.
    toggle.innerLink ??= element;
    return true;
  }
  if (inner === 0 || reason > Reason.FOCUS) return false;
  if (reason === Reason.FOCUS) {
    if (PANE_KINDS.has(roleOf(element) || tagOf(element))) return true;
    const isGroup = GROUP_KINDS.has(roleOf(element) || tagOf(element));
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
function isSleeveOf(control, next) {
  const { element, reason, inner, box } = control;
  if (reason !== Reason.FOCUS || inner !== 1 || next?.owner !== control || next.reason < Reason.ROLE) return false;
  const isFilled = box.width * box.height <= 2 * next.box.width * next.box.height;
  return isFilled && attributeOf(element, "draggable") !== "true" && !hasOwnText(element);
}

/**
 * Whether a plain clickable element is only the label, or the one icon, of the control around it.
 * @param {Control} owner
 * @param {Element} element
 */
function isFaceOf(owner, element) {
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

/**
 * Whether a plain clickable element holds one short text, which its entry shows whole.
 * @param {Control} control
 */
export function isNameOnly({ element, reason, inner, texts }) {
  if (reason > Reason.CURSOR || inner > 0 || texts !== 1) return false;
  return textOf(element).length < MAX_NAME_LENGTH && !matches(element, "[role],[title],[aria-label],[aria-labelledby]");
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

/**
 * Moves the controls of the topmost dialog to the front. Behind a native modal the rest are inert.
 * @param {{ controls: Control[], dialogs: Element[] }} found
 * @returns {boolean} Whether that dialog is modal: it says so, or most controls in view beside it are inert.
 */
export function applyModal({ controls, dialogs }) {
  const open = dialogs.filter((dialog) => hasArea(intersection(boundsOf(dialog), viewportBox())));
  const native = open.filter((dialog) => matches(dialog, ":modal"));
  const declared = open.filter((dialog) => attributeOf(dialog, "aria-modal") === "true");
  const candidates = [native, declared, open].find((list) => list.length) ?? [];
  const modal = candidates.findLast(isUncovered) ?? candidates.at(-1);
  if (!modal) return false;
  const page = documentOf(modal);
  const isInside = (/** @type {Control} */ { dialog }) => dialog !== null && flatContains(modal, dialog);
  const isModal = candidates !== open || isMostlyInert(controls.filter((control) => !isInside(control)));
  for (const control of controls) {
    if (isInside(control)) {
      if (control.tier === Tier.VIEWPORT || isModal) control.tier = Tier.MODAL;
    } else if (native.length && (page === document || flatContains(page, control.element))) {
      control.inert = true;
    }
  }
  return isModal;
}

/** @param {Control[]} controls */
function isMostlyInert(controls) {
  // A drawer or a carousel keeps what is out of view inert.
  const inView = controls.filter(({ tier }) => tier === Tier.VIEWPORT);
  return 2 * inView.filter(({ inert }) => inert).length > inView.length;
}

/** @param {Element} dialog */
function isUncovered(dialog) {
  const { x, y, width, height } = boundsOf(dialog);
  const root = /** @type {Document} */ (dialog.getRootNode());
  return flatContains(dialog, root.elementFromPoint(x + width / 2, y + height / 2));
}

/**
 * The order of the list: an open modal, then the viewport, then the rest.
 * @param {Control[]} controls
 */
export function inListOrder(controls) {
  /** @type {Control[][]} */
  const tiers = [[], [], [], []];
  for (const control of controls) tiers[control.tier].push(control);
  return tiers[0].concat(tiers[1], tiers[2], tiers[3]);
}

/** @param {Control} control */
export function textOfControl({ element, markup }) {
  return (markup.text ??= textOf(element));
}
