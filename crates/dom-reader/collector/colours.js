// Computed colours, as numbers.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour */

/** Letters that differ from their background by no more than this, of 255, in each channel cannot be made out. */
const MAX_ALIKE_DISTANCE = 18;
const MAX_REMEMBERED = 2000;

/** @type {Map<string, Colour>} */
const parsed = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let pixel = null;

/**
 * @param {string} computed
 * @returns {Colour}
 */
export function parseColour(computed) {
  let colour = parsed.get(computed);
  if (!colour) {
    if (parsed.size >= MAX_REMEMBERED) parsed.clear();
    parsed.set(computed, (colour = computed.startsWith("rgb") ? fromChannels(computed) : fromPainting(computed)));
  }
  return colour;
}

/**
 * @param {string} computed
 * @returns {Colour}
 */
function fromChannels(computed) {
  const [red, green, blue, alpha = 1] = computed.split("(")[1].split(",").map(parseFloat);
  return [red, green, blue, alpha];
}

/**
 * A colour in another space, such as `oklch()`, keeps its form when computed. Painting converts it.
 * @param {string} computed
 * @returns {Colour}
 */
function fromPainting(computed) {
  pixel ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  pixel.reset();
  pixel.fillStyle = computed;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/**
 * @param {Colour} over
 * @param {Colour} under It is opaque.
 * @returns {Colour}
 */
export function blend(over, under) {
  const channel = (/** @type {number} */ index) => over[index] * over[3] + under[index] * (1 - over[3]);
  return [channel(0), channel(1), channel(2), 1];
}

/**
 * @param {Colour} one
 * @param {Colour} other
 */
export function isAlike(one, other) {
  return [0, 1, 2].every((index) => Math.abs(one[index] - other[index]) <= MAX_ALIKE_DISTANCE);
}
