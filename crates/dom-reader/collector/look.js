// A state that shows only as a class or an icon, in the control that was pressed.

import { CHECK_PAINTED, surveyed } from "./controls.js";
import { diffLooks } from "./diff.js";
import { isEditingHost, isField } from "./facts.js";
import { SKIP, STOP, attributeOf, flatParentElement, isVisible, styleOf, tagOf, walk } from "./tree.js";

/** @typedef {import("./diff.js").Look} Look */

const MAX_LOOK_NODES = 40;

/** @type {{ control: Element | null, look: Look | null }} */
export const pressed = { control: null, look: null };

/**
 * Notes the control that an input goes to, and how it looks before the page hears of that. The pointer is over it by then.
 * @param {Event} event
 */
export function notePress(event) {
  let control = /** @type {Element | null} */ (event.composedPath()[0]);
  while (control && !surveyed.controls.has(control)) control = flatParentElement(control);
  if (!control || control === pressed.control) return;
  // A field's classes follow its focus and its value, which its entry shows.
  const hasLook =
    !isField(control, tagOf(control)) && !isEditingHost(control) && !surveyed.controls.get(control)?.inner;
  Object.assign(pressed, { control, look: hasLook ? lookOf(control) : null });
}

/** How the pressed control's look has changed, or null. */
export function changeOfLook() {
  const { control, look } = pressed;
  return control && look && surveyed.controls.has(control) ? diffLooks(look, lookOf(control)) : null;
}

/**
 * @param {Element} control
 * @returns {Look}
 */
function lookOf(control) {
  // A list item or another wrapper often carries the state of the one control in it.
  const parent = flatParentElement(control);
  const isWrapper = parent && tagOf(parent) !== "body" && parent.querySelectorAll("a,button,input").length <= 1;
  const classesOf = (/** @type {Element} */ element) => attributeOf(element, "class")?.match(/\S+/g) ?? [];
  /** @type {Look} */
  const look = { classes: isWrapper ? [...classesOf(parent)] : [], icons: [] };
  let budget = MAX_LOOK_NODES;
  walk(control, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (budget-- === 0) return STOP;
    if (!tag || !isVisible(element, CHECK_PAINTED)) return undefined;
    look.classes.push(...classesOf(element).slice(0, 40));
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
