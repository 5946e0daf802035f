// Boxes, across frames.

import { IDENTITY, hasArea, intersection, transformBox } from "./boxes.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  documentOf,
  flatContains,
  isVisible,
  styleOf,
  tagOf,
  typeOf,
  walk,
} from "./tree.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./boxes.js").Transform} Transform */

/**
 * Where a frame's viewport lies in the viewport that holds the frame.
 * @param {Element} element
 * @returns {Transform}
 */
export function frameTransformOf(element) {
  const frame = /** @type {HTMLElement} */ (element);
  const box = boxOf(frame);
  const style = styleOf(frame);
  const scaleX = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  const scaleY = frame.offsetHeight ? box.height / frame.offsetHeight : 1;
  return {
    x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scaleX,
    y: box.y + (frame.clientTop + parseFloat(style.paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}

/**
 * The frames around a node, nearest first.
 * @param {Node} node
 */
export function ancestorFrames(node) {
  const frames = [];
  for (let inner = documentOf(node); inner !== document;) {
    const frame = inner.defaultView?.frameElement;
    if (!frame) break;
    frames.push(frame);
    inner = documentOf(frame);
  }
  return frames;
}

/**
 * Moves a box from the viewport of a node's own document into that of this script's document.
 * @param {Box} box
 * @param {Node} node
 */
export function toViewport(box, node) {
  return ancestorFrames(node).reduce(
    (inner, frame) => transformBox(inner, frameTransformOf(frame)),
    transformBox(box, IDENTITY),
  );
}

/** @returns {Box} */
export function viewportBox() {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/**
 * The box that an element takes up, or else the first that its content does.
 * @param {Element} element
 * @returns {Box}
 */
export function boundsOf(element) {
  if (tagOf(element) === "area") return areaBox(/** @type {HTMLAreaElement} */ (element));
  const { x, y, width, height } = boxOf(element);
  const ownBox = { x, y, width, height };
  if (hasArea(ownBox)) return ownBox;
  /** @type {Box} */
  let found = ownBox;
  let budget = 50;
  walk(element, (node, tag) => {
    if (budget-- === 0) return STOP;
    const box = tag ? boxOf(/** @type {Element} */ (node)) : textBox(node);
    if (!box || !hasArea(box)) return;
    found = box;
    return STOP;
  });
  return found;
}

/** @param {Node} node */
export function textBox(node) {
  const owner = documentOf(node);
  if (!owner || typeOf(node) !== Node.TEXT_NODE) return null;
  const range = owner.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/**
 * The image that an image map's area lies on.
 * @param {Element} area
 */
export function imageOf(area) {
  const map = area.closest("map");
  const images = map ? [.../** @type {ParentNode} */ (map.getRootNode()).querySelectorAll("img[usemap]")] : [];
  return images.find((image) => mapOf(image) === map && isVisible(image)) ?? null;
}

/** @param {Element} image */
export function mapOf(image) {
  const name = attributeOf(image, "usemap")?.slice(1);
  const maps = name ? [.../** @type {ParentNode} */ (image.getRootNode()).querySelectorAll("map")] : [];
  return maps.find((map) => map.name === name || map.id === name) ?? null;
}

/**
 * @param {HTMLAreaElement} area
 * @returns {Box}
 */
function areaBox(area) {
  const image = imageOf(area);
  if (!image) return { x: 0, y: 0, width: 0, height: 0 };
  const box = boxOf(image);
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).slice(0, 2000).map(Number);
  if (numbers.length < 3 || area.shape === "default") return box;
  const [x, y, radius] = numbers;
  const points = area.shape.startsWith("circ") ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = points.filter((_, index) => index % 2 === 0);
  const ys = points.filter((_, index) => index % 2 === 1);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return transformBox(
    { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top },
    frameTransformOf(image),
  );
}

/**
 * Whether an element that clips its content has no room for any, as a folded panel has none.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isCollapsed(element, style) {
  if (element.clientHeight > 1 && element.clientWidth > 1) return false;
  // A box of one pixel is for screen readers, unless it is hidden from them too.
  const least = attributeOf(element, "aria-hidden") === "true" ? 1 : 0;
  const box = boxOf(element);
  const flat =
    (box.height <= least && style.overflowY !== "visible") || (box.width <= least && style.overflowX !== "visible");
  if (!flat || isRootOrBody(element) || style.display === "inline" || style.display === "contents") return false;
  if (style.contentVisibility === "auto") return false;
  return !holdsEscapingContent(element);
}

/**
 * Whether an element holds positioned content, which neither its clip nor its place may bind.
 * @param {Element} element
 */
export function holdsEscapingContent(element) {
  let budget = 200;
  let escapes = false;
  walk(element, (node) => {
    if (node === element || typeOf(node) !== ELEMENT) return;
    const inner = /** @type {HTMLElement} */ (node);
    const { display, position } = styleOf(inner);
    if (display === "none") return SKIP;
    escapes = position === "fixed" || (position === "absolute" && !flatContains(element, inner.offsetParent));
    return escapes || budget-- === 0 ? STOP : undefined;
  });
  return escapes;
}

/** @param {Element} element */
export function isRootOrBody(element) {
  const tag = tagOf(element);
  return tag === "html" || tag === "body";
}

/**
 * Whether a person can scroll an element that is not the page's own scroller.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isScrollable(element, style) {
  return overflows(element, style.overflow, { width: element.clientWidth, height: element.clientHeight });
}

/**
 * Like `isScrollable`, from an `overflow` and a client size that were already read.
 * @param {Element} element
 * @param {string} overflow
 * @param {{ width: number, height: number }} room
 */
export function overflows(element, overflow, { width, height }) {
  const [across, down = across] = overflow.split(" ");
  const allows = (/** @type {string} */ axis) => axis === "auto" || axis === "scroll";
  const hasMore =
    (allows(down) && height > 0 && element.scrollHeight > height + 1) ||
    (allows(across) && width > 0 && element.scrollWidth > width + 1);
  if (!hasMore || !isRootOrBody(element)) return hasMore;
  const { documentElement, scrollingElement, compatMode } = documentOf(element);
  // In quirks mode the body gives the viewport's size for its own.
  const { offsetWidth, offsetHeight, scrollWidth, scrollHeight } = /** @type {HTMLElement} */ (element);
  if (compatMode === "BackCompat" && scrollHeight <= offsetHeight + 1 && scrollWidth <= offsetWidth + 1) return false;
  return element !== documentElement && element !== scrollingElement && styleOf(documentElement).overflow !== "visible";
}

/**
 * The element that stands for a document's viewport.
 * @param {Document} page
 */
export function scrollerOfPage(page) {
  return page.scrollingElement ?? page.documentElement;
}

/**
 * @typedef {Pick<Element, "scrollLeft" | "scrollTop" | "clientWidth" | "clientHeight" | "scrollWidth" |
 * "scrollHeight" | "scrollTo">} Scrollable
 */

/**
 * The object that holds an element's scroll offsets. In quirks mode it may be that no element has the viewport's.
 * @param {Element} element
 * @returns {Scrollable}
 */
export function scrollableOf(element) {
  const { documentElement, scrollingElement, defaultView: view } = tagOf(element) === "html" ? documentOf(element) : {};
  if (element !== documentElement || scrollingElement || !view) return element;
  return {
    get scrollLeft() {
      return view.scrollX;
    },
    get scrollTop() {
      return view.scrollY;
    },
    clientWidth: view.innerWidth,
    clientHeight: view.innerHeight,
    scrollWidth: element.scrollWidth,
    scrollHeight: element.scrollHeight,
    scrollTo: view.scrollTo.bind(view),
  };
}

/**
 * How much of a scroller's content lies to the left of what is shown, and above it. A scroller that starts at its far
 * end, as a right-to-left one does, counts its own offsets down from zero there.
 * @param {Element} element
 */
export function scrolledFromCorner(element) {
  const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = scrollableOf(element);
  const page = documentOf(element);
  const isPage = element === scrollerOfPage(page);
  const { direction, writingMode, flexDirection, display } = styleOf((isPage && page.body) || element);
  const reversed = !isPage && display.endsWith("flex") ? flexDirection : "";
  const [isVertical, isRightToLeft] = [!writingMode.startsWith("horizontal"), direction === "rtl"];
  const startsRight = isVertical ? writingMode.endsWith("-rl") : isRightToLeft !== (reversed === "row-reverse");
  const startsBelow = isVertical ? isRightToLeft !== (writingMode === "sideways-lr") : reversed === "column-reverse";
  return {
    x: scrollLeft + (startsRight ? scrollWidth - clientWidth : 0),
    y: scrollTop + (startsBelow ? scrollHeight - clientHeight : 0),
  };
}

/**
 * How much of a scroller is shown.
 * @param {Element} element
 */
export function scrollOf(element) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = scrollableOf(element);
  return {
    shown: { ...scrolledFromCorner(element), width: clientWidth, height: clientHeight },
    width: scrollWidth,
    height: scrollHeight,
    rows: isRootOrBody(element) ? null : rowsShown(element),
  };
}

/**
 * @param {Element} scroller
 * @returns {Protocol.Scroll["rows"]} The first and last row in view, and the number of rows.
 */
function rowsShown(scroller) {
  const view = boxOf(scroller);
  const rows = [...scroller.querySelectorAll("[aria-rowindex],[aria-posinset]")].slice(0, 2000);
  const shown = rows.filter((row) => hasArea(intersection(boxOf(row), view)));
  const numbers = shown.map((row) => Number(attributeOf(row, "aria-rowindex") ?? attributeOf(row, "aria-posinset")));
  if (!shown.length) return null;
  const grid = shown[0].closest("[aria-rowcount]");
  const total = Number(grid ? attributeOf(grid, "aria-rowcount") : attributeOf(shown[0], "aria-setsize"));
  // A sticky header is in view wherever the list is, so the longest unbroken run is what is shown.
  const present = new Set(numbers);
  const runs = [...present]
    .filter((number) => !present.has(number - 1))
    .map((first) => {
      let last = first;
      while (present.has(last + 1) && last - first < present.size) last++;
      return [first, last];
    });
  const [first, last] = runs.sort((a, b) => b[1] - b[0] - (a[1] - a[0]))[0] ?? [0, 0];
  return [first, last, total].every((number) => Number.isSafeInteger(number) && number > 0)
    ? [first, last, total]
    : null;
}
