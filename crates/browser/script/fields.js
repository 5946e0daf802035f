// Gets fields ready for input, and reads back what they took.

import { calls } from "../../dom-reader/collector/calls.js";
import { isField } from "../../dom-reader/collector/facts.js";
import { elementOf, findElement, keyOf } from "../../dom-reader/collector/keys.js";
import { survey, surveyed } from "../../dom-reader/collector/survey.js";
import { SKIP, attributeOf, dataOf, documentOf, elementAround, focusedElement, holds, isClosedHost, isFrameTag, isVisible } from "../../dom-reader/collector/tree.js";
import { matches, rootOf, tagOf, walk } from "../../dom-reader/collector/tree.js";
import { squeeze } from "../../dom-reader/collector/search.js";
import { obstacleOf } from "./aim.js";
import { muffle } from "./guard.js";

const STEPPED_TYPES = new Set(["date", "time", "datetime-local", "month", "week", "range"]);
const TOGGLE_ROLES = new Set(["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"]);
const MOST_OPTIONS = 20_000;

const isMac = () => navigator.platform.startsWith("Mac");
calls.isMac = isMac;

/** @param {Element} element */
function kindOf(element) {
  const tag = tagOf(element);
  const type = tag === "input" ? /** @type {HTMLInputElement} */ (element).type : "";
  if (type === "checkbox" || type === "radio" || TOGGLE_ROLES.has(attributeOf(element, "role") ?? "")) return "toggle";
  if (tag === "select" || type === "file" || type === "color") return type || tag;
  if (STEPPED_TYPES.has(type)) return "stepped";
  if (isField(element, tag)) return tag === "input" ? "line" : "lines";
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
      if (!tag || !surveyed.controls.has(/** @type {Element} */ (node)) || kindOf(/** @type {Element} */ (node)) === "other") return;
      inside.push(/** @type {Element} */ (node));
      return SKIP;
    });
    if (inside.length === 1) [element] = inside;
  }
  while (kindOf(element) === "editor" && element.parentElement?.isContentEditable) element = element.parentElement;
  return {
    key: keyOf(element),
    kind: kindOf(element),
    readonly: (attributeOf(element, "readonly") !== null && tagOf(element) !== "select") || attributeOf(element, "aria-readonly") === "true",
    multiple: attributeOf(element, "multiple") !== null,
    checked: matches(element, ":checked") || attributeOf(element, "aria-checked") === "true",
    // The origin of the field's own document. A sandbox or a `data:` URL makes it "null".
    origin: documentOf(element).defaultView?.origin ?? "null",
  };
};

/** @param {{ key: number, select: boolean }} input */
calls.focus = ({ key, select }) => {
  const element = elementOf(key);
  const obstacle = obstacleOf(element, true);
  if (obstacle) return obstacle;
  if (!holds(element, focusedElement())) (tagOf(element) === "form" ? HTMLElement.prototype : element).focus.call(element);
  if (!holds(element, focusedElement())) return "unfocusable";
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
 * Whether a field holds what it was given. What it does hold is sent only if Rust has cleared it.
 * @param {{ key: number, expected: string, cleared: boolean }} input
 */
calls.readBack = ({ key, expected, cleared }) => {
  const own = findElement(key);
  const element = own ?? /** @type {HTMLElement | null} */ (focusedElement());
  if (!element || kindOf(element) === "other") return null;
  const content = contentOf(element);
  // An editor keeps lines as paragraphs, and spaces as what will not collapse.
  const folded = (/** @type {string} */ text) => text.replace(/[\u200b\ufeff]/g, "").replace(/\s+/g, " ").trim();
  const same = kindOf(element) === "editor" ? folded(content) === folded(expected) : content === expected;
  return own || same ? { same, content: cleared ? content.slice(0, 2000) : null } : null;
};

/**
 * What a date, time, range or colour field would make of a value.
 * @param {{ key: number, value: string }} input
 */
calls.normalise = ({ key, value }) => {
  const field = /** @type {HTMLInputElement} */ (elementOf(key));
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) if (field.hasAttribute(name)) trial.setAttribute(name, field.getAttribute(name) ?? "");
  trial.value = value;
  return trial.validity.rangeOverflow || trial.validity.rangeUnderflow ? null : trial.value;
};

/** @param {HTMLElement} element */
function positionOf(element) {
  return tagOf(element) === "select" ? String(/** @type {HTMLSelectElement} */ (element).selectedIndex) : contentOf(element);
}

/** @type {{ position: string, restore: () => void }} */
let placed = { position: "", restore() {} };

/**
 * Puts a value into a field that cannot be typed into, without telling the page. An arrow key then
 * steps it away unheard and the opposite key steps it back, so that the browser itself fires one
 * trusted `input` and `change` with the right value.
 * @param {{ key: number, value: string | null, options: number[] }} input
 * @returns {boolean} Whether the arrow keys step this field.
 */
calls.place = ({ key, value, options }) => {
  const element = elementOf(key);
  const select = /** @type {HTMLSelectElement} */ (element);
  const restore = () => {
    if (value !== null) select.value = value;
    else if (select.multiple) [...select.options].forEach((option, index) => (option.selected = options.includes(index)));
    else [select.selectedIndex] = options;
  };
  restore();
  placed = { position: positionOf(element), restore };
  const isMenu = value === null && !select.multiple && !isMac();
  const steps = (isMenu || (kindOf(element) === "stepped" && value !== "")) && focusedElement() === element;
  if (steps) muffle(element, false);
  return steps;
};

/**
 * Whether the key just pressed moved the value. If it did, the page will hear the way back.
 * @param {number} key
 */
calls.stepped = (key) => {
  const element = elementOf(key);
  const moved = positionOf(element) !== placed.position;
  if (moved) muffle(element, true);
  return moved;
};

/**
 * Tells the page of a placed value, where no key could.
 * @param {number} key
 */
calls.announce = (key) => {
  const element = elementOf(key);
  placed.restore();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
};

/** @type {WeakSet<Element>} Options that showed before a list was opened, and so are another's. */
let idleOptions = new WeakSet();

/** @param {Element} element */
function wordsIn(element) {
  let words = "";
  walk(element, (node, tag) => {
    words += dataOf(node);
    const own = /** @type {Element} */ (node);
    if (tag && !isVisible(own) && getComputedStyle(own).display !== "contents") return SKIP;
    if (tag === "input") words += /** @type {HTMLInputElement} */ (node).value;
    return tag && node !== element && /^(listbox|option)$/.test(attributeOf(own, "role") ?? "") ? SKIP : undefined;
  });
  return words;
}

/**
 * The options of a native list, or those that an ARIA one shows now.
 * @param {{ key: number, opening: boolean, anywhere?: boolean }} input `opening` is false for the look before the list
 * is opened. With `anywhere`, the list was open already.
 */
calls.options = ({ key, opening, anywhere }) => {
  const element = elementOf(key);
  if (tagOf(element) === "select") {
    return [.../** @type {HTMLSelectElement} */ (element).options].slice(0, MOST_OPTIONS).map((option) => {
      const disabled = matches(option, ":disabled") || getComputedStyle(option).display === "none";
      return { key: null, label: option.label.slice(0, 500), value: option.value.slice(0, 500), disabled, selected: option.selected };
    });
  }
  const ids = `${attributeOf(element, "aria-controls")} ${attributeOf(element, "aria-owns")}`.split(/\s+/);
  const lists = [element, ...ids.flatMap((id) => rootOf(element).getElementById(id) ?? document.getElementById(id) ?? [])];
  const shown = survey(false).controls.filter((control) => /^(option|treeitem|menuitem)/.test(attributeOf(control.element, "role") ?? ""));
  if (anywhere) idleOptions = new WeakSet();
  const own = shown.filter((control) => lists.some((list) => holds(list, control.element)));
  // A list that names no popup has the options that its opening showed.
  const options = own.length ? own : shown.filter((control) => !idleOptions.has(control.element));
  if (!opening) idleOptions = new WeakSet(shown.map((control) => control.element));
  return (opening || own.length ? options : []).slice(0, MOST_OPTIONS).map(({ element: option }) => ({
    key: keyOf(option),
    label: (attributeOf(option, "aria-label") ?? wordsIn(option)).slice(0, 500),
    value: attributeOf(option, "value") ?? attributeOf(option, "data-value") ?? "",
    disabled: attributeOf(option, "aria-disabled") === "true",
    selected: attributeOf(option, "aria-selected") === "true" || attributeOf(option, "aria-checked") === "true",
  }));
};

/**
 * Whether an ARIA list now shows an option as its choice.
 * @param {{ key: number, option: number, label: string }} input
 */
calls.showsChoice = ({ key, option, label }) => {
  const chosen = findElement(option);
  if (chosen && ["aria-selected", "aria-checked"].some((name) => attributeOf(chosen, name) === "true")) return true;
  /** @type {Element | null} */
  let around = findElement(key);
  if (!around) return null;
  // A searchable list shows its choice beside its input.
  for (let levels = 0; around && levels < 4 && tagOf(around) !== "body"; levels++, around = elementAround(around)) {
    const shown = squeeze(wordsIn(around));
    if (shown.includes(squeeze(label)) || (levels === 0 && shown.length > 1 && squeeze(label).startsWith(shown))) return true;
    if (tagOf(/** @type {Element} */ (findElement(key))) !== "input") break;
  }
  return false;
};

/**
 * Whether an option is in a list that takes several.
 * @param {number} key
 */
calls.isMultiple = (key) => {
  let around = elementAround(elementOf(key));
  while (around && attributeOf(around, "aria-multiselectable") !== "true") around = elementAround(around);
  return around !== null;
};
