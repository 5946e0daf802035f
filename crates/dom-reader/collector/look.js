// A state that shows only as a class or an icon, in the control that was pressed or around the point of a press.

import { CHECK_PAINTED, surveyed } from "./controls.js";
import { diffLooks } from "./diff.js";
import { isEditingHost, isField } from "./facts.js";
import {
  SKIP,
  STOP,
  attributeOf,
  documentOf,
  flatParentElement,
  isAttached,
  isVisible,
  styleOf,
  tagOf,
  textOf,
  walk,
} from "./tree.js";

/** @typedef {import("./diff.js").Look} Look */

const MAX_LOOK_NODES = 40;
/** How many elements, from the one under the pointer outwards, may be the item that a click selects. */
const MAX_POINT_LEVELS = 4;

/** @typedef {{ element: Element, x: number, y: number, look: Look }} Point */

/** @type {{ control: Element | null, look: Look | null, point: Point | null }} */
export const pressed = { control: null, look: null, point: null };

/**
 * Notes the control that an input goes to, and how it looks before the page hears of that. The pointer is over it by then.
 * @param {Event} event
 */
export function notePress(event) {
  let control = /** @type {Element | null} */ (event.composedPath()[0]);
  if (control && event.type === "pointerdown") {
    const { clientX: x, clientY: y } = /** @type {PointerEvent} */ (event);
    pressed.point ??= { element: control, x, y, look: lookAround(control) };
  }
  while (control && !surveyed.controls.has(control)) {
    const labelled = tagOf(control) === "label" ? /** @type {HTMLLabelElement} */ (control).control : null;
    control = labelled && surveyed.controls.has(labelled) ? labelled : flatParentElement(control);
  }
  if (!control || control === pressed.control) return;
  // A field's classes follow its focus and its value, which its entry shows.
  const hasLook =
    tagOf(control) !== "input" &&
    !isField(control, tagOf(control)) &&
    !isEditingHost(control) &&
    !surveyed.controls.get(control)?.inner;
  Object.assign(pressed, { control, look: hasLook ? lookOf(control) : null });
}

/** How the pressed control's look has changed, or null. */
export function changeOfLook() {
  const { control, look } = pressed;
  return control && look && surveyed.controls.has(control) ? diffLooks(look, lookOf(control)) : null;
}

/** How the look has changed where the pointer first pressed, or null. The page may have drawn that part anew. */
export function changeAtPoint() {
  if (!pressed.point) return null;
  const { element, x, y, look } = pressed.point;
  if (isAttached(element)) return diffLooks(look, lookAround(element));
  const successor = documentOf(element).elementFromPoint(x, y);
  return successor && textOf(successor) === textOf(element) ? diffLooks(look, lookAround(successor)) : null;
}

/**
 * @param {Element | null} element
 * @returns {Look}
 */
function lookAround(element) {
  const classes = [];
  for (let levels = 0; element && tagOf(element) !== "body" && levels < MAX_POINT_LEVELS; levels++) {
    classes.push(...classesOf(element));
    element = flatParentElement(element);
  }
  return { classes, icons: [] };
}

/** @param {Element} element */
function classesOf(element) {
  return attributeOf(element, "class")?.match(/\S+/g)?.slice(0, 40) ?? [];
}

/**
 * @param {Element} control
 * @returns {Look}
 */
function lookOf(control) {
  // A list item or another wrapper often carries the state of the one control in it.
  const parent = flatParentElement(control);
  const isWrapper = parent && tagOf(parent) !== "body" && parent.querySelectorAll("a,button,input").length <= 1;
  /** @type {Look} */
  const look = { classes: isWrapper ? classesOf(parent) : [], icons: [] };
  let budget = MAX_LOOK_NODES;
  walk(control, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (budget-- === 0) return STOP;
    if (!tag || !isVisible(element, CHECK_PAINTED)) return undefined;
    look.classes.push(...classesOf(element));
    const state = attributeOf(element, "data-state");
    if (state) look.classes.push(state);
    if (tag === "svg") look.icons.push(drawingOf(element));
    if (tag === "img") look.icons.push(attributeOf(element, "src")?.slice(-200) ?? "");
    return tag === "svg" ? SKIP : undefined;
  });
  return look;
}

/**
 * What tells one icon from another: its first shapes, and whether they are filled.
 * @param {Element} svg
 */
function drawingOf(svg) {
  const shapes = [...svg.querySelectorAll("path,use,polygon,polyline")].slice(0, 4);
  const outlines = shapes.map((shape) => ["d", "href", "xlink:href", "points"].map((name) => attributeOf(shape, name)));
  return `${styleOf(shapes[0] ?? svg).fill === "none"} ${outlines.join().slice(0, 1000)}`;
}
