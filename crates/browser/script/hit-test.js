// Finds a point at which real input reaches an element.

import { hasArea, intersection, transformBox } from "../../dom-reader/collector/boxes.js";
import { calls } from "../../dom-reader/collector/calls.js";
import { labelsOf } from "../../dom-reader/collector/labels.js";
import { surveyed } from "../../dom-reader/collector/controls.js";
import {
  ancestorFrames,
  boundsOf,
  frameTransformOf,
  imageOf,
  isRootOrBody,
  toViewport,
} from "../../dom-reader/collector/geometry.js";
import { elementOf, keyOf } from "../../dom-reader/collector/keys.js";
import {
  attributeOf,
  boxOf,
  documentOf,
  flatContains,
  flatParentElement,
  isVisible,
  matches,
  roleOf,
  rootOf,
  shadowOf,
  tagOf,
  textOf,
} from "../../dom-reader/collector/tree.js";
import { nextFrame } from "./activity.js";
import { isCopyOf, isDecoration, isOwnLayer } from "./layers.js";
import { rangeOfWords, scrollToRange } from "./text-range.js";

/** @typedef {import("../../dom-reader/collector/boxes.js").Box} Area */
/** @typedef {{ point: Protocol.Point } | { cover: Element | null }} HitResult */

/** @typedef {Protocol.HitOptions & { words?: string | null }} HitRequest The element was found by `words`, which are hit where they show. */

/** Where in a box to try, as fractions: the centre first. */
const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];
const SAMPLE_POINTS = FRACTIONS.flatMap((y) => FRACTIONS.map((x) => ({ x, y })));
/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];
/** How many of the drawn ancestors of a control that cannot be reached are tried for hovering. */
const MAX_HOVER_TRIES = 5;

export const lastHitTest = { decoration: /** @type {Element | null} */ (null) };

/**
 * The innermost element at a point of a document's viewport.
 * @param {Document} page
 * @param {Protocol.Point} point
 */
export function elementAt(page, { x, y }) {
  let element = page.elementFromPoint(x, y);
  for (let root = element && shadowOf(element); root; root = element && shadowOf(element)) {
    // Slotted text counts as its host, though what draws it is the element around the slot.
    const inner = root
      .elementsFromPoint(x, y)
      .find((candidate) => flatContains(/** @type {Element} */ (element), candidate));
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

/**
 * How well input at `hit` serves for `element`: 2 if it reaches it, 1 if it does through the one
 * control inside it, and 0 if not.
 * @param {Element} element
 * @param {Element | null} hit
 */
export function hitQuality(element, hit) {
  const control = surveyed.controls.get(element);
  const goal = hit && [element, ...labelsOf(element)].find((candidate) => flatContains(candidate, hit));
  if (hit && !goal && (isCopyOf(hit, element) || (tagOf(element) === "canvas" && isOwnLayer(hit, element)))) return 1;
  if (!hit || !goal) {
    // Plain text that lets the pointer through is clicked by way of what holds it.
    const isPassive = !control && getComputedStyle(element).pointerEvents === "none";
    return hit && isPassive && !isRootOrBody(hit) && flatContains(hit, element) ? 1 : 0;
  }
  /** @type {Element | null} */
  let inner = hit;
  for (; inner && inner !== goal; inner = flatParentElement(inner)) {
    if (inner !== element && inner !== control?.innerLink && surveyed.controls.has(inner)) {
      return goal === element && (control?.inner ?? 0) <= 1 ? 1 : 0;
    }
  }
  return 2;
}

/**
 * The part of an open menu's or tree's item that has its own words. The rest holds its children, and does not listen.
 * @param {Element} item
 */
function titleOf(item) {
  const group =
    surveyed.controls.get(item)?.inner && /^(menuitem|treeitem)$/.test(roleOf(item)) && item.lastElementChild;
  if (!group || !(matches(group, "ul,ol,:has(li)") || /^(menu|group)$/.test(roleOf(group)))) return null;
  return [...item.children].find((child) => child !== group && textOf(child).trim()) ?? null;
}

/**
 * The boxes in which an element may be hit, cut to what its scrollers show.
 * @param {Element} element
 * @returns {Area[]}
 */
export function hitBoxesOf(element) {
  const view = /** @type {Window} */ (documentOf(element).defaultView);
  const viewport = { x: 0, y: 0, width: view.innerWidth, height: view.innerHeight };
  let clip = viewport;
  for (
    let ancestor = flatParentElement(element);
    ancestor && documentOf(ancestor) === view.document;
    ancestor = flatParentElement(ancestor)
  ) {
    if (!isRootOrBody(ancestor) && getComputedStyle(ancestor).overflow !== "visible")
      clip = intersection(clip, boxOf(ancestor));
  }
  const lines = tagOf(element) === "form" ? [] : [...element.getClientRects()].filter(hasArea).slice(0, 6);
  const boxes = lines.length ? lines : [boundsOf(element)];
  // Positioned content can lie outside the clip.
  return [...boxes.map((box) => intersection(box, clip)), ...boxes.map((box) => intersection(box, viewport))].filter(
    hasArea,
  );
}

/**
 * Follows a point out through the frames around an element.
 * @param {Element} element
 * @param {Protocol.Point} inner
 * @returns {HitResult}
 */
function throughFrames(element, inner) {
  let point = inner;
  for (const frame of ancestorFrames(element)) {
    const { x, y } = transformBox({ ...point, width: 0, height: 0 }, frameTransformOf(frame));
    point = { x, y };
    const hit = elementAt(documentOf(frame), point);
    if (hit !== frame) return { cover: hit };
  }
  return { point };
}

/**
 * @param {Element} element
 * @param {HitRequest} aim
 * @returns {HitResult}
 */
function findHitPoint(element, { offset, forTyping, forDrop }) {
  lastHitTest.decoration = null;
  const page = documentOf(element);
  const corner = boundsOf(element);
  const innerLink = surveyed.controls.get(element)?.innerLink;
  const parts = offset ? [] : [innerLink ?? titleOf(element) ?? [], element, labelsOf(element)].flat();
  const areas = parts.flatMap(hitBoxesOf);
  const points = areas.flatMap((area) =>
    SAMPLE_POINTS.map(({ x, y }) => ({ x: area.x + area.width * x, y: area.y + area.height * y })),
  );
  /** @type {HitResult | null} */
  let fallback = null;
  /** @type {Element | null} */
  let cover = null;
  for (const point of offset ? [{ x: corner.x + offset.x, y: corner.y + offset.y }] : points) {
    const hit = elementAt(page, point);
    let quality = offset && hit && flatContains(element, hit) ? 2 : hitQuality(element, hit);
    if (!quality && forDrop && hit && isOwnLayer(hit, element)) quality = 1;
    if (!quality && forTyping && hit && isDecoration(element, hit)) {
      quality = 1;
      lastHitTest.decoration ??= hit;
    }
    const outer = quality ? throughFrames(element, point) : { cover: hit };
    if (!("point" in outer)) cover ??= outer.cover;
    else if (quality === 2) return outer;
    else fallback ??= outer;
  }
  return fallback ?? { cover };
}

/**
 * A point on the words by which an element was found, unless it is a control whose text is only its name.
 * @param {Element} element
 * @param {HitRequest} request
 * @returns {Promise<HitResult | null>} Null if the words cannot be hit.
 */
async function findPointOnWords(element, { words, offset, forTyping }) {
  const range =
    words && !offset && !forTyping && !surveyed.controls.get(element)?.isLeaf && rangeOfWords(element, words);
  if (!range) return null;
  const look = () => {
    for (const { x, y, width, height } of [...range.getClientRects()].filter(hasArea).slice(0, 6)) {
      const point = { x: x + width / 2, y: y + height / 2 };
      const outer = hitQuality(element, elementAt(documentOf(element), point)) ? throughFrames(element, point) : null;
      if (outer && "point" in outer) return outer;
    }
    return null;
  };
  const first = look();
  if (first) return first;
  scrollTargetOf(element).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  scrollToRange(range);
  await nextFrame();
  await nextFrame();
  return look();
}

/**
 * Why an element cannot be operated, whatever lies over it.
 * @param {Element} element
 * @param {boolean} mustBeEnabled
 * @returns {Protocol.Obstacle | null}
 */
export function obstacleOf(element, mustBeEnabled) {
  const control = surveyed.controls.get(element);
  const shown = (/** @type {Element} */ candidate) => isVisible(candidate, { visibilityProperty: true });
  const isBoxless = tagOf(element) === "area" || getComputedStyle(element).display === "contents";
  if (!isBoxless && !shown(element) && !(control && labelsOf(element).some(shown))) return "hidden";
  /** @type {Element | null} */
  let ancestor = element;
  for (; ancestor; ancestor = flatParentElement(ancestor)) {
    if (attributeOf(ancestor, "inert") !== null) return "inert";
    const isDisabled = tagOf(ancestor) !== "fieldset" && matches(ancestor, ":disabled");
    if (mustBeEnabled && (isDisabled || attributeOf(ancestor, "aria-disabled") === "true")) return "disabled";
    if (matches(ancestor, ":modal")) break;
  }
  return null;
}

/**
 * The element that has to be scrolled to, in order to show this one.
 * @param {Element} element
 */
export function scrollTargetOf(element) {
  if (tagOf(element) === "area") return imageOf(element) ?? element;
  const label = labelsOf(element).find((candidate) => hasArea(boxOf(candidate)));
  const box = boxOf(element);
  if (label && (box.width <= 1 || box.x + box.width < -1000)) return label;
  let part = element;
  while (!isVisible(part) && flatParentElement(part)) part = /** @type {Element} */ (flatParentElement(part));
  return part === element ? part : ([...element.children].find((child) => isVisible(child)) ?? part);
}

/**
 * The outermost dialog or positioned ancestor of `hit` that covers `element`, to name in an error.
 * @param {Element} hit
 * @param {Element} element
 */
function coveringContainer(hit, element) {
  let cover = hit;
  /** @type {Element | null} */
  let ancestor = hit;
  for (; ancestor && !flatContains(ancestor, element); ancestor = flatParentElement(ancestor)) {
    const floats = /fixed|sticky|absolute/.test(getComputedStyle(ancestor).position);
    if (floats || ["dialog", "alertdialog"].includes(roleOf(ancestor))) cover = ancestor;
  }
  return cover;
}

calls.hitPoint = async (key, words, options) => {
  const element = elementOf(key);
  const request = { ...options, words };
  const obstacle = obstacleOf(element, request.mustBeEnabled);
  if (obstacle) return { obstacle };
  const start = { x: scrollX, y: scrollY };
  let result = (await findPointOnWords(element, request)) ?? findHitPoint(element, request);
  let scrolled = false;
  for (const block of ALIGNMENTS) {
    if ("point" in result) break;
    const before = toViewport(boundsOf(element), element);
    scrollTargetOf(element).scrollIntoView({
      block,
      inline: block === "center" ? "nearest" : "center",
      behavior: "instant",
    });
    const after = toViewport(boundsOf(element), element);
    if (before.x === after.x && before.y === after.y && window === top) continue;
    scrolled = true;
    // Sticky bars and virtual lists answer a scroll in the next frame.
    await nextFrame();
    await nextFrame();
    result = findHitPoint(elementOf(key), request);
  }
  if ("point" in result) return { point: result.point, area: toViewport(boundsOf(element), element), scrolled };
  if (result.cover) scrollTo({ left: start.x, top: start.y, behavior: "instant" });
  if (!result.cover || (flatContains(result.cover, element) && !hasPositionedPseudoElement(result.cover))) {
    return { obstacle: getComputedStyle(element).pointerEvents === "none" ? "noPointerEvents" : "unreachable" };
  }
  return { cover: keyOf(coveringContainer(result.cover, element)) };
};

/** A point on the nearest ancestor that the pointer can reach. Hovering there hovers all the further ones too. */
calls.hoverPointAround = async (key) => {
  let ancestor = flatParentElement(elementOf(key));
  for (let tries = 0; ancestor && !isRootOrBody(ancestor) && tries < MAX_HOVER_TRIES;) {
    if (hasArea(boxOf(ancestor)) && !obstacleOf(ancestor, false)) {
      tries++;
      const options = { offset: null, mustBeEnabled: false, forTyping: false, forDrop: false };
      const result = await calls.hitPoint(keyOf(ancestor), null, options);
      if ("point" in result) return result.point;
    }
    ancestor = flatParentElement(ancestor);
  }
  return null;
};

/**
 * Whether an element covers its own content with `::before` or `::after`, as a loading veil does.
 * @param {Element} element
 */
function hasPositionedPseudoElement(element) {
  return ["::before", "::after"].some((part) => /absolute|fixed/.test(getComputedStyle(element, part).position));
}

/** Maps a point from the viewport of a frame of another origin into that of this script's document. */
calls.hitPointFromFrame = (key, point) => {
  const frame = elementOf(key);
  const { x, y } = transformBox({ ...point, width: 0, height: 0 }, frameTransformOf(frame));
  const hit = elementAt(documentOf(frame), { x, y });
  const result = hit === frame ? throughFrames(frame, { x, y }) : { cover: hit };
  if ("point" in result) return result;
  scrollTargetOf(frame).scrollIntoView({ block: "center", behavior: "instant" });
  return result.cover ? { cover: keyOf(coveringContainer(result.cover, frame)) } : { obstacle: "unreachable" };
};

/** Like `calls.hitPointFromFrame`, but with no hit test of the frame. */
calls.pointFromFrame = (key, point) => {
  const frame = elementOf(key);
  return toViewport(transformBox({ ...point, width: 0, height: 0 }, frameTransformOf(frame)), frame);
};

/** A point of an element, or the middle of what shows of it, whatever lies over it. */
calls.visiblePoint = async (key, offset) => {
  const element = elementOf(key);
  if (!hitBoxesOf(element).length) {
    scrollTargetOf(element).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    await nextFrame();
  }
  const { x, y, width, height } = toViewport((!offset && hitBoxesOf(element)[0]) || boundsOf(element), element);
  return { x: x + (offset?.x ?? width / 2), y: y + (offset?.y ?? height / 2) };
};

/** The key that works a control which is there for screen readers alone, and has no room for a pointer. */
calls.screenReaderKey = (key) => {
  const control = /** @type {HTMLElement} */ (elementOf(key));
  const { width, height } = boxOf(control);
  const isUnseen = Math.max(width, height) <= 1 && control.tabIndex >= 0 && !obstacleOf(control, true);
  if (!isUnseen || surveyed.controls.get(control)?.inert !== false) return null;
  if (/^(checkbox|switch|radio)$/.test(roleOf(control))) return "Space";
  return matches(control, "button,a[href]") || /^(button|link)$/.test(roleOf(control)) ? "Enter" : null;
};

/** Where an element's middle would be if nothing were scrolled. */
calls.documentPosition = (key) => {
  const element = elementOf(key);
  const { x, y, width, height } = boundsOf(element);
  const middle = { x: x + width / 2, y: y + height / 2 };
  /** @type {Element} */
  let inner = element;
  for (
    let ancestor = flatParentElement(inner);
    ancestor && documentOf(ancestor) === documentOf(element);
    ancestor = flatParentElement(inner)
  ) {
    if (getComputedStyle(inner).position === "fixed") break;
    middle.x += ancestor.scrollLeft;
    middle.y += ancestor.scrollTop;
    inner = ancestor;
  }
  return middle;
};

/** The control, or else the element, at a point of the viewport. */
calls.elementAt = (point) => {
  const hit = elementAt(document, point);
  return hit && keyOf(controlAround(hit) ?? hit);
};

/**
 * The control that an element is, or lies in, as of the last survey.
 * @param {Element | null} element
 */
export function controlAround(element) {
  while (element && !surveyed.controls.has(element)) element = flatParentElement(element);
  return element;
}

calls.scrollIntoView = async (key) => {
  scrollTargetOf(elementOf(key)).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
};

/**
 * The roots at which an element's events can be caught first. `change` stays in its shadow tree.
 * @param {Element} element
 * @returns {EventTarget[]}
 */
export function eventRoots(element) {
  return [/** @type {Window} */ (documentOf(element).defaultView), rootOf(element)];
}
