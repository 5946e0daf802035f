// Tells a clock or a counter that ticks by itself from a figure that an action has changed. Nothing here touches the DOM.

/**
 * @typedef {object} TickHistory
 * @property {number} last When the element last changed.
 * @property {number} beforeLast
 * @property {number} period The interval of its changes, or 0 until it has changed twice in one pause between actions.
 * @property {number} pause Which pause that last change fell in.
 * @property {number} figure Its digits then, as one number.
 * @property {number} maxStep The most by which that has moved at once.
 */

/** The longest interval between changes that counts as ticking, in milliseconds. */
const MAX_TICK_PERIOD_MS = 5000;
/** Changes that are closer than this are one. */
const SAME_CHANGE_MS = 5;

/**
 * The digits of a text as one number, with a time of day or a duration in its smallest unit.
 * @param {string} text
 */
export function figureOf(text) {
  const clock = /\d+(:\d\d)+/.exec(text)?.[0];
  if (clock) return clock.split(":").reduce((total, part) => total * 60 + Number(part), 0);
  return Number(text.replace(/\D/g, "").slice(-15));
}

/**
 * An element's history after one more change that no action is known to have caused. An action may have one late
 * effect, so only a second change in the same pause makes a period.
 * @param {TickHistory | undefined} history
 * @param {{ now: number, pause: number, figure: number }} change
 * @returns {TickHistory}
 */
export function withTick(history, { now, pause, figure }) {
  if (!history || now - history.last > MAX_TICK_PERIOD_MS || (history.pause !== pause && !isDue(history, now)))
    return { last: now, beforeLast: -Infinity, period: 0, pause, figure, maxStep: 0 };
  if (now - history.last <= SAME_CHANGE_MS) return { ...history, figure };
  const maxStep = Math.max(history.maxStep, Math.abs(figure - history.figure));
  return { last: now, beforeLast: history.last, period: now - history.last, pause, figure, maxStep };
}

/**
 * Whether an element ticks, and has not missed its beat.
 * @param {TickHistory | undefined} history
 * @param {number} now
 */
export function isDue(history, now) {
  return history !== undefined && history.period > 0 && now - history.last < 2 * history.period + 250;
}

/**
 * Whether a change of an element that ticks is like its other ticks: no extra one, and no leap.
 * @param {TickHistory} history
 * @param {{ now: number, figure: number }} change
 */
export function isUsualTick({ beforeLast, period, figure: old, maxStep }, { now, figure }) {
  const isExtra = period > 100 && now - beforeLast < 1.4 * period;
  return !isExtra && Math.abs(figure - old) <= 3 * maxStep;
}
