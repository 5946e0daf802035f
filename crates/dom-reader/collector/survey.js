// One pass over the rendered page that finds what a person can operate. This is the one judgement
// made in the page: counting 20,000 controls in Rust would mean sending them all.

import { UNRENDERED, hasContent, isEditingHost, isFoldedAway } from "./facts.js";
import { IN_PLACE, extentOf, hasArea, isFolded, mapOf, overlap, place, placementOf, scrolls, viewportBox } from "./geometry.js";
import { reserveKey } from "./keys.js";
import { ELEMENT, TEXT, attributeOf, boxOf, documentOf, elementAround, frameDocument, hasAttributes, holds } from "./tree.js";
import { isClosedHost, isFrameTag, isVisible, matches, pushRendered, tagOf, textOf, told, typeOf } from "./tree.js";
import { watch } from "./watch.js";

/** @typedef {import("./geometry.js").Box} Box */

/**
 * @typedef {object} Control
 * @property {Element} element
 * @property {number} why
 * @property {boolean} isLeaf Whether its text is its name, rather than content.
 * @property {boolean} scrolls
 * @property {number} inner How many controls it holds.
 * @property {number} texts How many runs of text are its own, if text is gathered.
 * @property {Control | null} owner The nearest control around it.
 * @property {Element | null} face The link that is all its content, and takes its clicks.
 * @property {Element | null} heading
 * @property {Element | null} dialog
 * @property {boolean} inert
 * @property {number} tier
 */

/**
 * What the children of a node inherit.
 * @typedef {object} Setting
 * @property {boolean} pointer
 * @property {Control | null} owner
 * @property {Element | null} dialog
 * @property {boolean} inert
 * @property {Box} clip The part of the viewport that they can show in.
 * @property {import("./geometry.js").Placement} at
 */

/**
 * @typedef {object} Survey
 * @property {Control[]} controls In rendered order.
 * @property {Text[]} texts
 * @property {(Control | null)[]} owners The control around each of `texts`.
 * @property {Element[]} gaps
 * @property {Element[]} dialogs
 */

/** Why an element is a control, from the weakest reason up. */
export const Why = { NONE: 0, ITEM: 1, LISTENER: 2, CURSOR: 3, FOCUS: 4, SCROLL: 5, ROLE: 6, NATIVE: 7 };
/** The order of the list. */
export const Tier = { MODAL: 0, VIEWPORT: 1, BEYOND: 2, ABOVE: 3 };

const LEAF_ROLES = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option slider".split(" "),
);
const OTHER_ROLES = new Set("textbox searchbox combobox spinbutton listbox treeitem".split(" "));
/** Tags and roles of what takes the focus only to hand it round its items. */
const GROUP_KINDS = new Set("ul ol list menu menubar tablist toolbar radiogroup".split(" "));
const LINK_WRAPPERS = ":is([role=tab],[role=menuitem]):not([aria-label])";
const LIST_TAGS = new Set(["ul", "ol", "table", "tbody"]);
/** The longest text that an entry's name shows whole. */
const LONGEST_NAME = 100;
const HAND_CURSORS = new Set(["pointer", "grab", "move", "col-resize", "row-resize", "zoom-in"]);
const GAP_TAGS = new Set(["canvas", "video", "embed", "object"]);
const HEADING = /^h[1-6]$/;
const SEEN = { visibilityProperty: true };
const INKED = { visibilityProperty: true, opacityProperty: true };

/** What the last survey found out about each control. */
export const surveyed = {
  /** @type {WeakMap<Element, Control>} */
  controls: new WeakMap(),
};

/**
 * @param {boolean} withText Whether to gather the visible text too.
 * @returns {Survey}
 */
export function survey(withText) {
  /** @type {Survey} */
  const found = { controls: [], texts: [], owners: [], gaps: [], dialogs: [] };
  /** @type {Node[]} */
  const stack = [document];
  /** @type {Setting[]} */
  const settings = [{ pointer: false, owner: null, dialog: null, inert: false, clip: viewportBox(), at: IN_PLACE }];
  const progress = { heading: /** @type {Element | null} */ (null) };
  surveyed.controls = new WeakMap();

  for (let node = stack.pop(); node; node = stack.pop()) {
    /** @type {Setting | null} */
    let setting = /** @type {Setting} */ (settings.pop());
    const type = typeOf(node);
    let tag = "";
    if (type === ELEMENT) {
      tag = tagOf(/** @type {Element} */ (node));
      setting = visit(/** @type {Element} */ (node), tag, setting, progress, found);
      if (!setting) continue;
    } else if (type === TEXT) {
      if (isReadable(/** @type {Text} */ (node))) {
        found.texts.push(/** @type {Text} */ (node));
        found.owners.push(setting.owner);
        if (setting.owner) setting.owner.texts++;
      }
      continue;
    } else {
      watch(node);
    }
    pushRendered(stack, node, tag, withText);
    while (settings.length < stack.length) settings.push(setting);
  }
  found.controls = found.controls.filter(standsAlone);
  if (withText) for (const control of found.controls) control.isLeaf ||= isAllName(control);
  applyModal(found);
  return found;
}

/** @param {Text} text */
function isReadable(text) {
  if (!/\S/.test(text.data)) return false;
  const parent = elementAround(text);
  if (!parent || isFoldedAway(text)) return false;
  if (isVisible(parent, INKED)) return true;
  const style = getComputedStyle(parent);
  return style.display === "contents" && style.visibility === "visible";
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {Setting} around
 * @param {{ heading: Element | null }} progress
 * @param {Survey} found
 * @returns {Setting | null} What its children inherit, or null if they are not rendered.
 */
function visit(element, tag, around, progress, found) {
  if (UNRENDERED.has(tag) || isValueCarrier(element, tag)) return null;
  if (!isVisible(element) && (getComputedStyle(element).display !== "contents" || isFoldedAway(element))) return null;
  let setting = around;
  const marked = hasAttributes(element);
  const role = (marked && attributeOf(element, "role")?.trim().split(" ")[0]) || "";
  let why = reasonOf(element, tag, role, marked);
  let scroller = false;

  // Inside a link or a button, style tells nothing new.
  if (!around.owner?.isLeaf && why !== Why.NATIVE) {
    const style = getComputedStyle(element);
    const pointer = HAND_CURSORS.has(style.cursor);
    const list = tag === "li" || tag === "tr" ? around.owner : null;
    if (pointer && (!around.pointer || list?.why === Why.CURSOR)) why = Math.max(why, Why.CURSOR);
    // A list that listens does so for its items, as a sortable one does.
    if (list?.why === Why.LISTENER && LIST_TAGS.has(tagOf(list.element))) why ||= Why.ITEM;
    if (pointer !== around.pointer) setting = { ...setting, pointer };
    if (style.overflow !== "visible") {
      if (isFolded(element, style)) return null;
      scroller = scrolls(element, style);
      if (scroller) setting = { ...setting, clip: overlap(around.clip, place(boxOf(element), around.at)) };
    }
  } else if (tag === "summary") {
    setting = { ...setting, pointer: true };
  }
  if ((tag === "body" || tag === "html") && why < Why.ROLE) why = Why.NONE;
  if (tag === "label" && offerLabel(/** @type {HTMLLabelElement} */ (element), around, progress, found)) why = Why.NONE;
  if (scroller) why = Math.max(why, Why.SCROLL);

  if (tag === "dialog" || role === "dialog" || role === "alertdialog") {
    setting = { ...setting, dialog: element, clip: viewportBox(), inert: around.inert && !matches(element, ":modal") };
    if (isVisible(element, SEEN)) found.dialogs.push(element);
  }
  if (marked && attributeOf(element, "inert") !== null) setting = { ...setting, inert: true };
  if (why) {
    const control = offer(element, why, { ...setting, clip: around.clip }, progress, found);
    if (control) {
      control.scrolls = scroller;
      control.isLeaf = tag === "a" || tag === "button" || LEAF_ROLES.has(role);
      setting = { ...setting, owner: control };
    }
  }
  if (role === "heading" || HEADING.test(tag)) progress.heading = element;
  if (tag === "img" && marked) {
    for (const area of mapOf(element)?.querySelectorAll("area[href],area[onclick]") ?? []) {
      add(area, Why.NATIVE, extentOf(area), setting, progress, found);
    }
  }
  if (isFrameTag(tag)) return enterFrame(element, setting, found);
  if (GAP_TAGS.has(tag) || isClosedHost(element)) found.gaps.push(element);
  return tag !== "select" && hasContent(element, tag) ? setting : null;
}

/**
 * Whether a field only carries a widget's value into its form: neither keys nor eyes can reach it.
 * @param {Element} element
 * @param {string} tag
 */
function isValueCarrier(element, tag) {
  const isText = tag === "input" && /** @type {HTMLInputElement} */ (element).type === "text";
  if ((!isText && tag !== "select") || attributeOf(element, "tabindex") !== "-1") return false;
  const { opacity, clip, clipPath } = getComputedStyle(element);
  return opacity === "0" ? attributeOf(element, "aria-hidden") === "true" : clip !== "auto" || clipPath === "inset(50%)";
}

/**
 * Why an element is a control, as far as its style has no part in it.
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {boolean} marked Whether it has any attribute.
 */
function reasonOf(element, tag, role, marked) {
  switch (tag) {
    case "button":
    case "input":
    case "select":
    case "textarea":
      return Why.NATIVE;
    case "a":
      if (attributeOf(element, "href") !== null || attributeOf(element, "xlink:href") !== null) return Why.NATIVE;
      break;
    case "summary":
      if (tagOf(/** @type {Element} */ (elementAround(element))) === "details") return Why.NATIVE;
      break;
    case "audio":
    case "video":
      if (attributeOf(element, "controls") !== null) return Why.NATIVE;
      break;
    case "body":
      if (isEditingHost(element)) return Why.ROLE;
  }
  if (marked) {
    if (LEAF_ROLES.has(role) || OTHER_ROLES.has(role)) return Why.ROLE;
    if (attributeOf(element, "contenteditable") !== null && isEditingHost(element)) return Why.ROLE;
    if (parseInt(attributeOf(element, "tabindex") ?? "") >= 0) return Why.FOCUS;
    if (attributeOf(element, "draggable") === "true") return Why.FOCUS;
    if (attributeOf(element, "onclick") !== null) return Why.LISTENER;
  }
  return told.listening.has(element) ? Why.LISTENER : Why.NONE;
}

/**
 * @param {Element} frame
 * @param {Setting} setting
 * @param {Survey} found
 * @returns {Setting | null}
 */
function enterFrame(frame, setting, found) {
  const box = place(boxOf(frame), setting.at);
  if (!hasArea(box) || !isVisible(frame, SEEN)) return null;
  if (!frameDocument(frame)) {
    found.gaps.push(frame);
    return null;
  }
  const own = placementOf(frame);
  const { x, y, width, height } = place({ ...own, width: own.scaleX, height: own.scaleY }, setting.at);
  return { ...setting, pointer: false, clip: overlap(setting.clip, box), at: { x, y, scaleX: width, scaleY: height } };
}

/**
 * Lists a hidden checkbox, radio button or file input in the place of its label.
 * @param {HTMLLabelElement} label
 * @param {Setting} setting
 * @param {{ heading: Element | null }} progress
 * @param {Survey} found
 * @returns {boolean} Whether the label stands for a control, and so is none itself.
 */
function offerLabel(label, setting, progress, found) {
  const input = /** @type {HTMLInputElement | null} */ (label.control);
  if (!input) return false;
  const hidden = () => !isVisible(input, SEEN) || !hasArea(boxOf(input));
  if (["checkbox", "radio", "file"].includes(input.type) && hidden() && isVisible(label, SEEN)) {
    add(input, Why.NATIVE, extentOf(label), setting, progress, found);
  }
  return true;
}

/**
 * Lists an element if it can be seen.
 * @param {Element} element
 * @param {number} why
 * @param {Setting} setting
 * @param {{ heading: Element | null }} progress
 * @param {Survey} found
 */
function offer(element, why, setting, progress, found) {
  if (!isVisible(element, SEEN) && getComputedStyle(element).visibility !== "visible") return null;
  const extent = extentOf(element);
  const isPending = !hasArea(extent) && awaitsPicture(element);
  return add(element, why, isPending ? { x: extent.x, y: extent.y, width: 1, height: 1 } : extent, setting, progress, found);
}

/**
 * Whether an element with no area will take its size from a picture that has yet to arrive.
 * @param {Element} element
 */
function awaitsPicture(element) {
  if (tagOf(element) === "form") return false;
  const image = tagOf(element) === "img" ? /** @type {HTMLImageElement} */ (element) : element.querySelector("img");
  return image ? !image.complete && isVisible(image) : getComputedStyle(element).content.startsWith("url(");
}

/**
 * @param {Element} element
 * @param {number} why
 * @param {Box} extent
 * @param {Setting} setting
 * @param {{ heading: Element | null }} progress
 * @param {Survey} found
 */
function add(element, why, extent, setting, progress, found) {
  if (!hasArea(extent) || surveyed.controls.has(element)) return null;
  const box = place(extent, setting.at);
  const shown = hasArea(overlap(box, setting.clip)) || (hasArea(overlap(box, viewportBox())) && isOnTop(element, extent));
  const { owner, dialog, inert } = setting;
  const tier = shown ? Tier.VIEWPORT : box.y + box.height <= 0 ? Tier.ABOVE : Tier.BEYOND;
  /** @type {Control} */
  const control = { element, why, isLeaf: false, scrolls: false, inner: 0, texts: 0, owner, face: null, heading: progress.heading, dialog, inert, tier };
  for (let around = owner; around; around = around.owner) around.inner++;
  reserveKey(element);
  surveyed.controls.set(element, control);
  found.controls.push(control);
  return control;
}

/**
 * Whether an element shows although a scroller around it would clip it, as a fixed one does.
 * @param {Element} element
 * @param {Box} box
 */
function isOnTop(element, box) {
  /** @type {Element | null} */
  let outer = element;
  for (let levels = 0; outer && levels < 12; levels++, outer = /** @type {HTMLElement} */ (outer).offsetParent ?? null) {
    if (getComputedStyle(outer).position !== "fixed") continue;
    return holds(element, documentOf(element).elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
  }
  return false;
}

/**
 * Whether a control is more than the wrapper of another, or a parent that listens for its children.
 * @param {Control} control
 */
function standsAlone(control) {
  if (!isRedundant(control)) return true;
  surveyed.controls.delete(control.element);
  for (let around = control.owner; around; around = around.owner) around.inner--;
  return false;
}

/** @param {Control} control */
function isRedundant({ element, why, inner, owner }) {
  if (owner?.isLeaf && owner.inner === 1 && tagOf(element) === "a" && matches(owner.element, LINK_WRAPPERS)) {
    // A tab and the link in it are one control, unless the link has somewhere to lead.
    if (textOf(element).trim() === textOf(owner.element).trim()) owner.face = element;
    return owner.face !== null && (attributeOf(element, "href") ?? "#").startsWith("#");
  }
  if (inner === 0 || why > Why.FOCUS) return false;
  if (why === Why.FOCUS) {
    const isGroup = GROUP_KINDS.has(attributeOf(element, "role") ?? tagOf(element));
    if (!isGroup || attributeOf(element, "draggable") === "true") return false;
  }
  return why === Why.ITEM || (why === Why.LISTENER && inner > 3) || !hasTextOfItsOwn(element);
}

/**
 * Whether a plain clickable element holds one short text, which its entry shows whole.
 * @param {Control} control
 */
function isAllName({ element, why, inner, texts }) {
  if (why > Why.CURSOR || inner > 0 || texts !== 1) return false;
  return textOf(element).length < LONGEST_NAME && !matches(element, "[role],[title],[aria-label],[aria-labelledby]");
}

/** @param {Element} element */
function hasTextOfItsOwn(element) {
  const texts = documentOf(element).createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (!textOf(text).trim()) continue;
    let around = elementAround(text);
    while (around && around !== element && !surveyed.controls.has(around) && tagOf(around) !== "label") {
      around = elementAround(around);
    }
    if (around === element && isReadable(/** @type {Text} */ (text))) return true;
  }
  return false;
}

/**
 * Moves the controls of the topmost dialog to the front. Behind a native modal the rest are inert.
 * @param {Survey} found
 */
function applyModal({ controls, dialogs }) {
  const open = dialogs.filter((dialog) => hasArea(overlap(extentOf(dialog), viewportBox())));
  const native = open.filter((dialog) => matches(dialog, ":modal"));
  const declared = open.filter((dialog) => attributeOf(dialog, "aria-modal") === "true");
  const candidates = [native, declared, open].find((list) => list.length) ?? [];
  const modal = candidates.findLast(isUncovered) ?? candidates.at(-1);
  if (!modal) return;
  const page = documentOf(modal);
  for (const control of controls) {
    if (control.dialog && holds(modal, control.dialog)) {
      if (control.tier === Tier.VIEWPORT || candidates !== open) control.tier = Tier.MODAL;
    } else if (native.length && (page === document || holds(page, control.element))) {
      control.inert = true;
    }
  }
}

/** @param {Element} dialog */
function isUncovered(dialog) {
  const { x, y, width, height } = extentOf(dialog);
  const root = /** @type {Document} */ (dialog.getRootNode());
  return holds(dialog, root.elementFromPoint(x + width / 2, y + height / 2));
}

/**
 * The order of the list: an open modal, then the viewport, then the rest.
 * @param {Control[]} controls
 */
export function inListOrder(controls) {
  return controls.toSorted((a, b) => a.tier - b.tier);
}
