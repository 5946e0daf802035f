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

/**
 * Whether a plain clickable element holds one short text, which its entry shows whole.
 * @param {Control} control
 */
export function isNameOnly({ element, reason, inner, texts }) {
  if (reason > Reason.CURSOR || inner > 0 || texts !== 1) return false;
  return textOf(element).length < MAX_NAME_LENGTH && !matches(element, "[role],[title],[aria-label],[aria-labelledby]");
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
