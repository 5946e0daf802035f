// What only shows over time: which elements change by themselves, and which were password fields.

import { figureOf, isDue, isUsualTick, withTick } from "./ticks.js";
import { DOCUMENT, ELEMENT, FRAGMENT, lastElementOf, parentOf, rootOf, shadowOf, textOf, typeOf } from "./tree.js";

/** @typedef {import("./ticks.js").TickHistory} TickHistory */

/** How many of the elements that an action changes are kept. */
export const MAX_TOUCHED = 1000;
/** Elements that a ticker adds are kept only up to this count, so that a busy feed cannot crowd out the action's own. */
const MAX_TOUCHED_BY_TICKS = 500;

/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
/** @type {Set<WeakRef<Document>>} */
const watchedDocuments = new Set();
/** @type {WeakMap<Node, TickHistory>} */
const tickHistories = new WeakMap();
/** @type {WeakSet<Node>} */
export const passwordFields = new WeakSet();

/** @type {WeakMap<Node, Element>} Where each removed element was. */
export const formerParents = new WeakMap();
/** @type {((records: MutationRecord[]) => void)[]} */
export const changeListeners = [];

export const activity = {
  /** Whether an action is under way, so that a change may be its effect. */
  acting: false,
  /** Rises with each batch of changes that is not a tick. */
  changes: 0,
  /** When the last of those came. */
  changedAt: 0,
  /** Rises with each action, and so tells the pauses between them apart. */
  pause: 0,
  /** @type {Event | null} The last input of the action. */
  input: null,
  /** @type {Set<Element>} What has been added or changed since the last action began, redrawn tickers aside. */
  touched: new Set(),
  /** @type {WeakSet<Element>} Those of them that were added. */
  added: new WeakSet(),
  /** @type {WeakSet<Element>} Those of them with a changed attribute that may bear on what is inside. */
  restyled: new WeakSet(),
  /** @type {Map<Node, boolean>} What ticks and has changed during the action, with whether it has only ticked. */
  ticked: new Map(),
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
  /** @type {Map<Node, boolean>} */
  const ticks = new Map();
  /** @type {Set<Node> | undefined} The nodes that lost a child in this batch. */
  let redrawn;
  let changed = false;
  for (const record of records) {
    const { target } = record;
    const element = typeOf(target) === ELEMENT ? target : (parentOf(target) ?? target);
    for (const node of record.removedNodes) formerParents.set(node, /** @type {Element} */ (element));
    if (!ticks.has(element) && ticks.size < MAX_TOUCHED) ticks.set(element, noteTick(element, now));
    if (ticks.get(element)) {
      if (!activity.acting) continue;
      // Where a spinner came and went a moment ago, its holder seems to tick. The next one is still the action's.
      redrawn ??= new Set(records.filter(({ removedNodes }) => removedNodes.length).map((removal) => removal.target));
      if (!redrawn.has(target)) noteAdded(record.addedNodes, MAX_TOUCHED_BY_TICKS);
      continue;
    }
    changed = true;
    if (activity.touched.size < MAX_TOUCHED) noteTouched(record, element);
  }
  if (changed) Object.assign(activity, { changes: activity.changes + 1, changedAt: now });
  for (const listener of changeListeners) listener(records);
}

/**
 * Adds a change to an element's history, unless an action may have caused it.
 * @param {Node} element
 * @param {number} now
 * @returns {boolean} Whether the element ticks.
 */
function noteTick(element, now) {
  const history = tickHistories.get(element);
  const ticks = isDue(history, now);
  if (activity.acting && !ticks) return false;
  const isLeaf = typeOf(element) === ELEMENT && !lastElementOf(/** @type {Element} */ (element));
  const change = { now, pause: activity.pause, figure: isLeaf ? figureOf(textOf(element).slice(0, 200)) : 0 };
  if (activity.acting && history) {
    // An input event has a phase for as long as the page's listeners run.
    const isTick = !activity.input?.eventPhase && isUsualTick(history, change);
    activity.ticked.set(element, isTick && activity.ticked.get(element) !== false);
    if (!isTick) {
      tickHistories.set(element, { ...history, figure: change.figure });
      return true;
    }
  }
  tickHistories.set(element, withTick(history, change));
  return ticks;
}

/**
 * @param {MutationRecord} record
 * @param {Node} changed
 */
function noteTouched({ target, addedNodes, attributeName }, changed) {
  const { touched, shadowRoots } = activity;
  const element = typeOf(changed) === ELEMENT ? /** @type {Element} */ (changed) : null;
  if (element) touched.add(element);
  if (element && attributeName && attributeName !== "style") activity.restyled.add(element);
  noteAdded(addedNodes, MAX_TOUCHED);
  if (!activity.acting) return;
  for (const root of [rootOf(target), element && shadowOf(element)]) {
    if (root && typeOf(root) === FRAGMENT && shadowRoots.size < 100) shadowRoots.add(/** @type {ShadowRoot} */ (root));
  }
}

/**
 * @param {NodeList} nodes
 * @param {number} limit How many touched elements there may be.
 */
function noteAdded(nodes, limit) {
  for (const node of nodes) {
    if (typeOf(node) !== ELEMENT || activity.touched.size >= limit) continue;
    activity.touched.add(/** @type {Element} */ (node));
    activity.added.add(/** @type {Element} */ (node));
  }
}

/** Starts to note what an action changes. */
export function beginActing() {
  Object.assign(activity, { acting: true, pause: activity.pause + 1, input: null, ticked: new Map() });
  activity.invalid = new WeakSet();
}

/** Forgets what has been touched so far. */
export function clearTouched() {
  Object.assign(activity, { touched: new Set(), added: new WeakSet(), restyled: new WeakSet() });
}

/**
 * Whether an element has changed more than once with no action behind it, and still does at the same interval.
 * @param {Node} element
 * @param {number} now
 */
export function isTicking(element, now) {
  return isDue(tickHistories.get(element), now);
}
