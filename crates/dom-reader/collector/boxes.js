// Arithmetic on rectangles. Nothing here touches the DOM.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {{ x: number, y: number, scaleX: number, scaleY: number }} Transform */

/** @type {Transform} */
export const IDENTITY = { x: 0, y: 0, scaleX: 1, scaleY: 1 };

/**
 * @param {Box} box
 * @param {Transform} transform
 * @returns {Box}
 */
export function transformBox(box, transform) {
  return {
    x: transform.x + box.x * transform.scaleX,
    y: transform.y + box.y * transform.scaleY,
    width: box.width * transform.scaleX,
    height: box.height * transform.scaleY,
  };
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box} With no area where they do not meet.
 */
export function intersection(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x),
    height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y),
  };
}

/**
 * Whether two boxes overlap.
 * @param {Box} a
 * @param {Box} b
 */
export function intersects(a, b) {
  return (
    Math.min(a.y + a.height, b.y + b.height) > Math.max(a.y, b.y) &&
    Math.min(a.x + a.width, b.x + b.width) > Math.max(a.x, b.x)
  );
}

/** @param {{ width: number, height: number }} box */
export function hasArea(box) {
  return box.width > 0 && box.height > 0;
}
