// The raw facts of one node. `Facts` and `Display` in Rust have the same numbers.

import { parseColour } from "./colours.js";
import { areLettersConcealed, isPaintedWithoutFill } from "./concealment.js";
import { drawnTextOf, editContextOf, isProxyInput, isTerminalInput } from "./editors.js";
import { isCollapsed, textBox } from "./geometry.js";
import { ariaDefaultsOf } from "./internals.js";
import { attributeOf, boxOf, documentOf, flatParentElement, isVisible, matches, styleOf, tagOf } from "./tree.js";
import { passwordFields } from "./watch.js";

export const Fact = {
  INVISIBLE: 1,
  TRANSPARENT: 1 << 1,
  ZERO_SIZE: 1 << 2,
  KEEPS_SPACES: 1 << 3,
  KEEPS_BREAKS: 1 << 4,
  UPPERCASE: 1 << 5,
  LOWERCASE: 1 << 6,
  GENERATED: 1 << 7,
  SKIPS_CONTENT: 1 << 8,
  CLOSED_HOST: 1 << 9,
  FOREIGN_FRAME: 1 << 10,
  HAS_ASSIGNED: 1 << 11,
  CHECKED: 1 << 12,
  MIXED: 1 << 13,
  DISABLED: 1 << 14,
  FILLED: 1 << 15,
  WAS_PASSWORD: 1 << 16,
  EDITABLE: 1 << 17,
  FOCUSED: 1 << 18,
  CONTROL: 1 << 19,
  OFFSCREEN: 1 << 20,
  INERT: 1 << 21,
  IN_MODAL: 1 << 22,
  TICKING: 1 << 23,
  CONCEALED: 1 << 24,
  NEW: 1 << 25,
  ROW_PART: 1 << 26,
};

/** The computed `display`, as far as reading cares. */
export const Display = {
  INLINE: 0,
  BLOCK: 1,
  INLINE_BLOCK: 2,
  NONE: 3,
  CONTENTS: 4,
  LIST_ITEM: 5,
  TABLE: 6,
  TABLE_ROW_GROUP: 7,
  TABLE_ROW: 8,
  TABLE_CELL: 9,
};

const DISPLAYS = new Map([
  ["inline", Display.INLINE],
  ["ruby", Display.INLINE],
  ["ruby-text", Display.INLINE],
  ["math", Display.INLINE_BLOCK],
  ["none", Display.NONE],
  ["contents", Display.CONTENTS],
  ["list-item", Display.LIST_ITEM],
  ["table", Display.TABLE],
  ["inline-table", Display.TABLE],
  ["table-row-group", Display.TABLE_ROW_GROUP],
  ["table-header-group", Display.TABLE_ROW_GROUP],
  ["table-footer-group", Display.TABLE_ROW_GROUP],
  ["table-row", Display.TABLE_ROW],
  ["table-cell", Display.TABLE_CELL],
]);

/** Elements whose content is never rendered as the page's. */
export const UNRENDERED = new Set(["head", "script", "style", "template", "noscript", "datalist", "defs", "symbol"]);

/** Elements whose children are data or fallback. */
const OPAQUE = new Set(["textarea", "canvas", "video", "audio", "progress", "meter"]);

const ATTRIBUTES = new Set(
  (
    "id class role alt title type name placeholder autocomplete for label start reversed colspan rowspan scope open " +
    "multiple size list readonly required min max tabindex contenteditable draggable lang datetime controls " +
    "linethickness data-testid data-icon data-sensitive"
  ).split(" "),
);
const BUTTON_TYPES = new Set(["button", "submit", "reset", "image"]);
/** The rest of a longer attribute is not sent. */
const MAX_ATTRIBUTE_LENGTH = 4096;

/** @param {string} display */
export function displayCode(display) {
  return DISPLAYS.get(display) ?? (display.startsWith("inline") ? Display.INLINE_BLOCK : Display.BLOCK);
}

/**
 * Whether an element is rendered at all.
 * @param {Element} element
 * @param {string} tag
 */
export function isRendered(element, tag) {
  if (UNRENDERED.has(tag)) return false;
  if (isVisible(element)) return true;
  if (tag === "option" || tag === "optgroup" || tag === "br") return styleOf(element).display !== "none";
  return styleOf(element).display === "contents" && !isInClosedDetails(element);
}

/**
 * Whether a node with no box of its own is the content of a closed `details`.
 * @param {Node} node
 */
export function isInClosedDetails(node) {
  const parent = flatParentElement(node);
  return parent !== null && tagOf(parent) === "details" && attributeOf(parent, "open") === null;
}

/**
 * Whether an element's children are rendered as content, and are not data or fallback.
 * @param {Element} element
 * @param {string} tag
 */
export function hasContent(element, tag) {
  if (tag !== "select") return !OPAQUE.has(tag);
  const select = /** @type {HTMLSelectElement} */ (element);
  return select.multiple || select.size > 1;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {number} display
 * @param {boolean} painted Whether it is known to be visible.
 */
export function boxFacts(element, style, display, painted) {
  let facts = painted || style.visibility === "visible" ? 0 : Fact.INVISIBLE;
  if (display !== Display.CONTENTS && (Number(style.opacity) < 0.01 || style.filter.includes("opacity(0)")))
    facts |= Fact.TRANSPARENT;
  if (display === Display.INLINE) return facts;
  if (/^(inset\(100%\)|circle\(0(px|%)[ )])/.test(style.clipPath)) facts |= Fact.ZERO_SIZE;
  if (style.contentVisibility === "hidden") facts |= Fact.SKIPS_CONTENT;
  if (style.overflow !== "visible" && isCollapsed(element, style)) facts |= Fact.ZERO_SIZE;
  if (isScaledToZero(element, style)) facts |= Fact.ZERO_SIZE;
  return facts;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isScaledToZero(element, style) {
  if (style.transform === "none" && style.scale === "none") return false;
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (element);
  const box = boxOf(element);
  return (offsetWidth > 0 && box.width < 0.01) || (offsetHeight > 0 && box.height < 0.01);
}

/**
 * How the text directly inside an element keeps its white space.
 * @param {CSSStyleDeclaration} style
 */
export function spaceFacts(style) {
  const spaces = style.whiteSpaceCollapse;
  return spaces === "collapse" ? 0 : Fact.KEEPS_BREAKS | (spaces === "preserve-breaks" ? 0 : Fact.KEEPS_SPACES);
}

/**
 * How the letters directly inside an element are drawn.
 * @param {Node} text The first of them.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {import("./concealment.js").Sight} sight
 */
export function letterFacts(text, element, style, sight) {
  let facts = 0;
  const transform = style.textTransform;
  if (transform === "uppercase") facts |= Fact.UPPERCASE;
  if (transform === "lowercase") facts |= Fact.LOWERCASE;
  const letters = { style, fill: style.webkitTextFillColor, fontSize: parseFloat(style.fontSize) };
  const isDrawing = element.namespaceURI === "http://www.w3.org/2000/svg";
  if (letters.fontSize < 1.5 && !isDrawing) return facts | Fact.ZERO_SIZE;
  if (parseColour(letters.fill)[3] < 0.01 && !isPaintedWithoutFill(element, style)) return facts | Fact.TRANSPARENT;
  return !isDrawing && areLettersConcealed(text, element, letters, sight) ? facts | Fact.CONCEALED : facts;
}

/**
 * Whether a text child of a closed shadow host is assigned to a slot. Only its box can tell.
 * @param {Node} text
 */
export function isSlottedText(text) {
  return (textBox(text)?.height ?? 0) > 0;
}

/**
 * Whether an element holds a typed or chosen value.
 * @param {Element} element
 * @param {string} tag
 */
export function isField(element, tag) {
  if (tag !== "input") return tag === "textarea" || tag === "select";
  const { type } = /** @type {HTMLInputElement} */ (element);
  return !BUTTON_TYPES.has(type) && type !== "checkbox" && type !== "radio" && type !== "hidden";
}

/**
 * Editors attach an `EditContext` to these tags. Asking every element for one would slow each survey.
 * @param {string} tag
 */
export function mayHaveEditContext(tag) {
  return tag === "div" || tag === "canvas" || tag === "pre";
}

/** @param {Element} element */
export function isEditingHost(element) {
  const editable = (/** @type {Element | null} */ it) => /** @type {HTMLElement} */ (it)?.isContentEditable === true;
  if (!editable(element)) return false;
  return element === documentOf(element).body || !editable(element.parentElement);
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
export function stateFacts(element, tag, style) {
  const input = /** @type {HTMLInputElement} */ (element);
  let facts = 0;
  if (mayHaveEditContext(tag) && editContextOf(element)) {
    return Fact.EDITABLE | (isProxyInput(element) && fieldValue(element) !== "" ? Fact.FILLED : 0);
  }
  if (tag === "input") {
    if (input.checked && matches(input, ":checked")) facts |= Fact.CHECKED;
    if (input.indeterminate && input.type === "checkbox") facts |= Fact.MIXED;
  } else if (tag === "option") {
    if (/** @type {HTMLOptionElement} */ (element).selected) facts |= Fact.CHECKED;
  } else if (tag !== "button" && tag !== "select" && tag !== "textarea" && !tag.includes("-")) {
    return 0;
  }
  if (matches(element, ":disabled")) facts |= Fact.DISABLED;
  if (isField(element, tag)) {
    if (fieldValue(element) !== "") facts |= Fact.FILLED;
    const dotted = !["none", ""].includes(style.getPropertyValue("-webkit-text-security"));
    if (input.type === "password" || dotted) passwordFields.add(element);
    if (passwordFields.has(element)) facts |= Fact.WAS_PASSWORD;
  }
  return facts;
}

/**
 * What a field shows: its text, the labels of its chosen options, or the names of its files.
 * @param {Element} element
 */
export function fieldValue(element) {
  if (tagOf(element) === "select") {
    return [.../** @type {HTMLSelectElement} */ (element).selectedOptions].map((option) => option.label).join(", ");
  }
  // The value of a proxy input is an excerpt, or what is left of the last input.
  if (isProxyInput(element))
    return isTerminalInput(element) ? "" : (drawnTextOf(element) ?? /** @type {any} */ (element).value ?? "");
  const input = /** @type {HTMLInputElement} */ (element);
  return input.type === "file" ? [...(input.files ?? [])].map((file) => file.name).join(", ") : input.value;
}

/**
 * All of a control's state that can change with no mutation. It holds values, and so is never sent.
 * @param {Element} element
 * @param {string} tag
 */
export function liveStateOf(element, tag) {
  if (isField(element, tag) || isProxyInput(element)) return fieldValue(element);
  const defaults = Object.values(ariaDefaultsOf(element, tag));
  return `${matches(element, ":checked")}${matches(element, ":indeterminate")}${defaults}`;
}

/**
 * The allow-listed attributes, as names and values in turn.
 * @param {Element} element
 * @param {string} tag
 * @param {string[]} names
 */
export function attributesOf(element, tag, names) {
  const found = [];
  for (const name of names) {
    const listed = ATTRIBUTES.has(name) || name.startsWith("aria-");
    const value = listed ? attributeOf(element, name) : specialAttribute(element, tag, name);
    if (value !== null) found.push(name === "xlink:href" ? "href" : name, value.slice(0, MAX_ATTRIBUTE_LENGTH));
  }
  const defaults = ariaDefaultsOf(element, tag);
  for (const name in defaults) {
    if (!names.includes(name)) found.push(name, `${defaults[name]}`.slice(0, MAX_ATTRIBUTE_LENGTH));
  }
  return found;
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} name
 */
function specialAttribute(element, tag, name) {
  if (name === "value") {
    const isButton = tag === "input" && BUTTON_TYPES.has(/** @type {HTMLInputElement} */ (element).type);
    return isButton || ["li", "meter", "progress"].includes(tag) ? attributeOf(element, name) : null;
  }
  if ((name === "data" && tag === "object") || (name === "src" && tag === "embed")) {
    const address = URL.parse(attributeOf(element, name) ?? "", element.baseURI);
    return address?.protocol.startsWith("http") ? address.href : null;
  }
  if (name !== "href" && name !== "src" && name !== "xlink:href") return null;
  const written = attributeOf(element, name) ?? "";
  if (tag === "img" || tag === "use" || tag === "input") {
    return written.startsWith("data:") ? null : (written.split("?")[0].split(/[/#]/).pop() ?? null);
  }
  if (tag !== "a" && tag !== "area" && tag !== "iframe" && tag !== "frame") return null;
  const resolved = /** @type {any} */ (element)[name];
  return typeof resolved === "string" ? resolved : (URL.parse(written, element.baseURI)?.href ?? written);
}

/**
 * The text of `::before` or `::after`.
 * @param {CSSStyleDeclaration} style The pseudo-element's computed style.
 */
export function generatedText(style) {
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  for (const [part, string] of content.matchAll(/url\("(?:\\.|[^"\\])*"\)|"((?:\\.|[^"\\])*)"|\//g)) {
    // What follows a slash is the alternative text.
    text = part === "/" ? "" : text + (string ?? "").replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1");
  }
  return text && style.display !== "inline" ? ` ${text} ` : text;
}
