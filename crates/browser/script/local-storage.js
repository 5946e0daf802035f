// Runs in a blank page of one origin, to read or write that origin's local storage.

/**
 * Stores `items`, and gives all that is stored then. Gives null if the page has another origin than was asked
 * for, as after an upgrade to https.
 * @param {string} origin
 * @param {{ name: string, value: string }[]} items
 */
export function exchangeLocalStorage(origin, items) {
  if (location.origin !== origin) return null;
  for (const { name, value } of items) localStorage.setItem(name, value);
  // A key such as `length` hides no method of the prototype's, but `Object.keys` would leave it out.
  const names = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  return names.sort().map((name) => ({ name, value: localStorage.getItem(name) ?? "" }));
}
