// Numeric keys for live nodes, kept in the isolated world so that nothing is written to the page.

import { isAttached } from "./tree.js";

/** @type {WeakMap<Node, number>} */
const keyOfNode = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const nodeOfKey = new Map();
const keyFinalizer = new FinalizationRegistry((/** @type {number} */ key) => nodeOfKey.delete(key));

/** Keys rise, so one above an earlier `last` names a node that had not been seen then. */
export const keys = { last: 0 };

/** An expected failure of a call, which Rust handles, as opposed to a bug in this script. */
export class CallError extends Error {
  /**
   * @param {"gone" | "selector" | "fieldSelector"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/**
 * Assigns a node's key without the costlier map from the key back to the node.
 * @param {Node} node
 */
export function reserveKey(node) {
  let key = keyOfNode.get(node);
  if (key === undefined) keyOfNode.set(node, (key = ++keys.last));
  return key;
}

/** @param {Node} node */
export function keyOf(node) {
  const key = reserveKey(node);
  if (!nodeOfKey.has(key)) {
    nodeOfKey.set(key, new WeakRef(node));
    keyFinalizer.register(node, key);
  }
  return key;
}

/**
 * Whether the host was ever given this node's key.
 * @param {Node} node
 */
export function isKnown(node) {
  return nodeOfKey.has(keyOfNode.get(node) ?? -1);
}

/** @param {number} key */
export function findElement(key) {
  const node = nodeOfKey.get(key)?.deref();
  return node && isAttached(node) ? /** @type {HTMLElement} */ (node) : null;
}

/** @param {number} key */
export function elementOf(key) {
  const element = findElement(key);
  if (!element) throw new CallError("gone", "the element is no longer in the page");
  return element;
}
