// One pass over the rendered page that finds what a person can operate. It is judged here, since
// counting 20,000 controls in Rust would mean sending them all. Every call comes through this
// loop, so it asks each element as little as it can.

import { IDENTITY, hasArea, intersection, intersects, transformBox } from "./boxes.js";
import {
  CHECK_PAINTED,
  CHECK_VISIBLE,
  LEAF_ROLES,
  Reason,
  Tier,
  applyModal,
  hasPaintedText,
  hasSemanticAttribute,
  isDisplayContents,
  isNameOnly,
  isOnTop,
  isValueCarrier,
  reasonOf,
  surveyed,
} from "./controls.js";
import { TAG_KINDS, TagKind, expectedBoundsOf, inherit, isItem, isPassive, styledReason } from "./element-info.js";
import { hidesProxyInput, isProxyInput } from "./editors.js";
import { hasContent } from "./facts.js";
import {
  boundsOf,
  frameTransformOf,
  isCollapsed,
  mapOf,
  overflows,
  scrollableOf,
  scrollerOfPage,
  viewportBox,
} from "./geometry.js";
import { ariaDefaultsOf } from "./internals.js";
import { reserveKey } from "./keys.js";
import { asChild, childrenInMarkup, elementsInMarkup, markupOf, readChildren } from "./markup.js";
import { keepUnlessRedundant } from "./redundant-controls.js";
import {
  DOCUMENT,
  ELEMENT,
  assignedTo,
  attributeOf,
  boxOf,
  elementsWithRole,
  flatParentElement,
  frameDocument,
  isClosedHost,
  isFrameTag,
  isVisible,
  matches,
  roleOf,
  shadowOf,
  styleOf,
  typeOf,
} from "./tree.js";
import { activity, watch } from "./watch.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./element-info.js").ElementInfo} ElementInfo */
/** @typedef {import("./element-info.js").Context} Context */
/** @typedef {import("./markup.js").Child} Child */
/** @typedef {import("./markup.js").Markup} Markup */

/** Which text a survey gathers: none, all but the names of links and buttons, or all. */
export const Gather = { NOTHING: 0, CONTENT: 1, ALL: 2 };

/**
 * Surveys the page, unless it is certain that the last survey would be repeated.
 * @param {number} gather
 * @param {string | null} [layout] How often the browser has computed style and layout, as of this call. Hovering, a
 * style sheet or an animation needs some of that, where it causes no mutation.
 */
export function survey(gather, layout = null) {
  const { last } = surveyed;
  if (last && last.gather >= gather && last.isStillValid(layout)) return last;
  surveyed.controls = new Map();
  surveyed.last = null;
  const found = new Survey(gather, layout);
  found.run();
  surveyed.last = found;
  return found;
}

/**
 * The same for a reading that ends before `end`. What lies past that is left out, unless it may be a modal dialog.
 * @param {Element | null} end
 * @param {string | null} [layout]
 */
export function surveyUpTo(end, layout = null) {
  const mayHaveModal = () =>
    [
      document.querySelector("dialog[open]"),
      ...["dialog", "alertdialog"].flatMap((role) => elementsWithRole(document, role)),
    ].some((dialog) => dialog?.checkVisibility());
  if (!end || surveyed.last?.isStillValid(layout) || mayHaveModal()) return void survey(Gather.NOTHING, layout);
  Object.assign(surveyed, { controls: new Map(), last: null });
  new Survey(Gather.NOTHING, layout).run(end);
}

export class Survey {
  /**
   * @param {number} gather
   * @param {string | null} layout
   */
  constructor(gather, layout) {
    this.gather = gather;
    this.layout = layout;
    this.revision = activity.revision;
    /** @type {[import("./geometry.js").Scrollable, number, number][]} What can scroll and how far it had, which needs no style and no layout. */
    this.offsets = [];
    /** @type {Control[]} In rendered order. */
    this.controls = [];
    /** @type {Text[]} */
    this.texts = [];
    /** @type {string[]} The data of each of `texts`. */
    this.words = [];
    /** @type {(Element | null)[]} The element around each of `texts`. */
    this.parents = [];
    /** @type {(Control | null)[]} The control around each of `texts`. */
    this.owners = [];
    /** @type {Element[]} */
    this.gaps = [];
    /** @type {Element[]} */
    this.dialogs = [];
    this.hasModal = false;
    /** @type {Element | null} */
    this.heading = null;
    this.viewport = viewportBox();
    /** @type {Child[]} */
    this.stack = [];
    /** @type {Context[]} */
    this.contexts = [];
  }

  /** @param {string | null} layout */
  isStillValid(layout) {
    if (layout === null || layout !== this.layout || activity.revision !== this.revision) return false;
    return this.offsets.every(([element, left, top]) => element.scrollLeft === left && element.scrollTop === top);
  }

  /** @param {Element | null} element */
  noteOffsets(element) {
    const scroller = element && scrollableOf(element);
    if (scroller) this.offsets.push([scroller, scroller.scrollLeft, scroller.scrollTop]);
  }

  /** @param {Element} [end] The element before which it stops. */
  run(end) {
    const { stack, contexts } = this;
    this.enterRoot(
      document,
      {
        pointer: false,
        owner: null,
        dialog: null,
        inert: false,
        clip: this.viewport,
        transform: IDENTITY,
      },
      false,
    );
    for (let child = stack.pop(); child; child = stack.pop()) {
      const context = /** @type {Context} */ (contexts.pop());
      if ("element" in child) {
        if (child.element === end) break;
        this.visit(child, context);
        continue;
      }
      this.texts.push(child.text);
      this.words.push(child.data);
      this.parents.push(child.parent);
      this.owners.push(context.owner);
      if (context.owner) context.owner.texts++;
    }
    this.controls = this.controls.filter(keepUnlessRedundant);
    if (this.gather) for (const control of this.controls) control.isLeaf ||= isNameOnly(control);
    this.hasModal = applyModal(this);
  }

  /**
   * @param {Document | ShadowRoot} root
   * @param {Context} context
   * @param {boolean} withText
   */
  enterRoot(root, context, withText) {
    watch(root);
    if (typeOf(root) === DOCUMENT) this.noteOffsets(scrollerOfPage(/** @type {Document} */ (root)));
    this.push(
      readChildren(root).filter((child) => withText || "element" in child),
      context,
    );
  }

  /**
   * @param {Child[]} children The last first.
   * @param {Context} context
   */
  push(children, context) {
    for (let index = 0; index < children.length; index++) {
      this.stack.push(children[index]);
      this.contexts.push(context);
    }
  }

  /**
   * @param {Markup} markup
   * @param {Context} parent
   */
  visit(markup, parent) {
    const { element, tag, names } = markup;
    const tagKind = TAG_KINDS.get(tag) ?? TagKind.PLAIN;
    if (tagKind === TagKind.SKIPPED) return;
    markup.isSemantic ??= hasSemanticAttribute(names);
    const isSemantic = markup.isSemantic || ariaDefaultsOf(element, tag).role !== undefined;
    if ((isSemantic || tag === "select") && isValueCarrier(element, tag)) return;
    const role = isSemantic ? roleOf(element) : "";
    const reason = reasonOf(markup, role, isSemantic);
    const root = shadowOf(element);
    const elements = elementsInMarkup(markup);
    // Inside a link or a button, computed style cannot make an element a control.
    const isInName = parent.owner?.isLeaf === true;
    const wantsText = this.gather > (isInName ? Gather.CONTENT : Gather.NOTHING);

    const isClosedDetails = tag === "details" && !names.includes("open");
    const isHost = root !== null || isClosedHost(element);
    const isPlain =
      tagKind <= TagKind.PHRASE && !reason && !isSemantic && !isHost && !isItem(tag, parent) && !isClosedDetails;
    if (isPlain && isInName && !wantsText) return this.push(elements, parent);

    // Most elements are a coloured word or a line of text. Whether one shows matters only if it has a cursor or scrolls.
    if (isPlain && !elements.length && (isInName || isPassive(element, tagKind, parent.pointer))) {
      if (wantsText && hasPaintedText(element)) this.push(childrenInMarkup(markup), parent);
      return;
    }

    const isPainted = isVisible(element, CHECK_PAINTED);
    if (!isPainted && !isVisible(element) && !isDisplayContents(element)) return;
    const isStyleRead = !isInName && reason !== Reason.NATIVE;
    /** @type {ElementInfo} */
    const info = {
      element,
      tag,
      markup,
      role,
      isSemantic,
      reason,
      isPainted,
      isStyleRead,
      isClosedDetails,
      scrolls: false,
    };
    let context = inherit(info, parent);
    info.reason = Math.max(reason, styledReason(info, parent, context.pointer));
    if (isStyleRead && !this.measure(info, elements.length > 0 || root !== null)) return;
    if (info.scrolls)
      context = { ...context, clip: intersection(parent.clip, transformBox(boxOf(element), parent.transform)) };
    context = this.addIfControl(info, parent, this.enterDialogOrInert(info, context));
    if (tagKind === TagKind.HEADING || role === "heading") this.heading = element;
    if (tagKind === TagKind.GAP || isClosedHost(element)) this.gaps.push(element);
    this.descend(info, context, root);
  }

  /**
   * Finds out whether an element scrolls.
   * @param {ElementInfo} info
   * @param {boolean} holdsElements
   * @returns {boolean} False if it is folded up, and so shows nothing.
   */
  measure(info, holdsElements) {
    const { element } = info;
    const { overflow } = styleOf(element);
    if (overflow === "visible") return true;
    const clientSize = { width: element.clientWidth, height: element.clientHeight };
    const isThin = Math.min(clientSize.width, clientSize.height) <= 1;
    if (isThin && isCollapsed(element, styleOf(element))) return isProxyInput(element) || hidesProxyInput(element);
    // Some lists close to a pixel, so that screen readers still have their options.
    if (isThin && (info.role === "listbox" || info.role === "menu") && styleOf(element).clip !== "auto") return false;
    info.scrolls = overflows(element, overflow, clientSize);
    if (info.scrolls || (holdsElements && overflow.includes("hidden"))) this.noteOffsets(element);
    return true;
  }

  /**
   * The context for an element's children, updated if the element is a dialog or is inert.
   * @param {ElementInfo} look
   * @param {Context} context
   * @returns {Context}
   */
  enterDialogOrInert({ element, tag, role, isSemantic }, context) {
    if (tag === "dialog" || role === "dialog" || role === "alertdialog") {
      const inert = context.inert && !matches(element, ":modal");
      context = { ...context, dialog: element, clip: this.viewport, inert };
      if (isVisible(element, CHECK_VISIBLE)) this.dialogs.push(element);
    }
    return isSemantic && attributeOf(element, "inert") !== null ? { ...context, inert: true } : context;
  }

  /**
   * Lists an element if it is a control, and those that it stands for.
   * @param {ElementInfo} look
   * @param {Context} parent
   * @param {Context} context
   * @returns {Context} The context for the element's children.
   */
  addIfControl({ element, tag, markup, role, isSemantic, reason, isPainted, scrolls }, parent, context) {
    if ((tag === "body" || tag === "html") && reason < Reason.ROLE) reason = Reason.NONE;
    if (tag === "label" && this.addLabelledInput(/** @type {HTMLLabelElement} */ (element), parent))
      reason = Reason.NONE;
    if (scrolls) reason = Math.max(reason, Reason.SCROLL);
    const isListed = reason && (isPainted || styleOf(element).visibility === "visible");
    const control = isListed ? this.add(markup, reason, expectedBoundsOf(element), context, parent.clip) : null;
    if (control) {
      control.scrolls = scrolls;
      control.isLeaf = tag === "a" || tag === "button" || LEAF_ROLES.has(role);
      if (context === parent) context = { ...parent };
      context.owner = control;
    }
    if (tag === "img" && isSemantic) {
      for (const area of mapOf(element)?.querySelectorAll("area[href],area[onclick]") ?? []) {
        this.add(markupOf(area), Reason.NATIVE, boundsOf(area), context, context.clip);
      }
    }
    return context;
  }

  /**
   * Goes on to what is rendered inside an element.
   * @param {ElementInfo} look
   * @param {Context} context
   * @param {ShadowRoot | null} root
   */
  descend({ element, tag, markup, isPainted, isClosedDetails }, context, root) {
    if (isFrameTag(tag)) return this.enterFrame(element, context);
    if (tag === "select" || !hasContent(element, tag)) return;
    const gathers = this.gather > (context.owner?.isLeaf ? Gather.CONTENT : Gather.NOTHING);
    const withText = gathers && !isClosedDetails && (isPainted || hasPaintedText(element));
    const assigned = tag === "slot" ? assignedTo(element) : null;
    if (root) return this.enterRoot(root, context, withText);
    if (!assigned?.length) return this.push(withText ? childrenInMarkup(markup) : elementsInMarkup(markup), context);
    const nodes = assigned.filter((node) => withText || typeOf(node) === ELEMENT).reverse();
    this.push(
      nodes.flatMap((node) => asChild(node) ?? []),
      context,
    );
  }

  /**
   * @param {Element} frame
   * @param {Context} context
   */
  enterFrame(frame, context) {
    const box = transformBox(boxOf(frame), context.transform);
    if (!hasArea(box) || !isVisible(frame, CHECK_VISIBLE)) return;
    const inner = frameDocument(frame);
    if (!inner) {
      this.gaps.push(frame);
      return;
    }
    const transform = frameTransformOf(frame);
    const { x, y, width, height } = transformBox(
      { ...transform, width: transform.scaleX, height: transform.scaleY },
      context.transform,
    );
    const placed = { x, y, scaleX: width, scaleY: height };
    this.enterRoot(
      inner,
      { ...context, pointer: false, clip: intersection(context.clip, box), transform: placed },
      false,
    );
  }

  /**
   * Lists a hidden checkbox, radio button or file input in the place of its label.
   * @param {HTMLLabelElement} label
   * @param {Context} context
   * @returns {boolean} Whether the label stands for a control, and so is none itself.
   */
  addLabelledInput(label, context) {
    const input = /** @type {HTMLInputElement | null} */ (label.control);
    if (!input) return false;
    const hidden = () => !isVisible(input, CHECK_VISIBLE) || !hasArea(boxOf(input));
    if (["checkbox", "radio", "file"].includes(input.type) && hidden() && isVisible(label, CHECK_VISIBLE)) {
      this.add(markupOf(input), Reason.NATIVE, boundsOf(label), context, context.clip);
    }
    return true;
  }

  /**
   * @param {Markup} markup
   * @param {number} reason
   * @param {Box} extent
   * @param {Context} setting
   * @param {Box} clip
   */
  add(markup, reason, extent, { owner, dialog, inert, transform }, clip) {
    const { element, tag } = markup;
    const box = transform === IDENTITY ? extent : transformBox(extent, transform);
    if (!hasArea(box) || (tag === "input" && surveyed.controls.has(element))) return null;
    const shown = intersects(box, clip) || (intersects(box, this.viewport) && isOnTop(element, extent));
    const tier = shown ? Tier.VIEWPORT : box.y + box.height <= 0 ? Tier.ABOVE : Tier.BEYOND;
    /** @type {Control} */
    const control = {
      element,
      tag,
      markup,
      reason,
      isLeaf: false,
      scrolls: false,
      inner: 0,
      texts: 0,
      owner,
      innerLink: null,
      heading: this.heading,
      dialog,
      inert,
      tier,
      box,
    };
    for (let ancestor = owner; ancestor; ancestor = ancestor.owner) ancestor.inner++;
    // Wrappers between this control and an enclosing link or button were not measured, and may scroll.
    for (let ancestor = owner?.isLeaf ? element : null; ancestor && ancestor !== owner?.element;) {
      this.noteOffsets((ancestor = flatParentElement(ancestor)));
    }
    reserveKey(element);
    surveyed.controls.set(element, control);
    this.controls.push(control);
    return control;
  }
}
