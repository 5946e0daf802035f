// The order of a container's rows on screen, and the stretches between them where rows are not drawn.
// Nothing here touches the DOM.

/** @typedef {{ top: number, bottom: number }} Band A stretch from top to bottom, in pixels. */

/**
 * @typedef {object} Strip A container of rows, as it is laid out.
 * @property {Band[]} rows Those that are drawn, in any order.
 * @property {Band[]} spacers Empty children that only take up room.
 * @property {Band} extent The room that is kept for all rows.
 * @property {Band} view The part that its scroller shows.
 * @property {boolean} isPlaced Whether each row has a position of its own, out of the flow.
 * @property {boolean} isEditor
 */

/** The fewest rows by which a list is told from a page's layout. */
const MIN_LIST_ROWS = 3;
/** The share of its view that a virtual list's rows fill at the least. */
const MIN_COVER = 0.75;
/** An empty stretch of fewer rows than this is a margin, unless a spacer stands in it. */
const MIN_UNDRAWN_ROWS = 2;

/**
 * Whether no two rows stand side by side, so that from top to bottom is the order in which they are read.
 * @param {Band[]} rows
 */
export function isStacked(rows) {
  const sorted = rows.toSorted((a, b) => a.top - b.top);
  return sorted.every((row, at) => at === 0 || row.top >= (sorted[at - 1].top + sorted[at - 1].bottom) / 2);
}

/**
 * Estimates how many rows are not drawn before each row, and after the last.
 *
 * A virtual list draws all that is in view and keeps room for the rest. So rows are missing where an empty stretch
 * lies out of view, while the drawn rows fill the view.
 * @param {Strip} strip Its rows must be in order from the top.
 * @returns {number[]} One number more than there are rows.
 */
export function undrawnRows({ rows, spacers, extent, view, isPlaced, isEditor }) {
  const pitch = pitchOf(rows);
  const fillsView = rows.length >= MIN_LIST_ROWS && rows.length * pitch >= MIN_COVER * (view.bottom - view.top);
  // Empty room that shows above the rows is padding, and there is likely as much below them.
  const above = { top: extent.top, bottom: rows[0]?.top ?? extent.top };
  const end = extent.bottom - (overlapOf(above, view) >= pitch ? above.bottom - above.top : 0);
  let reached = extent.top;
  return [...rows, { top: end, bottom: end }].map((row, at) => {
    const stretch = { top: reached, bottom: row.top };
    reached = Math.max(reached, row.bottom);
    const count = pitch > 0 ? Math.round((stretch.bottom - stretch.top) / pitch) : 0;
    if (count < 1 || overlapOf(stretch, view) >= pitch) return 0;
    const hasSpacer = spacers.some((spacer) => overlapOf(spacer, stretch) > 0);
    if (hasSpacer && isEditor) return count;
    const isAtEnd = at === 0 || at === rows.length;
    return fillsView && count >= MIN_UNDRAWN_ROWS && (hasSpacer || isPlaced || isAtEnd) ? count : 0;
  });
}

/**
 * Counts the rows that are missing before each numbered row, and after the last.
 * @param {number[]} numbers From 1, in rising order.
 * @param {number} total
 * @returns {number[]} One number more than there are rows.
 */
export function missingRows(numbers, total) {
  return [...numbers, total + 1].map((number, at) => Math.max(0, number - (numbers[at - 1] ?? 0) - 1));
}

/**
 * The median distance from one row to the next.
 * @param {Band[]} rows
 */
function pitchOf(rows) {
  const steps = rows.map((row, at) => (rows[at + 1] ? rows[at + 1].top - row.top : row.bottom - row.top));
  return medianOf(steps.filter((step) => step > 0));
}

/**
 * The lower median, or 0 of no numbers.
 * @param {number[]} numbers
 */
export function medianOf(numbers) {
  return numbers.toSorted((a, b) => a - b)[(numbers.length - 1) >> 1] ?? 0;
}

/**
 * @param {Band} a
 * @param {Band} b
 */
function overlapOf(a, b) {
  return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
}
