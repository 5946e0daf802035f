// Gets fields ready for input, and reads back what they took.

import { calls } from "../../dom-reader/collector/calls.js";
import { surveyed } from "../../dom-reader/collector/controls.js";
import { isField } from "../../dom-reader/collector/facts.js";
import { isRootOrBody } from "../../dom-reader/collector/geometry.js";
import { elementOf, findElement, keyOf } from "../../dom-reader/collector/keys.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  documentOf,
  flatContains,
  flatParentElement,
  focusedElement,
  isClosedHost,
  isFrameTag,
  isVisible,
  matches,
  roleOf,
  tagOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { suppressEvents } from "./guard.js";
import { obstacleOf } from "./hit-test.js";

/** @typedef {"input" | "textarea" | "editor" | "stepped" | "color" | "toggle" | "select" | "file" | "other"} FieldKind */

const STEPPED_TYPES = new Set(["date", "time", "datetime-local", "month", "week", "range"]);
const TOGGLE_ROLES = new Set(["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"]);
const MAX_WRAPPER_LEVELS = 3;
/** An editor with this much empty room in it, in pixels, has left lines undrawn. */
const MIN_SPACER_HEIGHT = 200;
const isMac = () => navigator.platform.startsWith("Mac");
calls.isMac = isMac;

/**
 * @param {Element} element
 * @returns {FieldKind}
 */
function kindOf(element) {
  const tag = tagOf(element);
  const type = tag === "input" ? /** @type {HTMLInputElement} */ (element).type : "";
  if (type === "checkbox" || type === "radio" || TOGGLE_ROLES.has(roleOf(element))) return "toggle";
  if (tag === "select") return tag;
  if (type === "file" || type === "color") return type;
  if (STEPPED_TYPES.has(type)) return "stepped";
  if (isField(element, tag)) return tag === "input" ? "input" : "textarea";
  return /** @type {HTMLElement} */ (element).isContentEditable === true ? "editor" : "other";
}

/**
 * What kind of field an element is. A wrapper, such as a web component, stands for the one field in it.
 * @param {number} key
 */
calls.field = (key) => {
  /** @type {Element} */
  let element = elementOf(key);
  if (kindOf(element) === "other") {
    /** @type {Element[]} */
    const inside = [];
    walk(element, (node, tag) => {
      if (
        !tag ||
        !surveyed.controls.has(/** @type {Element} */ (node)) ||
        kindOf(/** @type {Element} */ (node)) === "other"
      )
        return;
      inside.push(/** @type {Element} */ (node));
      return SKIP;
    });
    if (inside.length === 1) [element] = inside;
  }
  while (kindOf(element) === "editor" && element.parentElement?.isContentEditable) element = element.parentElement;
  return {
    key: keyOf(element),
    kind: kindOf(element),
    readonly:
      (attributeOf(element, "readonly") !== null && tagOf(element) !== "select") ||
      attributeOf(element, "aria-readonly") === "true",
    multiple: attributeOf(element, "multiple") !== null,
    checked: matches(element, ":checked") || attributeOf(element, "aria-checked") === "true",
    // The origin of the field's own document. A sandbox or a `data:` URL makes it "null".
    origin: documentOf(element).defaultView?.origin ?? "null",
  };
};

/**
 * What is drawn for a combobox whose input is shrunk to nothing or moved off the page.
 * @param {number} key
 */
calls.face = (key) => {
  const element = elementOf(key);
  const canBeHit = (/** @type {Element} */ candidate) => {
    const { width, height, right } = boxOf(candidate);
    return width >= 2 && height >= 2 && right + (documentOf(candidate).defaultView?.scrollX ?? 0) > 0;
  };
  if (roleOf(element) !== "combobox" || canBeHit(element) || obstacleOf(element, true)) return null;
  const proxy = wrappersOf(element).find(canBeHit);
  return proxy ? keyOf(proxy) : null;
};

/**
 * The elements around a field that belong to its widget alone, the nearest first.
 * @param {Element} field
 */
export function wrappersOf(field) {
  const findOtherField = (/** @type {Node} */ node, /** @type {string} */ tag) => {
    const candidate = /** @type {HTMLElement} */ (node);
    if (node === field || (tag && roleOf(candidate) === "listbox")) return SKIP;
    const takesValue = tag && (kindOf(candidate) !== "other" || roleOf(candidate) === "combobox");
    return takesValue && candidate.tabIndex >= 0 && isVisible(candidate) && !flatContains(candidate, field)
      ? STOP
      : undefined;
  };
  const wrappers = [];
  for (
    let ancestor = flatParentElement(field);
    ancestor && wrappers.length < MAX_WRAPPER_LEVELS;
    ancestor = flatParentElement(ancestor)
  ) {
    if (isRootOrBody(ancestor) || walk(ancestor, findOtherField)) break;
    wrappers.push(ancestor);
  }
  return wrappers;
}

/**
 * @param {{ key: number, select: boolean }} input
 * @returns {import("./hit-test.js").Obstacle | null}
 */
calls.focus = ({ key, select }) => {
  const element = elementOf(key);
  const obstacle = obstacleOf(element, true);
  if (obstacle) return obstacle;
  if (!flatContains(element, focusedElement()))
    (tagOf(element) === "form" ? HTMLElement.prototype : element).focus.call(element);
  if (!flatContains(element, focusedElement())) return "unfocusable";
  if (select && tagOf(element) !== "select") /** @type {HTMLInputElement} */ (element).select?.();
  return null;
};

/** The element that keys go to, and whether it hides where they really go. */
calls.focused = () => {
  const element = focusedElement();
  return element && { key: keyOf(element), opaque: isFrameTag(tagOf(element)) || isClosedHost(element) };
};

/** @param {HTMLElement} element */
function contentOf(element) {
  return kindOf(element) === "editor" ? element.innerText : /** @type {HTMLInputElement} */ (element).value;
}

/**
 * Whether an editor keeps room for lines that it does not draw.
 * @param {HTMLElement} editor
 */
function isVirtualized(editor) {
  const isSpacer = (/** @type {Element} */ child) => !child.hasChildNodes() && boxOf(child).height > MIN_SPACER_HEIGHT;
  const room = boxOf(editor.firstElementChild ?? editor).top - boxOf(editor).top;
  return room > MIN_SPACER_HEIGHT || [...editor.children].some(isSpacer);
}

/**
 * Whether a field holds what it was given. The content is sent only if Rust has judged it not sensitive.
 * @param {{ key: number, expected: string, cleared: boolean }} input
 */
calls.readBack = ({ key, expected, cleared }) => {
  const original = findElement(key);
  const element = original ?? /** @type {HTMLElement | null} */ (focusedElement());
  if (!element || kindOf(element) === "other") return null;
  const content = contentOf(element) ?? "";
  // An editor keeps lines as paragraphs, and spaces as what will not collapse.
  const folded = (/** @type {string} */ text) =>
    text
      .replace(/[\u200b\ufeff]/g, "")
      .replace(/\s+/g, " ")
      .trim();
  const same = kindOf(element) === "editor" ? folded(content) === folded(expected) : content === expected;
  const partly =
    kindOf(element) === "editor" &&
    folded(content) !== "" &&
    folded(expected).endsWith(folded(content)) &&
    isVirtualized(element);
  return original || same ? { same, partly, content: cleared ? content.slice(0, 2000) : null } : null;
};

/**
 * What a date, time, range or colour field would make of a value.
 * @param {{ key: number, value: string }} input
 */
calls.normalise = ({ key, value }) => {
  const field = /** @type {HTMLInputElement} */ (elementOf(key));
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"])
    if (field.hasAttribute(name)) trial.setAttribute(name, field.getAttribute(name) ?? "");
  trial.value = value;
  return trial.validity.rangeOverflow || trial.validity.rangeUnderflow ? null : trial.value;
};

/** @param {HTMLElement} element */
function positionOf(element) {
  return tagOf(element) === "select"
    ? String(/** @type {HTMLSelectElement} */ (element).selectedIndex)
    : contentOf(element);
}

/** @type {{ position: string, restore: () => void }} */
let pendingValue = { position: "", restore() {} };

/**
 * Puts a value into a field that cannot be typed into, without telling the page. An arrow key then
 * steps it away with its events suppressed, and the opposite key steps it back, so that the browser itself fires one
 * trusted `input` and `change` with the right value.
 * @param {{ key: number, value: string | null, options: number[] }} input
 * @returns {boolean} Whether the arrow keys step this field.
 */
calls.place = ({ key, value, options }) => {
  const element = elementOf(key);
  const select = /** @type {HTMLSelectElement} */ (element);
  const restore = () => {
    if (value !== null) select.value = value;
    else if (select.multiple)
      [...select.options].forEach((option, index) => (option.selected = options.includes(index)));
    else [select.selectedIndex] = options;
  };
  restore();
  pendingValue = { position: positionOf(element), restore };
  const isMenu = value === null && !select.multiple && !isMac();
  const steps = (isMenu || (kindOf(element) === "stepped" && value !== "")) && focusedElement() === element;
  if (steps) suppressEvents(element, false);
  return steps;
};

/**
 * Whether the key just pressed moved the value. If it did, the page gets the events of the step back.
 * @param {number} key
 */
calls.stepped = (key) => {
  const element = elementOf(key);
  const moved = positionOf(element) !== pendingValue.position;
  if (moved) suppressEvents(element, true);
  return moved;
};

/**
 * Dispatches synthetic `input` and `change` events for a value that no arrow key could step to.
 * @param {number} key
 */
calls.announce = (key) => {
  const element = elementOf(key);
  pendingValue.restore();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
};

calls.blur = () => /** @type {HTMLElement | null} */ (focusedElement())?.blur();
