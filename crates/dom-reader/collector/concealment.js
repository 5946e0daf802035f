// Content that is rendered, but that a sighted person cannot see: it is clipped, moved off the page, nearly
// transparent, or in the colour of its background.
//
// Each test has a quick part that nearly all content passes, and a slow part that confirms the rest. In doubt,
// content counts as seen.
//
// So it counts as seen where a picture lies behind it, where something lies over it, and where a large box clips
// it, since such a box may scroll by script.

import { hasArea, intersection } from "./boxes.js";
import { blend, isAlike, parseColour } from "./colours.js";
import {
  holdsEscapingContent,
  isRootOrBody,
  scrollableOf,
  scrolledFromCorner,
  scrollerOfPage,
  textBox,
  viewportBox,
} from "./geometry.js";
import { Painters, paintsPseudoElement } from "./painters.js";
import { boxOf, documentOf, flatParentElement, styleOf, withAutoClear } from "./tree.js";

/** @typedef {import("./boxes.js").Box} Box */

/**
 * What the elements around a node do to how it is seen.
 * @typedef {object} Sight
 * @property {boolean} isConcealed
 * @property {number} opacity
 * @property {import("./colours.js").Colour | null} background Null if it is not known.
 * @property {Element | null} backdrop The nearest element with an opaque background.
 * @property {Box | null} slit A box of a line or two that clips what flows in it, or the window around a fixed panel.
 * @property {boolean} isInDrawer Whether it is in a fixed panel that lies at least partly outside the window.
 */

const MAX_FAINT_OPACITY = 0.1;
/** No letter can be read in a box or a font of fewer pixels than this. */
const MIN_READABLE_PIXELS = 4;
const MAX_SLIT_HEIGHT = 48;
/** A smaller indent is typography. */
const MIN_CONCEALING_INDENT = 100;
/** How far up a pseudo-element that paints behind text is looked for. */
const MAX_PSEUDO_LEVELS = 12;

/** @type {Sight} */
export const PLAIN_SIGHT = {
  isConcealed: false,
  opacity: 1,
  background: null,
  backdrop: null,
  slit: null,
  isInDrawer: false,
};

/** @type {Map<Node, Box>} By scroller or document: the area that scrolling can bring into view. */
const extents = new Map();
/** @type {Map<Element, Element | null>} */
const scrollersAround = new Map();
/** @type {Map<Document, Painters>} */
const painters = new Map();

/**
 * The sight of a document, inside a frame whose sight is `outer`.
 * @param {Document} page
 * @param {Sight} outer
 * @returns {Sight}
 */
export function sightInDocument(page, outer) {
  const root = page === document && window === top ? page.documentElement : null;
  const isWhite =
    root !== null &&
    !styleOf(root).colorScheme.includes("dark") &&
    !page.querySelector("head > meta[name=color-scheme i][content*=dark i]");
  return { ...outer, background: isWhite ? [255, 255, 255, 1] : null, backdrop: null, slit: null };
}

/**
 * @param {Element} element It has a box.
 * @param {CSSStyleDeclaration} style
 * @param {Box | null} box Its box, if that has been measured.
 * @param {Sight} outer
 * @returns {Sight}
 */
export function sightInside(element, style, box, outer) {
  if (outer.isConcealed) return outer;
  let { opacity, background, backdrop, slit, isInDrawer } = outer;
  box ??= boxOf(element);
  opacity *= Number(style.opacity);
  if (slit && isOutOfFlow(style)) slit = null;
  const clips = /hidden|clip/.test(style.overflowY) && style.display !== "inline";
  const isConcealed =
    opacity <= MAX_FAINT_OPACITY ||
    (slit !== null && isBeyond(box, slit)) ||
    (clips && isPinhole(element)) ||
    isClippedAway(style) ||
    isMovedAway(element, box, style);
  if (isDrawer(element, box, style)) [slit, isInDrawer] = [viewportBox(), true];
  if (slit && /auto|scroll/.test(style.overflowY)) slit = null;
  if (clips && !isRootOrBody(element) && element.clientHeight <= MAX_SLIT_HEIGHT) slit = boxOf(element);
  const own = parseColour(style.backgroundColor);
  if (own[3] === 1) [background, backdrop] = [own, element];
  else if (own[3] > 0) background &&= blend(own, background);
  const isSame = opacity === outer.opacity && background === outer.background && backdrop === outer.backdrop;
  return isSame && !isConcealed && slit === outer.slit
    ? outer
    : { isConcealed, opacity, background, backdrop, slit, isInDrawer };
}

/**
 * Whether the text directly inside an element cannot be seen, though the element can.
 * @param {Node} text The first of that text.
 * @param {Element} element
 * @param {{ style: CSSStyleDeclaration, fill: string, fontSize: number }} letters
 * @param {Sight} sight
 */
export function areLettersConcealed(text, element, { style, fill, fontSize }, sight) {
  if (sight.isConcealed) return false;
  if (fontSize < MIN_READABLE_PIXELS) return (textBox(text)?.height ?? 0) < MIN_READABLE_PIXELS * 1.5;
  if (Math.abs(parseFloat(style.textIndent)) >= MIN_CONCEALING_INDENT && isIndentedAway(text, element)) return true;
  const [red, green, blue, alpha] = parseColour(fill);
  const strength = alpha * sight.opacity;
  const { background } = sight;
  const isFaint = strength <= MAX_FAINT_OPACITY;
  if (!isFaint && !(background && isAlike(blend([red, green, blue, strength], background), background))) return false;
  if (isPaintedWithoutFill(element, style) || style.mixBlendMode !== "normal") return false;
  return isFaint || isAloneOnBackground(text, element, sight);
}

/**
 * Whether text with no fill shows by an outline, a shadow or a background clipped to it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isPaintedWithoutFill(element, style) {
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  /** @type {Element | null} */
  let ancestor = element;
  for (let levels = 0; ancestor && levels < 8; levels++, ancestor = flatParentElement(ancestor)) {
    if (styleOf(ancestor).backgroundClip.includes("text")) return true;
  }
  return false;
}

/** @param {CSSStyleDeclaration} style */
function isOutOfFlow({ position }) {
  return position === "absolute" || position === "fixed";
}

/**
 * @param {Box} box
 * @param {Box} slit
 */
function isBeyond(box, slit) {
  return box.height > 0 && (box.y >= slit.y + slit.height || box.y + box.height <= slit.y);
}

/** @param {Element} element It clips its content. */
function isPinhole(element) {
  const isTiny = Math.min(element.clientWidth, element.clientHeight) < MIN_READABLE_PIXELS;
  if (!isTiny || isRootOrBody(element) || !("offsetWidth" in element)) return false;
  return styleOf(element).contentVisibility !== "auto" && !holdsEscapingContent(element);
}

/** @param {CSSStyleDeclaration} style */
function isClippedAway(style) {
  const { clip, clipPath } = style;
  if (/^inset\(([5-9]\d|100)%\)$/.test(clipPath)) return true;
  if (clip === "auto" || !isOutOfFlow(style)) return false;
  const [top, right, bottom, left] = clip.slice("rect(".length).split(",").map(parseFloat);
  return right - left < MIN_READABLE_PIXELS || bottom - top < MIN_READABLE_PIXELS;
}

/**
 * A link that skips to the content waits outside the window too, and is no panel.
 * @param {Element} element
 * @param {Box} box
 * @param {CSSStyleDeclaration} style
 */
function isDrawer(element, { x, y, width, height }, style) {
  const isInside = y >= 0 && y + height <= innerHeight + 1 && x + width > 0 && x < innerWidth;
  if (isInside || style.position !== "fixed" || documentOf(element) !== document) return false;
  return /** @type {HTMLElement} */ (element).offsetParent === null && element.childElementCount > 0;
}

/**
 * @param {Element} element
 * @param {Box} box
 * @param {CSSStyleDeclaration} style
 */
function isMovedAway(element, box, style) {
  if (!isOutside(box, scrollAreaOf(documentOf(element))) || !movesItself(style)) return false;
  const { x, y } = box;
  const [width, height] = [Math.max(box.width, element.scrollWidth), Math.max(box.height, element.scrollHeight)];
  // In right-to-left text, what overflows does so to the left.
  const left = style.direction === "rtl" ? x + box.width - width : x;
  return isOutOfReach({ x: left, y, width, height }, element) && !holdsEscapingContent(element);
}

/** @param {CSSStyleDeclaration} style */
function movesItself(style) {
  if (isOutOfFlow(style) || style.transform !== "none" || style.translate !== "none") return true;
  if (style.position === "relative" && (parseFloat(style.left) !== 0 || parseFloat(style.top) !== 0)) return true;
  return [style.marginLeft, style.marginTop, style.marginRight].some((margin) => parseFloat(margin) < 0);
}

/**
 * @param {Node} text
 * @param {Element} element
 */
function isIndentedAway(text, element) {
  const box = textBox(text);
  if (!box || !hasArea(box)) return false;
  const isClipped = styleOf(element).overflowX === "hidden" && !hasArea(intersection(box, boxOf(element)));
  return isClipped || isOutOfReach(box, element);
}

/**
 * Whether no scrolling brings a box into view.
 * @param {Box} box
 * @param {Element} element
 */
function isOutOfReach(box, element) {
  const page = documentOf(element);
  return isOutside(box, scrollAreaOf(page)) && isOutside(box, scrollAreaOf(scrollerAround(element) ?? page));
}

/**
 * @param {Box} box
 * @param {Box} area
 */
function isOutside(box, area) {
  return hasArea(box) && hasArea(area) && !hasArea(intersection(box, area));
}

/** @param {Element} element */
function scrollerAround(element) {
  const passed = [];
  let found = flatParentElement(element);
  while (found && !scrollersAround.has(found) && styleOf(found).overflow === "visible") {
    passed.push(found);
    found = flatParentElement(found);
  }
  if (found && scrollersAround.has(found)) found = scrollersAround.get(found) ?? null;
  if (found && documentOf(found) !== documentOf(element)) found = null;
  for (const ancestor of passed) withAutoClear(scrollersAround).set(ancestor, found);
  return found;
}

/** @param {Element | Document} scroller */
function scrollAreaOf(scroller) {
  let extent = extents.get(scroller);
  if (!extent) withAutoClear(extents).set(scroller, (extent = measureScrollArea(scroller)));
  return extent;
}

/**
 * @param {Element | Document} scroller
 * @returns {Box}
 */
function measureScrollArea(scroller) {
  const isPage = !documentOf(scroller);
  const element = isPage ? scrollerOfPage(/** @type {Document} */ (scroller)) : /** @type {Element} */ (scroller);
  const origin = element === scrollerOfPage(documentOf(element)) ? { x: 0, y: 0 } : boxOf(element);
  const { scrollWidth, scrollHeight } = scrollableOf(element);
  const { x, y } = scrolledFromCorner(element);
  return { x: origin.x - x, y: origin.y - y, width: scrollWidth, height: scrollHeight };
}

/**
 * Whether nothing but the background of `sight` is painted where a text is.
 * @param {Node} text
 * @param {Element} element
 * @param {Sight} sight
 */
function isAloneOnBackground(text, element, { background, backdrop }) {
  const box = textBox(text);
  if (!box || !hasArea(box) || !background) return false;
  if (backdrop && !isRootOrBody(backdrop) && isOutside(box, boxOf(backdrop))) return false;
  /** @type {Element | null} */
  let ancestor = element;
  for (let levels = 0; ancestor && levels < MAX_PSEUDO_LEVELS; levels++) {
    const { boxShadow, mixBlendMode } = styleOf(ancestor);
    if (boxShadow.includes("inset") || mixBlendMode !== "normal" || paintsPseudoElement(ancestor)) return false;
    ancestor = ancestor === backdrop ? null : flatParentElement(ancestor);
  }
  const page = documentOf(element);
  if (!painters.has(page)) withAutoClear(painters).set(page, new Painters(page));
  return !painters.get(page)?.paintOtherThan(background, box, backdrop);
}
