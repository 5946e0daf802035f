// Gets fields ready for input, and reads back what they took.

import { calls } from "../../dom-reader/collector/calls.js";
import { surveyed } from "../../dom-reader/collector/controls.js";
import { isField } from "../../dom-reader/collector/facts.js";
import { isRootOrBody } from "../../dom-reader/collector/geometry.js";
import { elementOf, findElement, keyOf } from "../../dom-reader/collector/keys.js";
import {
  drawnTextOf,
  editContextOf,
  isProxyInput,
  isTerminalInput,
  surfaceOf,
} from "../../dom-reader/collector/editors.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  closestWithRole,
  documentOf,
  flatContains,
  flatParentElement,
  focusedElement,
  isClosedHost,
  isFrameTag,
  isVisible,
  matches,
  roleOf,
  rootOf,
  tagOf,
  textOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { lastFocused, noteLayersBeside } from "./popups.js";
import { KEY_EVENTS, suppressEvents } from "./guard.js";
import { obstacleOf } from "./hit-test.js";
import { isInCommand } from "./signs.js";
import { newFields, noteEarlierFields } from "./successors.js";

const STEPPED_TYPES = new Set(["date", "time", "datetime-local", "month", "week", "range"]);
const TOGGLE_ROLES = new Set(["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"]);
/** Content of an editor that has no text. */
const EMBEDDED = "img,video,audio,iframe,hr,table";
const MAX_WRAPPER_LEVELS = 3;
/** How far above a line of an editor its proxy input is looked for. */
const MAX_EDITOR_LEVELS = 10;
/** The widest input that may be one of several boxes for a code, in pixels. */
const MAX_BOX_WIDTH = 90;
/** An editor with this much empty room in it, in pixels, has left lines undrawn. */
const MIN_SPACER_HEIGHT = 200;

const isMac = () => navigator.platform.startsWith("Mac");
calls.isMac = isMac;

/**
 * @param {Element} element
 * @returns {Protocol.FieldKind}
 */
function kindOf(element) {
  const [tag, role] = [tagOf(element), roleOf(element)];
  const type = tag === "input" ? /** @type {HTMLInputElement} */ (element).type : "";
  if (type === "checkbox" || type === "radio" || TOGGLE_ROLES.has(role)) return "toggle";
  if (tag === "select") return tag;
  if (type === "file" || type === "color") return type;
  if (STEPPED_TYPES.has(type)) return "stepped";
  if (isProxyInput(element)) return isTerminalInput(element) ? "terminal" : "codeEditor";
  if (isField(element, tag)) return tag === "input" ? "input" : "textarea";
  if (role === "slider") return role;
  const isEditable = /** @type {HTMLElement} */ (element).isContentEditable === true;
  if (role === "spinbutton" && (isEditable || attributeOf(element, "tabindex") !== null)) return "section";
  if (!isEditable && !editContextOf(element)) return "other";
  const isCode = role !== "combobox" && /monospace/.test(getComputedStyle(editingHostOf(element)).fontFamily);
  return isCode || editContextOf(element) ? "codeEditor" : "editor";
}

/** @param {Element} field */
function formOf(field) {
  return /** @type {HTMLInputElement} */ (field).form ?? Element.prototype.closest.call(field, "form");
}

/** @param {Element} element */
function isRange(element) {
  return matches(element, "input[type=range]");
}

/** @param {Element} element */
function editingHostOf(element) {
  let host = element;
  while (/** @type {HTMLElement} */ (host).isContentEditable && host.parentElement?.isContentEditable)
    host = host.parentElement;
  return host;
}

/**
 * The listed fields inside an element.
 * @param {Element} wrapper
 */
function fieldsIn(wrapper) {
  /** @type {Element[]} */
  const fields = [];
  walk(wrapper, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (!tag || element === wrapper || !surveyed.controls.has(element) || kindOf(element) === "other") return;
    fields.push(element);
    return SKIP;
  });
  return fields;
}

/**
 * Whether an input is small enough to be one of several boxes that pass the focus on.
 * @param {Element} element
 */
function isBox(element) {
  const { maxLength } = /** @type {HTMLInputElement} */ (element);
  return kindOf(element) === "input" && ((maxLength > 0 && maxLength <= 6) || boxOf(element).width <= MAX_BOX_WIDTH);
}

/**
 * The sections of a date, or the boxes of a code, among which a field is. A field that stands alone has none.
 * @param {Element} field
 */
function groupOf(field) {
  const isMember = kindOf(field) === "section" ? (/** @type {Element} */ it) => kindOf(it) === "section" : isBox;
  let ancestor = isMember(field) ? flatParentElement(field) : null;
  for (let levels = 0; ancestor && levels < MAX_WRAPPER_LEVELS; levels++, ancestor = flatParentElement(ancestor)) {
    const members = fieldsIn(ancestor).filter(isMember);
    // Spin buttons that merely stand side by side are fields of their own.
    if (members.length > 1) return isMember === isBox || closestWithRole(ancestor, "group") ? members : [];
  }
  return [];
}

/**
 * The field that an element stands for: the editor that it is part of, the one field or the group of fields in
 * it, or what it labels.
 * @param {Element} element
 */
function fieldFor(element) {
  if (kindOf(element) !== "other") return editingHostOf(element);
  const labelled = [element, flatParentElement(element)].flatMap((label) => {
    const id = label && attributeOf(label, "id");
    return id ? [...rootOf(element).querySelectorAll(`[aria-labelledby~="${CSS.escape(id)}"]`)] : [];
  });
  for (const wrapper of [element, ...labelled]) {
    if (kindOf(wrapper) !== "other") return wrapper;
    const inside = fieldsIn(wrapper);
    if (inside.length === 1 || (inside.length > 1 && groupOf(inside[0]).length === inside.length)) return inside[0];
  }
  let ancestor = flatParentElement(element);
  for (let levels = 0; ancestor && levels < MAX_EDITOR_LEVELS; levels++, ancestor = flatParentElement(ancestor)) {
    if (editContextOf(ancestor)) return ancestor;
    if (isRootOrBody(ancestor)) break;
    const proxy = fieldsIn(ancestor).find((field) => isProxyInput(field) && surfaceOf(field) === ancestor);
    if (proxy) return proxy;
  }
  return element;
}

/**
 * Whether `element` is a line or a block of an editor that holds more.
 * @param {Element} element
 * @param {Element} editor
 */
function isPartOf(element, editor) {
  const surface = isProxyInput(editor) ? surfaceOf(editor) : editor;
  if (element === editor || !surface || !flatContains(surface, element) || flatContains(element, editor)) return false;
  const size = (/** @type {string} */ text) => text.replace(/\s/g, "").length;
  const holdsOthers = [...surface.querySelectorAll(EMBEDDED)].some((embedded) => !flatContains(element, embedded));
  return kindOf(editor) !== "terminal" && (holdsOthers || size(textOf(element)) < size(contentOf(editor)));
}

/**
 * Whether an element is in a cell, and has no button or link that a click on it might work.
 * @param {Element} element
 */
function isPlainCell(element) {
  const cell =
    Element.prototype.closest.call(element, "td") ??
    closestWithRole(element, "gridcell") ??
    closestWithRole(element, "cell");
  const hasCommand = walk(element, (node, tag) =>
    tag && isInCommand(/** @type {Element} */ (node)) ? STOP : undefined,
  );
  return cell !== null && !hasCommand;
}

/**
 * The decimal mark of the language in which an element is, if the page names one.
 * @param {Element} element
 */
export function decimalMarkAt(element) {
  let marked = /** @type {Element | null} */ (element);
  while (marked && !attributeOf(marked, "lang")) marked = flatParentElement(marked);
  try {
    const locales = Intl.NumberFormat.supportedLocalesOf(
      (marked && attributeOf(marked, "lang")?.replace("_", "-")) ?? [],
    );
    return locales.length ? new Intl.NumberFormat(locales).format(0.5).charAt(1) : null;
  } catch {
    return null;
  }
}

calls.field = (key) => {
  const target = elementOf(key);
  const element = fieldFor(target);
  const group = groupOf(element);
  return {
    key: keyOf(element),
    kind: kindOf(element),
    readonly:
      (attributeOf(element, "readonly") !== null && !matches(element, "select,[type=checkbox],[type=radio]")) ||
      attributeOf(element, "aria-readonly") === "true",
    multiple: attributeOf(element, "multiple") !== null,
    checked: matches(element, ":checked") || attributeOf(element, "aria-checked") === "true",
    // The origin of the field's own document. A sandbox or a `data:` URL makes it "null".
    origin: documentOf(element).defaultView?.origin ?? "null",
    isPart: isPartOf(target, element),
    isProxy: isProxyInput(element),
    mayBeTerminal: kindOf(element) === "codeEditor" && matches(element, "textarea:not([aria-multiline])"),
    isCell: kindOf(element) === "other" && isPlainCell(target),
    isNumeric:
      matches(element, "[type=number],[type=range],[inputmode=decimal],[inputmode=numeric]") ||
      roleOf(element) === (tagOf(element) === "input" ? "spinbutton" : "slider"),
    decimalMark: decimalMarkAt(element),
    takesFolder: attributeOf(element, "webkitdirectory") !== null,
    isInForm: formOf(element) !== null,
    isBlank: /^\n?$/.test(contentOf(element).replace(/[\u200b\ufeff]/g, "")) && !matches(element, `:has(${EMBEDDED})`),
    group: group
      .slice(Math.max(0, group.indexOf(element)))
      .map((member) => ({ key: keyOf(member), max: Number(attributeOf(member, "aria-valuemax")) || null })),
  };
};

/** What is drawn for a field whose input is shrunk to nothing, hidden or moved off the page. */
calls.visiblePart = (key) => {
  const element = elementOf(key);
  const canBeHit = (/** @type {Element} */ candidate) => {
    const { width, height, right } = boxOf(candidate);
    return width >= 2 && height >= 2 && right + (documentOf(candidate).defaultView?.scrollX ?? 0) > 0;
  };
  if (obstacleOf(element, true)) return null;
  // A list's search field may lie in its popup, which is clipped away while it is closed.
  const isClipped = (/** @type {Element} */ it) => getComputedStyle(it).clip !== "auto" && boxOf(it).width > 2;
  const popup = wrappersOf(element).find(isClipped);
  const surface = (isProxyInput(element) && surfaceOf(element)) || (popup && flatParentElement(popup));
  const isDrawnApart = roleOf(element) === "combobox" || isRange(element);
  const proxy = surface || (isDrawnApart && !canBeHit(element) && wrappersOf(element).find(canBeHit));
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

calls.focus = (key, select) => {
  const element = elementOf(key);
  const obstacle = obstacleOf(element, true);
  if (obstacle) return obstacle;
  noteEarlierFields(element);
  if (!flatContains(element, focusedElement())) {
    noteLayersBeside(element);
    (tagOf(element) === "form" ? HTMLElement.prototype : element).focus.call(element);
  }
  lastFocused.field = element;
  lastFocused.content = isField(element, tagOf(element)) ? contentOf(element) : "";
  if (!flatContains(element, focusedElement())) return "unfocusable";
  if (select && tagOf(element) !== "select" && kindOf(element) !== "terminal")
    /** @type {HTMLInputElement} */ (element).select?.();
  return null;
};

/** The element that keys go to, and whether it hides where they really go. */
calls.focusedElement = () => {
  const element = focusedElement();
  return element && { key: keyOf(element), opaque: isFrameTag(tagOf(element)) || isClosedHost(element) };
};

/**
 * What a field shows as its content.
 * @param {Element} element
 * @returns {string}
 */
function contentOf(element) {
  const { value, innerText } = /** @type {HTMLInputElement} */ (element);
  if (isProxyInput(element)) return drawnTextOf(element) ?? value ?? "";
  return (isField(element, tagOf(element)) ? value : (editContextOf(element)?.text ?? innerText)) ?? "";
}

/**
 * Whether an editor keeps room for lines that it does not draw.
 * @param {Element} editor
 */
function isVirtualized(editor) {
  const isSpacer = (/** @type {Element} */ child) => !child.hasChildNodes() && boxOf(child).height > MIN_SPACER_HEIGHT;
  const room = boxOf(editor.firstElementChild ?? editor).top - boxOf(editor).top;
  return room > MIN_SPACER_HEIGHT || [...editor.children].some(isSpacer);
}

/**
 * Whether a field, or several boxes or sections together, hold what they were given. The content is sent only
 * if Rust has judged it not sensitive.
 */
calls.readBack = (fieldKeys, expected, mayShow) => {
  const originals = fieldKeys.flatMap((key) => findElement(key) ?? []);
  const holdsIt = (/** @type {Element} */ field) => expected !== "" && contentOf(field) === expected;
  const handedTo = !originals.some(holdsIt) && originals.length <= 1 && expected !== "" && newFields().find(holdsIt);
  const successor = handedTo || (originals.length ? null : focusedElement());
  const fields = successor ? [successor] : originals;
  if (!fields.length || kindOf(fields[0]) === "other") return null;
  const [first] = fields;
  const content = fields.map(contentOf).join(kindOf(first) === "section" ? " " : "");
  // An editor keeps lines as paragraphs, and spaces as what will not collapse.
  const isEditor = !isField(first, tagOf(first)) || isProxyInput(first);
  const folded = (/** @type {string} */ text) =>
    text
      .replace(/[\u200b\ufeff\u2066-\u2069]/g, "")
      .replace(/\s+/g, " ")
      .trim();
  const ungrouped = (/** @type {string} */ text) => text.replace(/[\s-]/g, "");
  const same = isEditor ? folded(content) === folded(expected) : content === expected;
  const partly =
    isEditor &&
    folded(content) !== "" &&
    folded(expected).endsWith(folded(content)) &&
    (isProxyInput(first) || isVirtualized(first));
  const regrouped = ungrouped(content) === ungrouped(expected);
  if (!originals.length && !same) return null;
  const unchanged = !isEditor && first === lastFocused.field && content === lastFocused.content;
  return { same, partly, regrouped, unchanged, content: mayShow ? content.slice(0, 2000) : null };
};

/** Where an ARIA slider stands, and its ends. */
calls.sliderState = (key) => {
  const slider = elementOf(key);
  const number = (/** @type {string} */ name) => {
    const value = parseFloat(attributeOf(slider, name) ?? "");
    return Number.isFinite(value) ? value : null;
  };
  const isVertical = attributeOf(slider, "aria-orientation") === "vertical";
  return {
    now: number("aria-valuenow"),
    min: number("aria-valuemin") ?? 0,
    max: number("aria-valuemax") ?? 100,
    isVertical,
  };
};

/** Submits the form that a field is in, as Enter in a text field would. */
calls.submitForm = (key) => {
  const form = formOf(elementOf(key));
  if (!form) return false;
  const buttons = /** @type {NodeListOf<HTMLInputElement>} */ (rootOf(form).querySelectorAll("button,input"));
  const submitter = [...buttons].find((button) => button.form === form && /^(submit|image)$/.test(button.type));
  if (submitter && matches(submitter, ":disabled")) return false;
  if (submitter) submitter.click();
  else HTMLFormElement.prototype.requestSubmit.call(form);
  return true;
};

/** What a date, time, range or colour field would make of a value. */
calls.sanitizeValue = (key, value) => {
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
 */
calls.setSilently = (key, value, options) => {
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
  // A slider passes through other values on its way too. A page that steps it itself has to know where it is.
  if (steps)
    suppressEvents(
      element,
      isRange(element) ? [...KEY_EVENTS, "change"] : [...KEY_EVENTS, "beforeinput", "input", "change"],
    );
  return steps;
};

/** Whether the key just pressed moved the value. If it did, the page gets the events of the step back. */
calls.hasStepped = (key) => {
  const element = elementOf(key);
  const moved = positionOf(element) !== pendingValue.position;
  // Many sliders commit only when the key is released.
  if (moved) suppressEvents(element, isRange(element) ? [] : KEY_EVENTS);
  return moved;
};

/** Dispatches synthetic `input` and `change` events for a value that no arrow key could step to. */
calls.dispatchChange = (key) => {
  const element = elementOf(key);
  pendingValue.restore();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
};

calls.blur = () => /** @type {HTMLElement | null} */ (focusedElement())?.blur();

calls.decimalMark = () => decimalMarkAt(document.documentElement) ?? null;
