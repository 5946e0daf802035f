// The entry of the collector's bundle, with the calls that read a page.

import { hasArea } from "./boxes.js";
import { calls } from "./calls.js";
import { hasTextChanged } from "./changes.js";
import { fieldValue, liveStateOf } from "./facts.js";
import { findElement, keyOf } from "./keys.js";
import { overview } from "./overview.js";
import { captureScope } from "./scopes.js";
import { ELEMENT, FRAGMENT, allRoots, boxOf, hostInfo, isAttached, matches, rootOf, tagOf, typeOf } from "./tree.js";
import { activity, flush } from "./watch.js";

export { start } from "./calls.js";

/** How much of a field's value is sent. */
const MAX_VALUE_LENGTH = 100_000;
const MAX_EMPTY_HOSTS = 50;
const UNSTYLED = ":is(div,span,p,section):not([class],[style])";
/** One selector that starts with `:empty` is matched four times as fast as a list. */
const EMPTY = ":empty:not(a,i,td,br,wbr,img,input,path,:is(div,span):is([class],[style]))";

/** @type {(Document | ShadowRoot)[]} */
let shadowRoots = [];
/** @type {WeakSet<Element>} */
const reportedHosts = new WeakSet();

/** @type {Map<number, WeakRef<Element>>} Elements by CDP's backend id. */
const listeners = new Map();

/** What the page's text depended on when `textRevisionAt` last looked. It holds values, and so is never sent. */
const textRevision = { number: 0, state: "" };

calls.capture = captureScope;
calls.overview = overview;
calls.hasTextChanged = hasTextChanged;
calls.flushLayout = flush;

/** A number that stays the same only while a capture of the page's text would. */
calls.textRevisionAt = (layout) => {
  const roots = allRoots();
  const fields = roots.flatMap((root) => [...root.querySelectorAll("input,select,textarea")]);
  const values = fields.map((field) => liveStateOf(field, tagOf(field)));
  const addresses = roots.flatMap((root) => (typeOf(root) === FRAGMENT ? [] : root.baseURI));
  const state = JSON.stringify([layout, activity.revision, location.href, addresses, values]);
  if (state !== textRevision.state) Object.assign(textRevision, { number: textRevision.number + 1, state });
  return textRevision.number;
};

/** The values of fields that Rust has judged not sensitive, each with whether it is truncated. */
calls.fieldValues = (cleared) => {
  return cleared.flatMap((key) => {
    const field = findElement(key);
    const value = field ? fieldValue(field) : "";
    return field ? [[key, value.slice(0, MAX_VALUE_LENGTH), value.length > MAX_VALUE_LENGTH]] : [];
  });
};

/** The keys among `known` whose elements have left the page. */
calls.detached = (known) => {
  return known.filter((key) => !findElement(key));
};

/** Learns which nodes have some of CDP's backend ids. */
calls.addListeningNodes = (ids, ...nodes) => {
  nodes.forEach((node, index) => {
    if (node && typeOf(node) === ELEMENT) listeners.set(ids[index], new WeakRef(/** @type {Element} */ (node)));
  });
};

/** Learns which elements listen for clicks, by their backend ids. */
calls.setListeningNodes = (all) => {
  activity.revision++;
  const current = new Set(all);
  hostInfo.listening = new WeakSet();
  for (const [id, reference] of listeners) {
    const element = reference.deref();
    if (element && current.has(id)) hostInfo.listening.add(element);
    else listeners.delete(id);
  }
};

/** Learns of closed shadow roots, from nodes inside them. */
calls.addClosedRoots = (...nodes) => {
  for (const node of nodes) {
    const root = /** @type {ShadowRoot | null} */ (node && rootOf(node));
    if (!root || typeOf(root) !== FRAGMENT || root.mode !== "closed") continue;
    hostInfo.closedRoots.set(root.host, root);
    hostInfo.hasClosedRoots = true;
    activity.revision++;
  }
};

/** Elements that look empty yet take up room, with no style of their own to explain it. Each is named once. */
calls.emptyHosts = () => {
  hostInfo.informed = true;
  const found = [];
  for (const element of document.querySelectorAll(EMPTY)) {
    const mayHost = tagOf(element).includes("-") || matches(element, UNSTYLED);
    if (!mayHost || reportedHosts.has(element) || element.shadowRoot || !hasArea(boxOf(element))) continue;
    reportedHosts.add(element);
    if (found.push(keyOf(element)) === MAX_EMPTY_HOSTS) break;
  }
  return found;
};

/**
 * Counts the top-level elements of all known shadow roots. CDP's count is higher if a closed root is unknown. If the
 * roots found last time have the `expected` number, there are no others.
 */
calls.countShadowChildren = (expected) => {
  const count = () => shadowRoots.reduce((total, root) => total + (isAttached(root) ? root.childElementCount : 0), 0);
  if (count() === expected) return expected;
  const entered = hostInfo.entersClosedRoots;
  hostInfo.entersClosedRoots = true;
  shadowRoots = allRoots().filter((root) => typeOf(root) === FRAGMENT);
  hostInfo.entersClosedRoots = entered;
  return count();
};
