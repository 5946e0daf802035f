// Whether a canvas shows something else. No mutation tells of that.

import { hasArea, intersection } from "./boxes.js";
import { viewportBox } from "./geometry.js";
import { boxOf, tagOf } from "./tree.js";

const MAX_CANVASES = 4;
/** A smaller canvas is an icon or a spinner. */
const MIN_CANVAS_SIDE = 64;
const THUMBNAIL_SIDE = 48;

/**
 * A number for what each of the first canvases in view shows.
 * @param {Iterable<Element>} elements
 * @returns {Map<Element, number>}
 */
export function drawingsOf(elements) {
  const isLargeAndInView = (/** @type {Element} */ canvas) => {
    const shown = intersection(boxOf(canvas), viewportBox());
    return hasArea(shown) && Math.min(shown.width, shown.height) >= MIN_CANVAS_SIDE;
  };
  const canvases = [...elements].filter((element) => tagOf(element) === "canvas" && isLargeAndInView(element));
  return new Map(canvases.slice(0, MAX_CANVASES).map((canvas) => [canvas, hashOfPixels(canvas)]));
}

/** @param {Element} canvas */
function hashOfPixels(canvas) {
  const thumbnail = new OffscreenCanvas(THUMBNAIL_SIDE, THUMBNAIL_SIDE).getContext("2d", { willReadFrequently: true });
  if (!thumbnail) return 0;
  thumbnail.imageSmoothingQuality = "medium";
  try {
    thumbnail.drawImage(/** @type {HTMLCanvasElement} */ (canvas), 0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    const { data } = thumbnail.getImageData(0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    return data.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 0);
  } catch {
    // It is empty, or shows a picture of another origin.
    return 0;
  }
}
