// Accessors for the page's tree. A form's fields shadow the form's own properties, even in an isolated
// world, so whatever may be asked of a form is asked through the prototype.

import { ariaDefaultsOf } from "./internals.js";
import { parseRole } from "./roles.js";

/**
 * @param {object} prototype
 * @param {string} name
 * @returns {(node: Node, ...rest: unknown[]) => any}
 */
function fromPrototype(prototype, name) {
  const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, name));
  return Function.prototype.call.bind(property.get ?? property.value);
}

/** @type {(node: Node) => number} */
export const typeOf = fromPrototype(Node.prototype, "nodeType");
/** @type {(node: Node) => Node | null} */
export const parentOf = fromPrototype(Node.prototype, "parentNode");
/** @type {(node: Node) => Node | null} */
export const lastChildOf = fromPrototype(Node.prototype, "lastChild");
/** @type {(node: Node) => Node | null} */
export const previousSiblingOf = fromPrototype(Node.prototype, "previousSibling");
/** @type {(node: Node) => Node | null} */
export const nextSiblingOf = fromPrototype(Node.prototype, "nextSibling");
/** @type {(node: Node) => string} */
export const textOf = fromPrototype(Node.prototype, "textContent");
/** @type {(node: Node) => Document} */
export const documentOf = fromPrototype(Node.prototype, "ownerDocument");
/** @type {(node: Node) => Document | ShadowRoot} */
export const rootOf = fromPrototype(Node.prototype, "getRootNode");
/** @type {(node: Node) => boolean} */
const isConnected = fromPrototype(Node.prototype, "isConnected");
/** @type {(element: Element) => string} */
export const tagOf = fromPrototype(Element.prototype, "localName");
/** @type {(element: Element, name: string) => string | null} */
export const attributeOf = fromPrototype(Element.prototype, "getAttribute");
/** @type {(element: Element) => string[]} */
export const attributeNamesOf = fromPrototype(Element.prototype, "getAttributeNames");
/** @type {(element: Element) => boolean} */
export const hasAttributes = fromPrototype(Element.prototype, "hasAttributes");
/** @type {(element: Element, selector: string) => boolean} */
export const matches = fromPrototype(Element.prototype, "matches");
/** @type {(element: Element) => DOMRect} */
export const boxOf = fromPrototype(Element.prototype, "getBoundingClientRect");
/** @type {(element: Element, options?: CheckVisibilityOptions) => boolean} */
export const isVisible = fromPrototype(Element.prototype, "checkVisibility");
/** @type {(element: Element) => Element | null} */
export const previousElementOf = fromPrototype(Element.prototype, "previousElementSibling");
/** @type {(element: Element) => Element | null} */
export const nextElementOf = fromPrototype(Element.prototype, "nextElementSibling");
/** @type {(element: Element) => Element | null} */
export const lastElementOf = fromPrototype(Element.prototype, "lastElementChild");

/** @type {(element: Element) => ShadowRoot | null} */
const openRootOf = fromPrototype(Element.prototype, "shadowRoot");

/**
 * The role that an element's `role` attribute or its `ElementInternals` gives it, or else the empty string.
 * @param {Element} element
 */
export function roleOf(element) {
  return parseRole(attributeOf(element, "role") ?? ariaDefaultsOf(element, tagOf(element)).role ?? null);
}

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const liveStyles = new WeakMap();

/**
 * An element's computed style. The object is live, and making one costs as much as a look-up in it.
 * @param {Element} element
 */
export function styleOf(element) {
  let style = liveStyles.get(element);
  if (!style) liveStyles.set(element, (style = getComputedStyle(element)));
  return style;
}

/**
 * Schedules a cache to be cleared before the page can run again, so that nothing in it is ever stale.
 * @template {Map<unknown, unknown>} T
 * @param {T} map
 */
export function withAutoClear(map) {
  if (!map.size) queueMicrotask(() => map.clear());
  return map;
}

export const ELEMENT = 1;
export const TEXT = 3;
export const DOCUMENT = 9;
export const FRAGMENT = 11;

/** Facts that only CDP can find out. The host, which is the Rust side, passes them in through `calls`. */
export const hostInfo = {
  /** @type {WeakMap<Element, ShadowRoot>} */
  closedRoots: new WeakMap(),
  hasClosedRoots: false,
  entersClosedRoots: false,
  /** Whether a host supplies these facts at all. A plain web view does not. */
  informed: false,
  /** @type {WeakSet<Element>} */
  listening: new WeakSet(),
  /** @type {string[]} Selectors of the fields that the host has declared sensitive. */
  sensitiveFields: [],
  /** @type {string[]} */
  ordinaryFields: [],
  /** The event by which the page's own world is asked for its timers and messages. */
  timerChannel: "",
};

/**
 * An element's open shadow root, or its closed one if the host allows entering those.
 * @param {Element} element
 */
export function shadowOf(element) {
  return openRootOf(element) ?? (hostInfo.entersClosedRoots ? (hostInfo.closedRoots.get(element) ?? null) : null);
}

/** @param {Element} element */
export function isClosedHost(element) {
  return hostInfo.hasClosedRoots && !hostInfo.entersClosedRoots && hostInfo.closedRoots.has(element);
}

/** @param {string} tag */
export function isFrameTag(tag) {
  return tag === "iframe" || tag === "frame";
}

/**
 * @param {Element} frame
 * @returns {Document | null} Null where the document has another origin.
 */
export function frameDocument(frame) {
  return /** @type {HTMLIFrameElement} */ (frame).contentDocument ?? null;
}

/**
 * Pushes what is rendered in a node's place, last first, so that a stack gives it back in order.
 * @param {Node[]} stack
 * @param {Node} node
 * @param {string} tag Empty unless `node` is an element.
 * @param {boolean} withText
 */
export function pushRendered(stack, node, tag, withText) {
  if (tag) {
    const element = /** @type {Element} */ (node);
    const inner = isFrameTag(tag) ? frameDocument(element) : shadowOf(element);
    if (inner) stack.push(inner);
    if (inner || isFrameTag(tag)) return;
    const assigned = tag === "slot" ? assignedTo(element) : null;
    if (assigned?.length) {
      for (const child of assigned.reverse()) if (withText || typeOf(child) === ELEMENT) stack.push(child);
      return;
    }
    if (!withText) {
      for (let child = lastElementOf(element); child; child = previousElementOf(child)) stack.push(child);
      return;
    }
  }
  for (let child = lastChildOf(node); child; child = previousSiblingOf(child)) {
    const type = typeOf(child);
    if (type === ELEMENT || (withText && (type === TEXT || type === Node.CDATA_SECTION_NODE))) stack.push(child);
  }
}

/** @param {Element} slot */
export function assignedTo(slot) {
  return /** @type {HTMLSlotElement} */ (slot).assignedNodes?.() ?? [];
}

/**
 * The node that renders this one. A light child that no slot takes has none.
 * @param {Node} node
 * @returns {Node | null}
 */
export function renderedParent(node) {
  const type = typeOf(node);
  if (type === FRAGMENT) return /** @type {ShadowRoot} */ (node).host ?? null;
  if (type === DOCUMENT) {
    return node === document ? null : (/** @type {Document} */ (node).defaultView?.frameElement ?? null);
  }
  const parent = parentOf(node);
  const root = parent && typeOf(parent) === ELEMENT ? shadowOf(/** @type {Element} */ (parent)) : null;
  if (!root) return parent;
  if (root.mode === "open") return /** @type {Element} */ (node).assignedSlot;
  return [...root.querySelectorAll("slot")].find((slot) => assignedTo(slot).includes(node)) ?? null;
}

/**
 * The nearest element that renders this node.
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParentElement(node) {
  let parent = renderedParent(node);
  while (parent && typeOf(parent) !== ELEMENT) parent = renderedParent(parent);
  return /** @type {Element | null} */ (parent);
}

/**
 * @param {Node} outer
 * @param {Node | null} node
 */
export function flatContains(outer, node) {
  while (node && node !== outer) node = renderedParent(node);
  return node === outer;
}

export const SKIP = 1;
export const STOP = 2;

/**
 * Visits a subtree in rendered order.
 * @param {Node} root
 * @param {(node: Node, tag: string) => number | void} visit May return `SKIP` or `STOP`.
 * @returns {boolean} Whether the walk was stopped.
 */
export function walk(root, visit) {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const type = typeOf(node);
    const tag = type === ELEMENT ? tagOf(/** @type {Element} */ (node)) : "";
    const next = visit(node, tag);
    if (next === STOP) return true;
    if (next !== SKIP && type !== TEXT) pushRendered(stack, node, tag, true);
  }
  return false;
}

/**
 * The data of a text node, and nothing for any other.
 * @param {Node} node
 */
export function dataOf(node) {
  const type = typeOf(node);
  return type === TEXT || type === Node.CDATA_SECTION_NODE ? /** @type {Text} */ (node).data : "";
}

/**
 * Whether a node is still part of the page, and not of a frame's earlier document.
 * @param {Node} node
 */
export function isAttached(node) {
  return isConnected(node) && (documentOf(node) ?? node).defaultView !== null;
}

/** Every document and shadow root that may be entered, hidden ones too. */
export function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    const elements = root.querySelectorAll("*");
    for (let index = 0, count = elements.length; index < count; index++) {
      const element = elements[index];
      const inner = isFrameTag(tagOf(element)) ? frameDocument(element) : shadowOf(element);
      if (inner) roots.push(inner);
    }
  }
  return roots;
}

/** The element that takes key presses, through shadow roots and frames. */
export function focusedElement() {
  let element = document.activeElement;
  while (element) {
    const inner = (isFrameTag(tagOf(element)) ? frameDocument(element) : shadowOf(element))?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * The browser caches `getElementsByTagName` until the tree changes. A shadow root has no such method.
 * @param {Document | ShadowRoot} root
 * @param {string} tag
 * @returns {Iterable<Element>}
 */
export function elementsWithTag(root, tag) {
  return typeOf(root) === DOCUMENT
    ? /** @type {Document} */ (root).getElementsByTagName(tag)
    : root.querySelectorAll(tag);
}

/**
 * @param {ParentNode} root
 * @param {string} role
 */
export function elementsWithRole(root, role) {
  return [...root.querySelectorAll(`[role*=${role} i]`)].filter((element) => roleOf(element) === role);
}

/**
 * An element's explicit role, or else its tag.
 * @param {Element} element
 */
export function roleOrTagOf(element) {
  return roleOf(element) || tagOf(element);
}

/**
 * @param {Element | null | undefined} element
 * @param {string} role
 */
export function closestWithRole(element, role) {
  while (element && roleOf(element) !== role) element = flatParentElement(element);
  return element ?? null;
}
