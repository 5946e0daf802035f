// Narrows a search to the elements that may match. Rust decides which do.

import { labelledBy, labelsOf } from "./capture.js";
import { UNRENDERED, generatedText, hasContent } from "./facts.js";
import { SKIP, STOP, attributeOf, dataOf, flatContains, flatParentElement, hasAttributes, walk } from "./tree.js";
import { normalizeForSearch } from "./words.js";

const NAMING_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "aria-placeholder"];
const HINTING_ATTRIBUTES = ["class", "id", "name", "src", "href", "xlink:href", "data-icon", "data-testid", "type"];
const MAX_PASSAGES = 2000;

/**
 * All the words that an element's name can be made of.
 * @param {Element} element
 * @param {boolean} thorough Whether to look at generated text too, which is slow.
 */
export function searchTextOf(element, thorough) {
  let words = "";
  let hints = "";
  for (const part of [element, ...labelsOf(element), ...labelledBy(element)]) {
    let budget = 200;
    walk(part, (node, tag) => {
      if (UNRENDERED.has(tag)) return SKIP;
      const inner = /** @type {Element} */ (node);
      if (!tag) words += dataOf(node).slice(0, 2000);
      if (tag && thorough) words += generatedText(inner, "::before") + generatedText(inner, "::after");
      if (tag && hasAttributes(inner)) {
        for (const name of NAMING_ATTRIBUTES) words += attributeOf(inner, name) ?? "";
        if (tag === "input" && /^(submit|reset|button|image)$/i.test(attributeOf(inner, "type") ?? "")) {
          words += attributeOf(inner, "value") ?? attributeOf(inner, "type");
        }
        if (!words) for (const name of HINTING_ATTRIBUTES) hints += attributeOf(inner, name)?.slice(0, 200) ?? "";
      }
      if (budget-- === 0) return STOP;
      return tag && !hasContent(inner, tag) ? SKIP : undefined;
    });
  }
  return normalizeForSearch(/[\p{L}\p{N}]/u.test(words) ? words : words + hints);
}

/**
 * The smallest elements whose visible text holds `needle`, each with the control around it.
 * @param {import("./survey.js").Survey} found
 * @param {string} needle Already squeezed.
 */
export function passagesWith({ texts, words, owners }, needle) {
  const pieces = words.map(normalizeForSearch);
  const joined = pieces.join("");
  /** @type {Map<Element, import("./controls.js").Control | null>} */
  const passages = new Map();
  let [first, start] = [0, 0];
  for (let at = joined.indexOf(needle); needle && at >= 0 && passages.size < MAX_PASSAGES;) {
    while (start + pieces[first].length <= at) start += pieces[first++].length;
    let [last, end] = [first, start + pieces[first].length];
    while (end < at + needle.length) end += pieces[++last].length;
    let ancestor = flatParentElement(texts[first]);
    while (ancestor && !flatContains(ancestor, texts[last])) ancestor = flatParentElement(ancestor);
    if (ancestor) passages.set(ancestor, owners[first] === owners[last] ? owners[first] : null);
    at = joined.indexOf(needle, Math.max(at + 1, end - needle.length + 1));
  }
  return passages;
}
