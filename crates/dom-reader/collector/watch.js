// What only shows over time: which elements change by themselves, and which were password fields.

import { DOCUMENT, ELEMENT, FRAGMENT, parentOf, rootOf, shadowOf, typeOf } from "./tree.js";

/** @typedef {{ count: number, last: number, period: number }} TickHistory */

/** The longest interval between changes that counts as ticking, in milliseconds. */
const MAX_TICK_PERIOD_MS = 5000;

/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
/** @type {Set<WeakRef<Document>>} */
const watchedDocuments = new Set();
/** @type {WeakMap<Node, TickHistory>} */
const tickHistories = new WeakMap();
/** @type {WeakSet<Node>} */
export const passwordFields = new WeakSet();

export const activity = {
  /** Whether an action is under way, so that a change may be its effect. */
  acting: false,
  /** Rises with each batch of changes that is not a tick. */
  changes: 0,
  /** @type {WeakSet<any>} Fields that have failed their form's check since the action began. */
  invalid: new WeakSet(),
  /** Rises with every change, and with all that the host tells us. */
  revision: 0,
  /** @type {Set<ShadowRoot>} Shadow roots that changed during the action. `document.getAnimations()` omits theirs. */
  shadowRoots: new Set(),
};

const changeObserver = new MutationObserver(noteChanges);
const typeObserver = new MutationObserver((records) => {
  for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === "password") passwordFields.add(target);
});

/** @param {Node} root A document or a shadow root. */
export function watch(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  if (typeOf(root) === DOCUMENT) {
    watchedDocuments.add(new WeakRef(/** @type {Document} */ (root)));
    root.addEventListener("invalid", (event) => activity.invalid.add(event.target), true);
  }
  changeObserver.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  typeObserver.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** Has the browser compute whatever style and layout are due, so that its counts of them are current. */
export function flush() {
  for (const reference of watchedDocuments) {
    const page = reference.deref();
    if (page?.defaultView) page.documentElement?.getBoundingClientRect();
    else watchedDocuments.delete(reference);
  }
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  const now = performance.now();
  activity.revision++;
  let changed = false;
  for (const { target } of records) {
    const element = typeOf(target) === ELEMENT ? target : (parentOf(target) ?? target);
    const ticking = isTicking(element, now);
    changed ||= !ticking;
    if (activity.acting && !ticking) {
      const root = rootOf(target);
      const inner = element === target && typeOf(target) === ELEMENT ? shadowOf(/** @type {Element} */ (target)) : null;
      for (const candidate of [root, inner]) {
        if (candidate && typeOf(candidate) === FRAGMENT && activity.shadowRoots.size < 100)
          activity.shadowRoots.add(/** @type {ShadowRoot} */ (candidate));
      }
      if (records.length > 1000) break;
      continue;
    }
    const ticks = tickHistories.get(element);
    if (!ticks || now - ticks.last > MAX_TICK_PERIOD_MS) {
      tickHistories.set(element, { count: 1, last: now, period: 0 });
    } else if (now - ticks.last > 5) {
      tickHistories.set(element, { count: ticks.count + 1, last: now, period: now - ticks.last });
    }
  }
  if (changed) activity.changes++;
}

/**
 * Whether an element has changed more than once with no action behind it, and still does at the same interval.
 * @param {Node} element
 * @param {number} now
 */
export function isTicking(element, now) {
  const ticks = tickHistories.get(element);
  return ticks !== undefined && ticks.count > 1 && now - ticks.last < 2 * ticks.period + 250;
}
