// CSS selectors across shadow roots and frames.
//
// A plain selector is matched in every root. `a >>> b` matches `b` in the shadow root or the
// document of `a`, and a leading `>>>` starts from the page's own document.

import { CallError } from "./keys.js";
import {
  DOCUMENT,
  ELEMENT,
  attributeOf,
  frameDocument,
  isFrameTag,
  parentOf,
  previousElementOf,
  renderedParent,
  rootOf,
  shadowOf,
  tagOf,
  typeOf,
} from "./tree.js";

/** @typedef {Document | ShadowRoot} Root */

/** With more roots than this, proving that a short selector is unique costs more than it saves. */
const FEW_ROOTS = 40;

/**
 * @param {string} selector
 * @param {Root[]} roots
 */
export function select(selector, roots) {
  const parts = [""];
  for (const [token] of selector.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|>>>|[^]/g)) {
    if (token === ">>>") parts.push("");
    else parts[parts.length - 1] += token;
  }
  const anchored = parts.length > 1 && !parts[0].trim();
  let within = anchored ? [document] : roots;
  /** @type {Element[]} */
  let found = [];
  for (const part of parts.slice(anchored ? 1 : 0)) {
    try {
      document.createDocumentFragment().querySelector(part);
    } catch {
      throw new CallError("selector", "it is not valid CSS");
    }
    found = within.flatMap((root) => [...root.querySelectorAll(part)]);
    within = found.flatMap(
      (element) => (isFrameTag(tagOf(element)) ? frameDocument(element) : shadowOf(element)) ?? [],
    );
  }
  return found;
}

/**
 * A selector that finds this element and no other.
 * @param {Element} element
 * @param {Root[]} roots
 * @param {boolean} anchored Whether it must start from the page's own document.
 */
export function selectorOf(element, roots, anchored) {
  const parts = [];
  /** @type {Element | null} */
  let inner = element;
  for (; inner; inner = /** @type {Element | null} */ (renderedParent(rootOf(inner)))) {
    parts.unshift(selectorInRoot(inner));
    if (!anchored && roots.length <= FEW_ROOTS && select(parts.join(" >>> "), roots).length === 1)
      return parts.join(" >>> ");
  }
  return `>>> ${parts.join(" >>> ")}`;
}

/** @param {Element} element */
function selectorInRoot(element) {
  const root = rootOf(element);
  const steps = [];
  /** @type {Node | null} */
  let node = element;
  for (; node && typeOf(node) === ELEMENT; node = parentOf(node)) {
    const step = /** @type {Element} */ (node);
    const unique = shortSelectorsOf(step).find((candidate) => root.querySelectorAll(candidate).length === 1);
    if (unique) return [unique, ...steps].join(" > ");
    let position = 1;
    for (let sibling = previousElementOf(step); sibling; sibling = previousElementOf(sibling)) position++;
    steps.unshift(`${CSS.escape(tagOf(step))}:nth-child(${position})`);
  }
  return (typeOf(root) === DOCUMENT ? [":root", ...steps.slice(1)] : [":host", ...steps]).join(" > ");
}

/**
 * Short selectors that may find an element alone.
 * @param {Element} element
 */
function shortSelectorsOf(element) {
  const tag = CSS.escape(tagOf(element));
  const selectors = ["id", "name", "data-testid"].flatMap((name) => {
    const value = attributeOf(element, name);
    if (!value || value.length > 80 || /[^ -~]|["\\]/.test(value)) return [];
    return name === "id" ? `#${CSS.escape(value)}` : `${tag}[${name}="${value}"]`;
  });
  return ["body", "main", "form", "select", "textarea"].includes(tag) ? [...selectors, tag] : selectors;
}
