// What a node's style adds to the meaning of its words. `Appearance` in Rust has the same numbers.

import { Display, generatedText } from "./facts.js";
import { paintsBox, paintsPseudoElement } from "./painters.js";
import { attributeOf, boxOf, lastChildOf, styleOf } from "./tree.js";

export const Appearance = {
  STRUCK: 1,
  SUPERSCRIPT: 1 << 1,
  SUBSCRIPT: 1 << 2,
  BOLD: 1 << 3,
  ITALIC: 1 << 4,
  LIGATURE: 1 << 5,
  ICON: 1 << 6,
  CODE: 1 << 7,
  BLANK_LINE: 1 << 8,
  GUTTER: 1 << 9,
  PROXY_INPUT: 1 << 10,
  FILE: 1 << 11,
  KNOB_AT_START: 1 << 12,
  KNOB_AT_END: 1 << 13,
  ODD_ONE: 1 << 14,
  IN_CLOSED_DRAWER: 1 << 15,
  RELATIVE_TIME: 1 << 16,
};

const ICON_FONT = /^[^,]*(\bicon|icons\b|symbols|awesome)/i;
const LIGATURE_TEXT = /^\s*[a-z0-9_-]{2,40}\s*$/;
const ICON_TAGS = new Set(["i", "span", "div", "em", "b"]);
/** The longer side of an icon, in pixels. */
const ICON_SIZE = { min: 6, max: 48 };
/** How much of an icon's markup tells it from another. */
const MAX_DRAWING_LENGTH = 2000;
/** Elements that draw no `::before` or `::after`. */
const WITHOUT_PSEUDO_ELEMENTS = new Set("br wbr img input select option textarea iframe canvas video".split(" "));
const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";

/**
 * Whether an element strikes out, raises or lowers its text.
 * @param {CSSStyleDeclaration} style
 * @param {number} display
 */
export function decorationOf(style, display) {
  const struck = style.textDecorationLine.includes("line-through") ? Appearance.STRUCK : 0;
  if (display !== Display.INLINE && display !== Display.INLINE_BLOCK) return struck;
  const align = style.verticalAlign;
  return struck | (align === "super" ? Appearance.SUPERSCRIPT : align === "sub" ? Appearance.SUBSCRIPT : 0);
}

/**
 * Whether text is bold or italic.
 * @param {CSSStyleDeclaration} style
 */
export function emphasisOf(style) {
  return (
    (Number(style.fontWeight) >= 600 ? Appearance.BOLD : 0) | (style.fontStyle === "normal" ? 0 : Appearance.ITALIC)
  );
}

/**
 * Whether an icon font draws a word as one picture.
 * @param {string} text
 * @param {{ fontFamily: string }} style
 */
export function isLigature(text, style) {
  return LIGATURE_TEXT.test(text) && ICON_FONT.test(style.fontFamily);
}

/**
 * The text of `::before` or `::after` that a person can read, and whether it is an icon's ligature.
 * @param {Element} element
 * @param {string} pseudo
 * @param {boolean} isName A name also has the text that is transparent, as a tooltip's is.
 */
export function generatedContentOf(element, pseudo, isName) {
  const style = getComputedStyle(element, pseudo);
  const text = generatedText(style);
  if (!text) return null;
  // No script can read a counter's value, and the words around it mean nothing without it.
  if (!isName && /counters?\(/.test(style.content)) return null;
  if (!isName && isFaint(style)) return null;
  return { text, isLigature: isLigature(text, style) };
}

/** @param {CSSStyleDeclaration} style */
function isFaint({ opacity, fontSize, color, transform, scale, overflow, width, height }) {
  return (
    Number(opacity) < 0.01 ||
    parseFloat(fontSize) < 1.5 ||
    /^rgba\(.*, 0\)$/.test(color) ||
    transform.startsWith("matrix(0, 0, 0, 0") ||
    scale === "0" ||
    (overflow !== "visible" && (width === "0px" || height === "0px"))
  );
}

/**
 * @param {Element} element
 * @param {string} tag
 */
export function hasPseudoElements(element, tag) {
  return !WITHOUT_PSEUDO_ELEMENTS.has(tag) && element.namespaceURI === HTML_NAMESPACE;
}

/**
 * Whether an element is a small picture with no words: a drawing, an image, or an empty box that a class paints.
 * @param {Element} element
 * @param {string} tag
 * @param {string[]} names The names of the element's attributes.
 */
export function isIcon(element, tag, names) {
  const isPicture = tag === "svg" || (tag === "img" && !attributeOf(element, "alt"));
  if (!isPicture && !(ICON_TAGS.has(tag) && names.includes("class") && !lastChildOf(element))) return false;
  const { width, height } = boxOf(element);
  if (Math.min(width, height) < 1 || Math.max(width, height) < ICON_SIZE.min) return false;
  if (Math.max(width, height) > ICON_SIZE.max) return false;
  return isPicture || paintsBox(styleOf(element)) || paintsPseudoElement(element);
}

/**
 * Four hexadecimal digits that are the same for icons that are drawn alike.
 * @param {Element} icon
 */
export function drawingHashOf(icon) {
  const drawing = icon.getHTML() || (attributeOf(icon, "src") ?? attributeOf(icon, "class") ?? "");
  let hash = 0;
  for (const character of drawing.slice(0, MAX_DRAWING_LENGTH)) hash = (hash * 31 + character.charCodeAt(0)) % 65521;
  return hash.toString(16).padStart(4, "0");
}

/**
 * Whether a document is a PDF, or XML that is no web page.
 * @param {Document} root
 */
export function showsFile(root) {
  const type = root.contentType ?? "";
  if (!/^(text|application)\/([\w.-]+\+)?xml$/.test(type)) return isPdfDocument(root);
  return !(root.documentElement instanceof HTMLElement) || Boolean(root.getElementById("webkit-xml-viewer-source-xml"));
}

/**
 * Whether a document is the viewer of a PDF, or the text that stands in for that where it cannot be opened.
 * @param {{ contentType?: string } | null | undefined} document
 */
export function isPdfDocument(document) {
  return ["application/pdf", "text/x-pdf-stand-in"].includes(document?.contentType ?? "");
}
