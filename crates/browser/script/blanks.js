// What a screenshot may have to blank. Rust judges it, so no secret is ever sent here.

import { isPdfDocument } from "../../dom-reader/collector/appearance.js";
import { hasArea, intersects } from "../../dom-reader/collector/boxes.js";
import { calls } from "../../dom-reader/collector/calls.js";
import { Capture } from "../../dom-reader/collector/capture.js";
import { fieldValue, generatedText, isEditingHost, isField, isRendered } from "../../dom-reader/collector/facts.js";
import { frameTransformOf, isRootOrBody, textBox, toViewport } from "../../dom-reader/collector/geometry.js";
import { keyOf } from "../../dom-reader/collector/keys.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  documentOf,
  flatParentElement,
  frameDocument,
  isFrameTag,
  styleOf,
  textOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { withClosedRoots } from "./picked.js";

/** @typedef {import("../../dom-reader/collector/boxes.js").Box} Area */

const MAX_DRAWN_CHARACTERS = 8_000_000;
/** Letters reach this far out of their boxes, as a share of the font's size. */
const INK_OVERFLOW = 0.2;

/**
 * The smallest box around both. One that has no area does not count.
 * @param {Area} a
 * @param {Area} b
 * @returns {Area}
 */
function unionOf(a, b) {
  if (!hasArea(a) || !hasArea(b)) return hasArea(a) ? a : b;
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

/**
 * An element's box, with what overflows it.
 * @param {Element} element
 */
function contentBoxOf(element) {
  const box = boxOf(element);
  if (styleOf(element).overflow !== "visible") return box;
  const range = documentOf(element).createRange();
  range.selectNodeContents(element);
  const scrolled = { x: box.x, y: box.y, width: element.scrollWidth, height: element.scrollHeight };
  return unionOf(unionOf(box, range.getBoundingClientRect()), scrolled);
}

/**
 * Where a text is drawn. The box of a parent of a few lines is added, which hides how long the text is.
 * @param {Node} text
 * @returns {Area | null}
 */
function drawnBoxOf(text) {
  const [box, parent] = [textBox(text), flatParentElement(text)];
  if (!box || !parent || !hasArea(box)) return null;
  const margin = parseFloat(styleOf(parent).fontSize) * INK_OVERFLOW;
  const inked = {
    x: box.x - margin,
    y: box.y - margin,
    width: box.width + 2 * margin,
    height: box.height + 2 * margin,
  };
  return isRootOrBody(parent) || boxOf(parent).height > 3 * box.height ? inked : unionOf(inked, boxOf(parent));
}

/**
 * The texts that an element draws from no text node.
 * @param {Element} element
 * @param {string} tag
 */
function ownTextsOf(element, tag) {
  const texts = ["::before", "::after"].map((pseudo) => generatedText(getComputedStyle(element, pseudo)));
  if (tag === "input" && !isField(element, tag)) texts.push(attributeOf(element, "value") ?? "");
  if (tag === "select") texts.push(textOf(element));
  const drawn = tag === "img" ? "alt" : /^(option|optgroup)$/.test(tag) ? "label" : "placeholder";
  return [...texts, attributeOf(element, drawn) ?? ""].filter(Boolean);
}

/**
 * Whether a frame is turned, slanted or mirrored, so that a box in it cannot be placed by its corners.
 * @param {Element} frame
 */
function isDistorted(frame) {
  for (let element = /** @type {Element | null} */ (frame); element; element = flatParentElement(element)) {
    const { transform, rotate, scale } = styleOf(element);
    const { a, b, c, d, is2D } = new DOMMatrix(transform);
    if (!is2D || a < 0 || d < 0 || b !== 0 || c !== 0 || !/^(none|0deg)$/.test(rotate) || scale.includes("-"))
      return true;
  }
  return false;
}

/**
 * Whether an element shows a document of its own: a web page or a PDF.
 * @param {Element} element
 * @param {string} tag
 */
function showsDocument(element, tag) {
  if (tag !== "object" && tag !== "embed") return isFrameTag(tag);
  if (showsPdf(element, tag)) return true;
  if (/\.(png|jpe?g|gif|webp)([?#]|$)/i.test(sourceOf(element, tag))) return false;
  return tag === "embed" || /** @type {HTMLObjectElement} */ (element).contentWindow !== null;
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function showsPdf(element, tag) {
  if (isFrameTag(tag)) return isPdfDocument(frameDocument(element));
  return /\.pdf([?#]|$)/i.test(sourceOf(element, tag)) || /pdf$/i.test(attributeOf(element, "type") ?? "");
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function sourceOf(element, tag) {
  return attributeOf(element, tag === "embed" ? "src" : "data") ?? "";
}

/**
 * The filled fields and the frames in a part of the viewport, and with `wantsText` all text, each with its box if that
 * lies there. It is one call, so that the page cannot move between the looks.
 */
calls.drawnContent = (area, wantsText) =>
  withClosedRoots(true, () => {
    const inArea = (/** @type {Area | null} */ box, /** @type {Node} */ node) => {
      const placed = box && toViewport(box, node);
      return placed && intersects(placed, area) ? placed : null;
    };
    const capture = new Capture();
    /** @type {Pick<Protocol.DrawnContent, "fields" | "frames" | "texts" | "ownTexts">} */
    const found = { fields: [], frames: [], texts: [], ownTexts: [] };
    let characters = 0;
    const isPdf = isPdfDocument(document);
    const isCut =
      !isPdf &&
      walk(document, (node, tag) => {
        const element = /** @type {Element} */ (node);
        if (!tag) {
          const text = wantsText ? dataOf(node) : "";
          if (text) found.texts.push(text.trim() ? [text, inArea(drawnBoxOf(node), node)] : [" ", null]);
          return (characters += text.length) > MAX_DRAWN_CHARACTERS ? STOP : undefined;
        }
        if (!isRendered(element, tag)) return SKIP;
        if (showsDocument(element, tag)) {
          // A PDF has no fields of ours, and its text cannot be searched from here.
          if (showsPdf(element, tag) && !wantsText) return SKIP;
          const box = inArea(boxOf(element), element);
          const isPlaceable = box !== null && !isDistorted(element) && !showsPdf(element, tag);
          if (isPlaceable && isFrameTag(tag) && frameDocument(element)) return;
          const { x, y, scaleX, scaleY } = frameTransformOf(element);
          const unit = isPlaceable ? toViewport({ x, y, width: scaleX, height: scaleY }, element) : null;
          if (box) found.frames.push({ key: keyOf(element), area: box, unit });
          return SKIP;
        }
        const isFilled = isField(element, tag) ? fieldValue(element) !== "" : isEditingHost(element);
        const fieldBox = isFilled && inArea(contentBoxOf(element), element);
        if (fieldBox) {
          capture.describe(element);
          found.fields.push([keyOf(element), fieldBox]);
        }
        // A look-up of generated text is slow, so it is made only for what the picture shows.
        if (!wantsText) return;
        const { x, y, width, height } = boxOf(element);
        if (inArea({ x, y, width: width || 1, height: height || 1 }, element)) {
          for (const text of ownTextsOf(element, tag))
            found.ownTexts.push([text, toViewport(contentBoxOf(element), element)]);
        }
      });
    return { ...found, isCut, isPdf, capture: capture.finish() };
  });

calls.deviceScale = () => devicePixelRatio;
