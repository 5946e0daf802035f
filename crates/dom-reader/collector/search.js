// Narrows a search to the elements that may match. Rust decides which do.

import { labelledBy, labelsOf } from "./labels.js";
import { captionOf } from "./captions.js";
import { UNRENDERED, generatedText, hasContent } from "./facts.js";
import { ariaDefaultsOf } from "./internals.js";
import {
  SKIP,
  STOP,
  attributeOf,
  dataOf,
  flatContains,
  flatParentElement,
  hasAttributes,
  matches,
  walk,
} from "./tree.js";
import { normalizeForSearch } from "./words.js";

const NAMING_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "aria-placeholder"];
const HINTING_ATTRIBUTES = ["class", "id", "name", "src", "href", "xlink:href", "data-icon", "data-testid", "type"];
/** A guess goes by the identifiers of a control's first nodes alone. */
const MAX_HINTING_NODES = 40;
/** How many passages are searched for a target's text. */
const MAX_PASSAGES = 2000;

/**
 * All the words that an element's name can be made of.
 * @param {Element} element
 * @param {boolean} thorough Whether to look at generated text and every control's identifiers too, which is slow.
 */
export function searchTextOf(element, thorough) {
  let words = "";
  let hints = "";
  // Only a link or a button with words in it is sure not to be named by its caption or its identifiers.
  const isNamedByContent = matches(element, "a,button:not([role])");
  const caption = isNamedByContent ? null : captionOf(element);
  const wantsHints = () => thorough || !isNamedByContent || !/[\p{L}\p{N}]/u.test(words);
  for (const part of [element, ...labelsOf(element), ...labelledBy(element), ...(caption ? [caption] : [])]) {
    let visited = 0;
    walk(part, (node, tag) => {
      if (UNRENDERED.has(tag)) return SKIP;
      const inner = /** @type {Element} */ (node);
      if (!tag) words += dataOf(node).slice(0, 2000);
      if (tag && thorough)
        for (const pseudo of ["::before", "::after"]) words += generatedText(getComputedStyle(inner, pseudo));
      if (tag) words += ariaDefaultsOf(inner, tag)["aria-label"] ?? "";
      if (tag && hasAttributes(inner)) {
        for (const name of NAMING_ATTRIBUTES) words += attributeOf(inner, name) ?? "";
        if (tag === "input" && /^(submit|reset|button|image)$/i.test(attributeOf(inner, "type") ?? "")) {
          words += attributeOf(inner, "value") ?? attributeOf(inner, "type");
        }
        if (tag === "input" && attributeOf(inner, "type") === "file") words += "Choose File";
        if (tag === "input" && attributeOf(inner, "type") === "image") words += "Submit";
        if (wantsHints() && visited < MAX_HINTING_NODES)
          for (const name of HINTING_ATTRIBUTES) hints += attributeOf(inner, name)?.slice(0, 200) ?? "";
      }
      if (visited++ === 200) return STOP;
      return tag && !hasContent(inner, tag) ? SKIP : undefined;
    });
  }
  return normalizeForSearch(wantsHints() ? words + hints : words);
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
