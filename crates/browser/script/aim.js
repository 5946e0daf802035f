// Finds a point at which real input reaches an element.

import { calls } from "../../dom-reader/collector/calls.js";
import { labelsOf } from "../../dom-reader/collector/capture.js";
import {
  extentOf,
  framesAround,
  hasArea,
  imageOf,
  isPageBox,
  overlap,
  place,
  placementOf,
  toViewport,
} from "../../dom-reader/collector/geometry.js";
import { elementOf, keyOf } from "../../dom-reader/collector/keys.js";
import { surveyed } from "../../dom-reader/collector/controls.js";
import {
  attributeOf,
  boxOf,
  documentOf,
  elementAround,
  holds,
  isVisible,
  matches,
  rootOf,
  shadowOf,
  tagOf,
} from "../../dom-reader/collector/tree.js";
import { nextFrame } from "./pulse.js";

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {import("../../dom-reader/collector/geometry.js").Box} Area */
/** @typedef {{ point: Point } | { cover: Element | null }} Attempt */

/**
 * @typedef {object} Aim
 * @property {number} key
 * @property {Point | null} offset From the element's corner, where the caller has chosen the point.
 * @property {boolean} operates Whether a disabled element is to be refused.
 * @property {boolean} typing Whether the field's own decoration may lie over it.
 */

/** Where in a box to try, as fractions: the centre first. */
const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];
const SPOTS = FRACTIONS.flatMap((y) => FRACTIONS.map((x) => ({ x, y })));
/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];

export const lastAim = { decoration: /** @type {Element | null} */ (null) };

/**
 * The innermost element at a point of a document's viewport.
 * @param {Document} page
 * @param {Point} point
 */
export function elementAt(page, { x, y }) {
  let element = page.elementFromPoint(x, y);
  for (let root = element && shadowOf(element); root; root = element && shadowOf(element)) {
    // Slotted text counts as its host, though what draws it is the element around the slot.
    const inner = root.elementsFromPoint(x, y).find((candidate) => holds(/** @type {Element} */ (element), candidate));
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
export function reach(element, hit) {
  const control = surveyed.controls.get(element);
  const goal = hit && [element, ...labelsOf(element)].find((own) => holds(own, hit));
  if (!hit || !goal) {
    // Plain text that lets the pointer through is clicked by way of what holds it.
    const isPassive = !control && getComputedStyle(element).pointerEvents === "none";
    return hit && isPassive && !isPageBox(hit) && holds(hit, element) ? 1 : 0;
  }
  /** @type {Element | null} */
  let inner = hit;
  for (; inner && inner !== goal; inner = elementAround(inner)) {
    if (inner !== element && inner !== control?.face && surveyed.controls.has(inner)) {
      return goal === element && (control?.inner ?? 0) <= 1 ? 1 : 0;
    }
  }
  return 2;
}

/**
 * Whether what lies over a field is a part of the same widget, such as its placeholder.
 * @param {Element} field
 * @param {Element} cover
 */
function isDecoration(field, cover) {
  let wrapper = elementAround(field);
  for (let levels = 0; wrapper && levels < 3 && !isPageBox(wrapper); levels++, wrapper = elementAround(wrapper)) {
    if (holds(wrapper, cover))
      return Math.max(boxOf(wrapper).height, boxOf(cover).height) <= Math.max(64, 2 * boxOf(field).height);
  }
  return false;
}

/**
 * The boxes in which an element may be hit, cut to what its scrollers show.
 * @param {Element} element
 * @returns {Area[]}
 */
function areasOf(element) {
  const view = /** @type {Window} */ (documentOf(element).defaultView);
  const viewport = { x: 0, y: 0, width: view.innerWidth, height: view.innerHeight };
  let clip = viewport;
  for (
    let around = elementAround(element);
    around && documentOf(around) === view.document;
    around = elementAround(around)
  ) {
    if (!isPageBox(around) && getComputedStyle(around).overflow !== "visible") clip = overlap(clip, boxOf(around));
  }
  const lines = tagOf(element) === "form" ? [] : [...element.getClientRects()].filter(hasArea).slice(0, 6);
  const boxes = lines.length ? lines : [extentOf(element)];
  // Positioned content can lie outside the clip.
  return [...boxes.map((box) => overlap(box, clip)), ...boxes.map((box) => overlap(box, viewport))].filter(hasArea);
}

/**
 * Follows a point out through the frames around an element.
 * @param {Element} element
 * @param {Point} inner
 * @returns {Attempt}
 */
function throughFrames(element, inner) {
  let point = inner;
  for (const frame of framesAround(element)) {
    const { x, y } = place({ ...point, width: 0, height: 0 }, placementOf(frame));
    point = { x, y };
    const hit = elementAt(documentOf(frame), point);
    if (hit !== frame) return { cover: hit };
  }
  return { point };
}

/**
 * @param {Element} element
 * @param {Aim} aim
 * @returns {Attempt}
 */
function attempt(element, { offset, typing }) {
  lastAim.decoration = null;
  const page = documentOf(element);
  const corner = extentOf(element);
  const face = surveyed.controls.get(element)?.face;
  const areas = offset ? [] : [...(face ? [face] : []), element, ...labelsOf(element)].flatMap(areasOf);
  const spots = areas.flatMap((area) =>
    SPOTS.map(({ x, y }) => ({ x: area.x + area.width * x, y: area.y + area.height * y })),
  );
  /** @type {Attempt | null} */
  let second = null;
  /** @type {Element | null} */
  let cover = null;
  for (const spot of offset ? [{ x: corner.x + offset.x, y: corner.y + offset.y }] : spots) {
    const hit = elementAt(page, spot);
    let quality = offset && hit && holds(element, hit) ? 2 : reach(element, hit);
    if (!quality && typing && hit && isDecoration(element, hit)) {
      quality = 1;
      lastAim.decoration ??= hit;
    }
    const outer = quality ? throughFrames(element, spot) : { cover: hit };
    if (!("point" in outer)) cover ??= outer.cover;
    else if (quality === 2) return outer;
    else second ??= outer;
  }
  return second ?? { cover };
}

/**
 * Why an element cannot be operated, whatever lies over it.
 * @param {Element} element
 * @param {boolean} operates
 */
export function obstacleOf(element, operates) {
  const control = surveyed.controls.get(element);
  const shown = (/** @type {Element} */ own) => isVisible(own, { visibilityProperty: true });
  const isBoxless = tagOf(element) === "area" || getComputedStyle(element).display === "contents";
  if (!isBoxless && !shown(element) && !(control && labelsOf(element).some(shown))) return "hidden";
  /** @type {Element | null} */
  let around = element;
  for (; around; around = elementAround(around)) {
    if (attributeOf(around, "inert") !== null) return "inert";
    const isDisabled = tagOf(around) !== "fieldset" && matches(around, ":disabled");
    if (operates && (isDisabled || attributeOf(around, "aria-disabled") === "true")) return "disabled";
    if (matches(around, ":modal")) break;
  }
  return null;
}

/**
 * The element that has to be scrolled to, in order to show this one.
 * @param {Element} element
 */
export function boxedPart(element) {
  if (tagOf(element) === "area") return imageOf(element) ?? element;
  const label = labelsOf(element).find((own) => hasArea(boxOf(own)));
  const box = boxOf(element);
  if (label && (box.width <= 1 || box.x + box.width < -1000)) return label;
  let part = element;
  while (!isVisible(part) && elementAround(part)) part = /** @type {Element} */ (elementAround(part));
  return part === element ? part : ([...element.children].find((child) => isVisible(child)) ?? part);
}

/**
 * The whole of what is in the way: the dialog or the bar, not the word on it.
 * @param {Element} hit
 * @param {Element} element
 */
function wholeCover(hit, element) {
  let cover = hit;
  /** @type {Element | null} */
  let around = hit;
  for (; around && !holds(around, element); around = elementAround(around)) {
    const floats = /fixed|sticky|absolute/.test(getComputedStyle(around).position);
    if (floats || /dialog/.test(attributeOf(around, "role") ?? "")) cover = around;
  }
  return cover;
}

/** @param {Aim} aim */
calls.aim = async (aim) => {
  const element = elementOf(aim.key);
  const obstacle = obstacleOf(element, aim.operates);
  if (obstacle) return { obstacle };
  let result = attempt(element, aim);
  const start = { x: scrollX, y: scrollY };
  let scrolled = false;
  for (const block of ALIGNMENTS) {
    if ("point" in result) break;
    const before = toViewport(extentOf(element), element);
    boxedPart(element).scrollIntoView({
      block,
      inline: block === "center" ? "nearest" : "center",
      behavior: "instant",
    });
    const after = toViewport(extentOf(element), element);
    if (before.x === after.x && before.y === after.y && window === top) continue;
    scrolled = true;
    // Sticky bars and virtual lists answer a scroll in the next frame.
    await nextFrame();
    await nextFrame();
    result = attempt(elementOf(aim.key), aim);
  }
  if ("point" in result) return { point: result.point, area: toViewport(extentOf(element), element), scrolled };
  if (result.cover) scrollTo({ left: start.x, top: start.y, behavior: "instant" });
  if (!result.cover || (holds(result.cover, element) && !hasFloatingPart(result.cover))) {
    return { obstacle: getComputedStyle(element).pointerEvents === "none" ? "passive" : "unreachable" };
  }
  return { obstacle: "covered", cover: keyOf(wholeCover(result.cover, element)) };
};

/**
 * Whether an element covers its own content with `::before` or `::after`, as a loading veil does.
 * @param {Element} element
 */
function hasFloatingPart(element) {
  return ["::before", "::after"].some((part) => /absolute|fixed/.test(getComputedStyle(element, part).position));
}

/**
 * Carries a point from the viewport of a frame of another origin into ours.
 * @param {{ key: number, point: Point }} input
 */
calls.lift = ({ key, point }) => {
  const frame = elementOf(key);
  const { x, y } = place({ ...point, width: 0, height: 0 }, placementOf(frame));
  const hit = elementAt(documentOf(frame), { x, y });
  const result = hit === frame ? throughFrames(frame, { x, y }) : { cover: hit };
  if ("point" in result) return result;
  boxedPart(frame).scrollIntoView({ block: "center", behavior: "instant" });
  return result.cover
    ? { obstacle: "covered", cover: keyOf(wholeCover(result.cover, frame)) }
    : { obstacle: "unreachable" };
};

/**
 * The same, whatever lies over the frame.
 * @param {{ key: number, point: Point }} input
 */
calls.outward = ({ key, point }) => {
  const frame = elementOf(key);
  return toViewport(place({ ...point, width: 0, height: 0 }, placementOf(frame)), frame);
};

/**
 * The middle of what shows of an element, whatever lies over it.
 * @param {number} key
 */
calls.centre = async (key) => {
  const element = elementOf(key);
  if (!areasOf(element).length) {
    boxedPart(element).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    await nextFrame();
  }
  const { x, y, width, height } = toViewport(areasOf(element)[0] ?? extentOf(element), element);
  return { x: x + width / 2, y: y + height / 2 };
};

/**
 * Where an element's middle would be if nothing were scrolled.
 * @param {number} key
 */
calls.unscrolled = (key) => {
  const element = elementOf(key);
  const { x, y, width, height } = extentOf(element);
  const middle = { x: x + width / 2, y: y + height / 2 };
  /** @type {Element} */
  let inner = element;
  for (
    let around = elementAround(inner);
    around && documentOf(around) === documentOf(element);
    around = elementAround(inner)
  ) {
    if (getComputedStyle(inner).position === "fixed") break;
    middle.x += around.scrollLeft;
    middle.y += around.scrollTop;
    inner = around;
  }
  return middle;
};

/**
 * The control, or else the element, at a point of the viewport.
 * @param {Point} point
 */
calls.at = (point) => {
  const hit = elementAt(document, point);
  let around = hit;
  while (around && !surveyed.controls.has(around)) around = elementAround(around);
  return hit && keyOf(around ?? hit);
};

/** @param {number} key */
calls.reveal = async (key) => {
  boxedPart(elementOf(key)).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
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
