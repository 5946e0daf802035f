// Compares two lists of texts, or two looks of a control. Nothing here touches the DOM.

/**
 * @param {string[]} old
 * @param {string[]} now
 * @param {(index: number) => boolean} [isSameNode] Whether a text of `now` is known to have been there. Of equal
 * texts, such a one is not taken for the new one.
 * @returns {{ added: number[], removed: number, moved: number[] }} `added` has the indexes in `now` of the new texts,
 * and `moved` those of the stretch whose order has changed. `removed` counts the texts that are gone.
 */
export function diffTexts(old, now, isSameNode = () => false) {
  const shorter = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === now[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++;
  /** @type {Map<string, number>} */
  const unmatched = new Map();
  for (const text of old.slice(start, old.length - end)) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
  const middle = Array.from({ length: now.length - end - start }, (_, offset) => start + offset);
  // Where only figures differ, each stands in its old place, and is new even if it stood elsewhere before.
  const keepsPlace = (/** @type {number} */ index) =>
    old[index] === now[index] || (isFigure(old[index]) && isFigure(now[index]));
  const stayed = new Set(middle.filter((index) => isSameNode(index) && take(unmatched, now[index])));
  const unseen = middle.filter((index) => !stayed.has(index) && !take(unmatched, now[index]));
  const removed = sum(unmatched);
  const isInPlace = unseen.length > 0 && old.length === now.length && middle.every(keepsPlace);
  const added = isInPlace ? middle.filter((index) => old[index] !== now[index]) : unseen;
  if (isInPlace || !middle.length) return { added, removed, moved: [] };
  const moved = added.length || removed ? movedAmong(old.slice(start, old.length - end), now, middle) : middle;
  return { added, removed, moved };
}

/**
 * Only texts that stand once on both sides can show that they have moved.
 * @param {string[]} old
 * @param {string[]} now
 * @param {number[]} indexes Those of `now` that are compared.
 */
function movedAmong(old, now, indexes) {
  const [before, after] = [Map.groupBy(old, (text) => text), Map.groupBy(indexes, (index) => now[index])];
  const isUnique = (/** @type {string} */ text) =>
    before.get(text)?.length === 1 && after.get(text)?.length === 1 && !isFigure(text);
  const [order, kept] = [old.filter(isUnique), indexes.filter((index) => isUnique(now[index]))];
  const displaced = kept.filter((index, place) => now[index] !== order[place]);
  return displaced.length ? indexes.filter((index) => index >= displaced[0] && index <= (displaced.at(-1) ?? 0)) : [];
}

/**
 * Whether a text is a number with at most a short unit, and so means nothing without its label.
 * @param {string} text
 */
export function isFigure(text) {
  return text.length < 200 && text.trim().length <= 30 && /\p{Nd}/u.test(text) && !/\p{L}{4}/u.test(text);
}

/** @typedef {{ classes: string[], icons: string[] }} Look */

/** Classes that follow the pointer, the focus or an animation. */
const PASSING_CLASS = /focus|hover|ripple|wave|touch|dirty|pristine|transition|animat|enter|leave|tooltip|open/i;

/**
 * The classes that a control has gained and lost, and what became of its icons. Null if it looks the same.
 * @param {Look} old
 * @param {Look} now
 * @returns {Protocol.LookChange | null}
 */
export function diffLooks(old, now) {
  const without = (/** @type {string[]} */ these, /** @type {string[]} */ those) =>
    [...new Set(these)].filter((name) => !those.includes(name) && !PASSING_CLASS.test(name)).slice(0, 4);
  const [gained, lost] = [without(now.classes, old.classes), without(old.classes, now.classes)];
  const more = now.icons.length - old.icons.length;
  const icon = more > 0 ? "came" : more < 0 ? "went" : now.icons.join() === old.icons.join() ? null : "changed";
  return gained.length || lost.length || icon ? { gained, lost, icon } : null;
}

/**
 * @param {Map<string, number>} counts
 * @param {string} item
 * @returns {boolean} Whether there was one to take.
 */
export function take(counts, item) {
  const count = counts.get(item) ?? 0;
  if (count) counts.set(item, count - 1);
  return count > 0;
}

/** @param {Map<string, number>} counts */
export function sum(counts) {
  return [...counts.values()].reduce((total, count) => total + count, 0);
}
