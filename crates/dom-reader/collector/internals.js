// The roles, names and states that custom elements set through `ElementInternals`. No attribute shows them, and only
// the page's own world holds the objects, so `element-internals.js` answers for them from there.

/** @typedef {Record<string, string | undefined>} AriaDefaults ARIA attributes by name, `role` among them. */

export const internalsBridge = {
  /** The type of the event that asks an element. Empty where no script answers. */
  channel: "",
};

/** @type {AriaDefaults} */
const NO_DEFAULTS = {};
/** @type {Map<Element, AriaDefaults>} Emptied before the page can run again. */
const defaultsCache = new Map();

/**
 * What an element's `ElementInternals` says. The element's own attributes override it.
 * @param {Element} element
 * @param {string} tag
 */
export function ariaDefaultsOf(element, tag) {
  if (!internalsBridge.channel || !tag.includes("-")) return NO_DEFAULTS;
  let defaults = defaultsCache.get(element);
  if (!defaults) {
    if (!defaultsCache.size) queueMicrotask(() => defaultsCache.clear());
    defaultsCache.set(element, (defaults = askForDefaults(element, internalsBridge.channel)));
  }
  return defaults;
}

/**
 * @param {Element} element
 * @param {string} channel
 * @returns {AriaDefaults}
 */
function askForDefaults(element, channel) {
  let answer = "{}";
  const listen = (/** @type {any} */ event) => (answer = event.detail);
  element.addEventListener(`${channel}-answer`, listen);
  element.dispatchEvent(new Event(channel));
  element.removeEventListener(`${channel}-answer`, listen);
  try {
    const entries = Object.entries(JSON.parse(answer));
    return Object.fromEntries(
      entries.filter(([name, value]) => /^(role$|aria-)/.test(name) && typeof value === "string"),
    );
  } catch {
    // The answer was made in the page's world, where the page may have spoilt it.
    return NO_DEFAULTS;
  }
}
