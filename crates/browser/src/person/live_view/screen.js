// The picture of the page, and its zoom.

import { byId } from "./elements.js";

/** The picture starts no smaller than this, even if it then does not fit. Text of 16 pixels gets 9. */
const MIN_READABLE_SCALE = 0.55;
const READABLE_SCALE = 0.8;
const MAX_SCALE = 3;
/** The room around the picture for its outline, in pixels. */
const OUTLINE = 4;

export const canvas = /** @type {HTMLCanvasElement} */ (byId("screen"));
const scroller = byId("scroller");

/** The page's viewport, in its own CSS pixels. */
export const viewport = { width: canvas.width, height: canvas.height };
/** @type {number | null} The scale that the person has chosen. */
let chosenScale = null;
/** Changes when the picture is cleared, so that a frame which was being decoded is dropped. */
let generation = 0;

/** @param {ArrayBuffer} data The viewport's width and height, and then a JPEG. */
export async function draw(data) {
  const began = generation;
  const picture = await createImageBitmap(new Blob([data.slice(8)], { type: "image/jpeg" }));
  if (began !== generation) return picture.close();
  const sizes = new DataView(data);
  const [width, height] = [sizes.getFloat32(0), sizes.getFloat32(4)];
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
  if (width === viewport.width && height === viewport.height) return;
  Object.assign(viewport, { width, height });
  resize();
}

export function clear() {
  generation++;
  canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
}

/** How many of the view's pixels one of the page's takes. */
export function scale() {
  return canvas.getBoundingClientRect().width / viewport.width;
}

/**
 * The point of the page that is shown at a point of the view.
 * @param {{ clientX: number, clientY: number }} point
 */
export function pointOf({ clientX, clientY }) {
  const { x, y } = canvas.getBoundingClientRect();
  return { x: (clientX - x) / scale(), y: (clientY - y) / scale() };
}

/**
 * Zooms about a point of the view, which is its middle unless it is given.
 * @param {number} factor
 * @param {{ clientX: number, clientY: number }} [center]
 */
export function zoom(factor, center) {
  const { x, y, width, height } = scroller.getBoundingClientRect();
  center ??= { clientX: x + width / 2, clientY: y + height / 2 };
  const before = pointOf(center);
  chosenScale = Math.min(scale() * factor, MAX_SCALE);
  resize();
  const after = pointOf(center);
  pan((before.x - after.x) * scale(), (before.y - after.y) * scale());
}

/**
 * Moves a picture that is larger than the view, and returns the part of the distance that it could not go.
 * @param {number} dx
 * @param {number} dy
 */
export function pan(dx, dy) {
  const rest = (/** @type {number} */ wanted, /** @type {number} */ most) =>
    wanted - Math.max(0, Math.min(wanted, most));
  const left = {
    dx: rest(scroller.scrollLeft + dx, scroller.scrollWidth - scroller.clientWidth),
    dy: rest(scroller.scrollTop + dy, scroller.scrollHeight - scroller.clientHeight),
  };
  scroller.scrollBy(dx, dy);
  return left;
}

function resize() {
  const room = scroller.getBoundingClientRect();
  const fit = Math.min((room.width - OUTLINE) / viewport.width, (room.height - OUTLINE) / viewport.height);
  const initial = fit < MIN_READABLE_SCALE ? READABLE_SCALE : Math.min(fit, 1);
  const shown = Math.max(chosenScale ?? initial, Math.min(fit, 1));
  canvas.style.width = `${Math.floor(viewport.width * shown)}px`;
  canvas.style.aspectRatio = `${viewport.width} / ${viewport.height}`;
  canvas.style.height = "auto";
}

resize();
new ResizeObserver(resize).observe(byId("stage"));
