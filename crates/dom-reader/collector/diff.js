// Compares two lists of texts. Nothing here touches the DOM.

/**
 * @param {string[]} old
 * @param {string[]} now
 * @returns {{ added: number[], removed: number, reordered: boolean }} `added` has the indexes in `now` of the new
 * texts or, where only the order changed, of the stretch that moved. `removed` counts the texts that are gone.
 */
export function diffTexts(old, now) {
  const shorter = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === now[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++;
  /** @type {Map<string, number>} */
  const unmatched = new Map();
  for (const text of old.slice(start, old.length - end)) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
  const middle = Array.from({ length: now.length - end - start }, (_, offset) => start + offset);
  const added = middle.filter((index) => !take(unmatched, now[index]));
  const removed = sum(unmatched);
  const reordered = middle.length > 0 && !added.length && !removed;
  return { added: reordered ? middle : added, removed, reordered };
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
