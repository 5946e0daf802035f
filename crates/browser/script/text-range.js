// Finds given words in an element's text, so that the pointer can go to them.

import { UNRENDERED } from "../../dom-reader/collector/facts.js";
import { isRootOrBody } from "../../dom-reader/collector/geometry.js";
import {
  SKIP,
  STOP,
  boxOf,
  dataOf,
  documentOf,
  flatParentElement,
  isFrameTag,
  isVisible,
  styleOf,
  walk,
} from "../../dom-reader/collector/tree.js";

/** How much of an element's text is searched, and how many matches are looked at. */
const MAX_SEARCHED_CHARACTERS = 200_000;
const MAX_WORD_MATCHES = 1000;
const MAX_WORDS_LENGTH = 200;

/**
 * The first place where an element shows some words, in any case and spacing. A whole word beats a part of one.
 * @param {Element} element
 * @param {string} words
 */
export function rangeOfWords(element, words) {
  /** @type {{ node: Node, start: number }[]} */
  const pieces = [];
  let text = "";
  walk(element, (node, tag) => {
    if (text.length > MAX_SEARCHED_CHARACTERS) return STOP;
    if (tag) {
      const inner = /** @type {Element} */ (node);
      const isDrawn = isVisible(inner) || styleOf(inner).display === "contents";
      return UNRENDERED.has(tag) || isFrameTag(tag) || !isDrawn ? SKIP : undefined;
    }
    if (dataOf(node)) pieces.push({ node, start: text.length });
    text += dataOf(node).slice(0, MAX_SEARCHED_CHARACTERS);
  });
  const letters = [...words.replace(/[\s\p{Cf}]/gu, "")].slice(0, MAX_WORDS_LENGTH);
  if (!letters.length) return null;
  const pattern = letters.map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`).join("[\\s\\p{Cf}]*");
  const found = text.matchAll(new RegExp(pattern, "giu")).take(MAX_WORD_MATCHES).toArray();
  const isLetter = (/** @type {number} */ at) => /[\p{L}\p{N}]/u.test(text[at] ?? "");
  const match = found.find(({ 0: run, index }) => !isLetter(index - 1) && !isLetter(index + run.length)) ?? found[0];
  if (!match) return null;
  const end = match.index + match[0].length;
  const first = pieces.findLast(({ start }) => start <= match.index) ?? pieces[0];
  const last = pieces.findLast(({ start }) => start < end) ?? first;
  const range = documentOf(element).createRange();
  range.setStart(first.node, match.index - first.start);
  range.setEnd(last.node, end - last.start);
  return range;
}

/**
 * Scrolls each scroller that does not show the start of a range, since a range has no `scrollIntoView`.
 * @param {Range} range
 */
export function scrollToRange(range) {
  const page = documentOf(range.startContainer);
  const view = /** @type {Window} */ (page.defaultView);
  /**
   * @param {Element | Window} scroller
   * @param {import("../../dom-reader/collector/boxes.js").Box} shown
   */
  const center = (scroller, shown) => {
    const { x, y, width, height } = range.getClientRects()[0] ?? shown;
    const offset = (/** @type {number} */ at, /** @type {number} */ size) => (at < 0 || at > size ? at - size / 2 : 0);
    const left = offset(x + width / 2 - shown.x, shown.width);
    const top = offset(y + height / 2 - shown.y, shown.height);
    const scrollBy = scroller === view ? view.scrollBy : Element.prototype.scrollBy;
    Reflect.apply(scrollBy, scroller, [{ left, top, behavior: "instant" }]);
  };
  let ancestor = flatParentElement(range.startContainer);
  for (; ancestor && documentOf(ancestor) === page; ancestor = flatParentElement(ancestor)) {
    if (!isRootOrBody(ancestor) && /auto|scroll/.test(styleOf(ancestor).overflow)) center(ancestor, boxOf(ancestor));
  }
  center(view, { x: 0, y: 0, width: view.innerWidth, height: view.innerHeight });
}
