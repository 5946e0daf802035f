// What a pick may say about an element. Nothing private is written, so none of it leaves the page.

import { hasArea, intersection } from "../../dom-reader/collector/boxes.js";
import { calls } from "../../dom-reader/collector/calls.js";
import { Capture } from "../../dom-reader/collector/capture.js";
import { PLAIN_SIGHT, sightInside } from "../../dom-reader/collector/concealment.js";
import { Fact, isEditingHost, isRendered, letterFacts } from "../../dom-reader/collector/facts.js";
import { boundsOf, frameTransformOf, textBox, toViewport, viewportBox } from "../../dom-reader/collector/geometry.js";
import { elementOf, keyOf } from "../../dom-reader/collector/keys.js";
import { rowOf } from "../../dom-reader/collector/rows.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  allRoots,
  boxOf,
  dataOf,
  documentOf,
  flatContains,
  flatParentElement,
  frameDocument,
  hostInfo,
  isFrameTag,
  matches,
  nextElementOf,
  parentOf,
  previousElementOf,
  renderedParent,
  roleOf,
  rootOf,
  tagOf,
  textOf,
  typeOf,
  walk,
} from "../../dom-reader/collector/tree.js";

/** @typedef {import("../../dom-reader/collector/boxes.js").Box} Bounds */

const SENSITIVE_REGION = "[data-sensitive]";
/** Elements that show what somebody has entered. */
const INPUT_CONTROLS = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select";
const INPUT_ROLES = new Set(["textbox", "searchbox", "combobox", "spinbutton", "slider"]);
const HIDDEN_FACTS = Fact.TRANSPARENT | Fact.ZERO_SIZE | Fact.CONCEALED;
const MAX_TREE_PATH_LENGTH = 480;
const MAX_LOOKALIKES = 100;

export const picking = {
  /** @type {Element | null} The picker's overlay, which captures leave out. */
  shield: null,
};

/**
 * Runs `work` with closed shadow roots entered or not, overriding the host's setting.
 * @template T
 * @param {boolean} entersClosedRoots
 * @param {() => T} work
 */
export function withClosedRoots(entersClosedRoots, work) {
  const before = hostInfo.entersClosedRoots;
  hostInfo.entersClosedRoots = entersClosedRoots;
  try {
    return work();
  } finally {
    hostInfo.entersClosedRoots = before;
  }
}

/** @param {Element} element */
function isPrivate(element) {
  return (
    matches(element, `${SENSITIVE_REGION},${INPUT_CONTROLS}`) ||
    INPUT_ROLES.has(roleOf(element)) ||
    isEditingHost(element)
  );
}

/**
 * What a click on an element picks: the private region or the drawing that it is part of, or else itself.
 * @param {Element} element
 */
export function pickTargetOf(element) {
  let target = element;
  for (let ancestor = /** @type {Element | null} */ (element); ancestor; ancestor = flatParentElement(ancestor)) {
    const isShape =
      ancestor === target && /^(path|use|circle|rect|line|polygon|polyline|ellipse)$/.test(tagOf(ancestor));
    if (isShape) target = /** @type {SVGElement} */ (ancestor).ownerSVGElement ?? ancestor;
    if (isPrivate(ancestor)) target = ancestor;
  }
  return target;
}

/**
 * Whether text lies where no scrolling reaches or, with `now`, outside what is scrolled into view.
 * @param {Node} text
 * @param {boolean} now
 */
function isOutOfSight(text, now) {
  const textRect = textBox(text);
  const view = documentOf(text).defaultView;
  if (!textRect || !view) return true;
  if (!now) return textRect.right + view.scrollX < -1000 || textRect.bottom + view.scrollY < -1000;
  let box = intersection(toViewport(textRect, text), viewportBox());
  let escapes = false;
  for (let ancestor = flatParentElement(text); ancestor && hasArea(box); ancestor = flatParentElement(ancestor)) {
    const { overflow, position, display } = getComputedStyle(ancestor);
    const isFrame = isFrameTag(tagOf(ancestor));
    escapes &&= !isFrame && position === "static";
    const clips =
      overflow !== "visible" && !/^(inline|contents)$/.test(display) && !/^(html|body)$/.test(tagOf(ancestor));
    if (isFrame || (clips && !escapes)) box = intersection(box, toViewport(boxOf(ancestor), ancestor));
    escapes ||= position === "absolute";
    if (position === "fixed" && documentOf(ancestor) === document) break;
  }
  return !hasArea(box);
}

class PickedCapture extends Capture {
  /**
   * @param {Element} element
   * @param {boolean} inView Whether to leave out the text that is out of view.
   */
  constructor(element, inView) {
    super();
    this.inView = inView;
    this.readsMeaning = false;
    const [row, heading] = inView ? [null, null] : [rowOf(element, null), headingBefore(element)];
    this.keepSubtree(element);
    for (const ancestor of [row, heading]) if (ancestor) this.keepFirstNodes(ancestor, 200, false);
    this.subjects.set(element, { row, heading, selector: treePathOf(element) });
  }

  /** @type {Capture["writeElement"]} */
  writeElement(element, tag, parent) {
    if (element === picking.shield || !isRendered(element, tag)) return null;
    const index = this.records.length;
    const childParent = super.writeElement(element, tag, parent);
    const record = this.records[index];
    if (!record) return null;
    const isHidden = (record[2] & HIDDEN_FACTS) !== 0;
    const isRedacted = isHidden || matches(element, SENSITIVE_REGION);
    const attributes = /** @type {string[] | undefined} */ (record[4]?.a);
    if (record[4] && attributes) {
      const stays = (/** @type {string} */ name) =>
        isRedacted ? name === "role" || name === "type" : !name.startsWith("aria-value");
      record[4].a = attributes.filter((_, at) => stays(attributes[at - (at % 2)]));
    }
    return isHidden || isPrivate(element) ? null : childParent;
  }

  /** @type {Capture["writeText"]} */
  writeText(node, parent) {
    const { element, style } = parent;
    if (
      !element ||
      !style ||
      style.visibility !== "visible" ||
      letterFacts(node, element, style, parent.sight) & HIDDEN_FACTS
    )
      return;
    if (!dataOf(node).trim() || !isOutOfSight(node, this.inView)) super.writeText(node, parent);
  }

  /** @type {Capture["writeOutOfScopeLabel"]} */
  writeOutOfScopeLabel(label) {
    for (let ancestor = flatParentElement(label); ancestor; ancestor = flatParentElement(ancestor)) {
      const { isConcealed } = sightInside(ancestor, getComputedStyle(ancestor), null, PLAIN_SIGHT);
      if (isConcealed || isPrivate(ancestor)) return undefined;
    }
    return super.writeOutOfScopeLabel(label);
  }
}

/**
 * The last heading that is rendered before an element, or around it.
 * @param {Element} element
 */
function headingBefore(element) {
  for (let current = /** @type {Element | null} */ (element); current;) {
    const [root, start] = [rootOf(current), current];
    const isBefore = (/** @type {Element} */ heading) =>
      heading.compareDocumentPosition(start) & Node.DOCUMENT_POSITION_FOLLOWING;
    const found = [...root.querySelectorAll("h1,h2,h3,h4,h5,h6,[role*=heading i]")].findLast(
      (heading) =>
        (/^h[1-6]$/.test(tagOf(heading)) || roleOf(heading) === "heading") &&
        isBefore(heading) &&
        isRendered(heading, ""),
    );
    if (found) return found;
    current = /** @type {Element | null} */ (renderedParent(root));
  }
  return null;
}

/**
 * A selector of tags and positions. Of a very deep one, the end.
 * @param {Element} element
 */
function treePathOf(element) {
  let path = "";
  let joint = "";
  for (let current = /** @type {Element | null} */ (element); current;) {
    const tag = tagOf(current);
    let position = 1;
    let hasTwin = false;
    for (let other = previousElementOf(current); other; other = previousElementOf(other), position++)
      hasTwin ||= tagOf(other) === tag;
    for (let other = nextElementOf(current); other && !hasTwin; other = nextElementOf(other))
      hasTwin = other !== picking.shield && tagOf(other) === tag;
    const longer = `${CSS.escape(tag)}${hasTwin ? `:nth-child(${position})` : ""}${joint}${path}`;
    if (path && longer.length > MAX_TREE_PATH_LENGTH) break;
    path = longer;
    /** @type {Node | null} */
    const parent = tag === "body" ? null : parentOf(current);
    const isInner = parent !== null && typeOf(parent) === ELEMENT;
    joint = isInner ? " > " : " >>> ";
    current = /** @type {Element | null} */ (isInner ? parent : renderedParent(rootOf(current)));
  }
  return path;
}

/** An element with all of its text, and with only that in view. */
calls.capturePicked = (key) =>
  withClosedRoots(false, () => [false, true].map((inView) => new PickedCapture(elementOf(key), inView).finish()));

/** The elements that a reference may mean: that at its path first, then those that hold its first word. */
calls.referenceCandidates = (path, word) =>
  withClosedRoots(false, () => {
    const tag = path
      .split(" ")
      .pop()
      ?.replace(/:nth-child.*/, "");
    const all = allRoots().flatMap((root) =>
      [...root.querySelectorAll("*")].filter((candidate) => CSS.escape(tagOf(candidate)) === tag),
    );
    const shown = all.filter((candidate) => isRendered(candidate, "") && pickTargetOf(candidate) === candidate);
    const position = Number(/(\d+)\)$/.exec(path)?.[1] ?? 0);
    const atPath = shown.filter(
      (candidate) => (!position || matches(candidate, `:nth-child(${position})`)) && treePathOf(candidate) === path,
    );
    const withWord = shown.filter((candidate) => textOf(candidate).toLowerCase().includes(word.toLowerCase()));
    const chosen = [...new Set([...atPath, ...(withWord.length ? withWord : shown)])];
    return {
      captures: chosen.slice(0, MAX_LOOKALIKES).map((candidate) => new PickedCapture(candidate, false).finish()),
      isComplete: chosen.length <= MAX_LOOKALIKES,
    };
  });

/** The part of the viewport that a picture of an element would show. */
calls.screenshotArea = (key, margin) => {
  const element = elementOf(key);
  const { x, y, width, height } = toViewport(boundsOf(element), element);
  const area = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  return { area: intersection(area, viewportBox()), viewport: viewportBox() };
};

/** Finds private content in a part of the viewport, and the cross-origin frames there that Rust must check. */
calls.privateContentIn = (area, wantsText) =>
  withClosedRoots(true, () => {
    const shows = (/** @type {Bounds | null} */ box, /** @type {Node} */ node) =>
      box !== null && hasArea(intersection(toViewport(box, node), area));
    const found = {
      reason: /** @type {string | null} */ (null),
      text: "",
      frames: /** @type {[number, Bounds][]} */ ([]),
    };
    /** @type {Element | null} */
    let region = null;
    walk(document, (node, tag) => {
      if (region && !flatContains(region, node)) region = null;
      const element = /** @type {Element} */ (node);
      if (tag && (element === picking.shield || !isRendered(element, tag))) return SKIP;
      if (tag && !region && isPrivate(element)) region = element;
      const isFrame = isFrameTag(tag);
      if (!region && !isFrame && !(wantsText && dataOf(node))) return;
      if (!shows(tag ? boxOf(element) : textBox(node), node)) return isFrame ? SKIP : undefined;
      if (region) {
        found.reason = matches(region, SENSITIVE_REGION)
          ? "a sensitive region would show in it"
          : "an input would show in it";
        return STOP;
      }
      found.text += dataOf(node);
      if (isFrame && !frameDocument(element)) found.frames.push([keyOf(element), areaInside(element, area)]);
    });
    return found;
  });

/**
 * Moves a box from our viewport into that of a frame.
 * @param {Element} frame
 * @param {Bounds} area
 */
function areaInside(frame, area) {
  const { x, y, scaleX, scaleY } = frameTransformOf(frame);
  const unit = toViewport({ x, y, width: scaleX, height: scaleY }, frame);
  const shown = intersection(area, toViewport(boxOf(frame), frame));
  return {
    x: (shown.x - unit.x) / unit.width,
    y: (shown.y - unit.y) / unit.height,
    width: shown.width / unit.width,
    height: shown.height / unit.height,
  };
}
