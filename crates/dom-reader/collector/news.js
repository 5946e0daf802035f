// Finds the text that is new between two states of a page, and captures it with what lies around it.

import { filteredLists, holderOf, sectionUnder } from "./changed-parts.js";
import { diffTexts, isFigure } from "./diff.js";
import { HEADINGS } from "./headings.js";
import { Surroundings } from "./surroundings.js";
import { flatContains, textOf } from "./tree.js";
import { placeControls, textCapture } from "./view.js";
import { activity } from "./watch.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./changes.js").PageState} PageState */

/** How much is sent around one change, and around all, in nodes. */
const SURROUNDINGS = { each: 150, all: 2500 };

/**
 * The texts that are new, and the elements that are to be told whole.
 * @param {PageState} old
 * @param {PageState} now
 * @param {boolean} isScroll Whether a list may have dropped rows only for having scrolled.
 */
export function newsBetween(old, now, isScroll) {
  const { added, removed, moved } = changedTexts(old, now);
  const parts = [...now.gaps].filter((gap) => !old.gaps.has(gap));
  const holder = moved.length ? holderOf(moved[0], moved[moved.length - 1]) : null;
  if (holder) parts.push(holder);
  const gone = [...old.states].filter(([element]) => !now.states.has(element));
  if (!isScroll && (removed || gone.length)) {
    const [words, states] = [(now.wordSet ??= new Set(now.words)), new Set(now.states.values())];
    const lostTexts = old.parents.flatMap((parent, index) => (parent && !words.has(old.words[index]) ? parent : []));
    const lostControls = gone.flatMap(([element, state]) => (states.has(state) ? [] : element));
    parts.push(...filteredLists([...lostTexts, ...lostControls]));
    const heading = added.map((text) => text.parentElement?.closest(HEADINGS)).find(Boolean);
    const isLostHeading = (/** @type {string} */ text, /** @type {number} */ index) =>
      !words.has(text) && old.parents[index]?.closest(HEADINGS);
    // At the same address, a heading that differs only in its numbers has a count in it.
    const isRecounted = (/** @type {string} */ text) =>
      old.address === now.address && withoutNumbers(textOf(heading ?? document)).includes(withoutNumbers(text));
    if (heading && !old.words.filter(isLostHeading).every(isRecounted)) parts.push(...sectionUnder(heading));
  }
  return { texts: holder ? added : [...added, ...moved], parts, removed, isReordered: moved.length > 0 };
}

/**
 * Captures what is new and the controls that have changed, with what lies around each. An open dialog comes first.
 * @param {{ texts: Text[], parts: Element[] }} news
 * @param {Element[]} controls
 * @param {Set<Element>} minor The controls that get no place.
 * @param {Element | null} dialog
 */
export function captureNews({ texts, parts }, controls, minor, dialog) {
  const [wholeParts, nodes] = [new Set(/** @type {Node[]} */ (parts)), inPageOrder([...parts, ...texts, ...controls])];
  const { inside = [], outside = [] } = Object.groupBy(nodes, (node) =>
    dialog && flatContains(dialog, node) ? "inside" : "outside",
  );
  const found = {
    texts: /** @type {Protocol.Capture[]} */ ([]),
    placed: /** @type {Control[]} */ ([]),
    hasMore: false,
  };
  for (const group of [inside, outside].filter(({ length }) => length)) {
    const capture = textCapture();
    const around = new Surroundings(capture, SURROUNDINGS.each);
    capture.news = new Set([...texts, ...parts]);
    if (group === outside && inside.length) capture.leavesOut = (node) => node === dialog;
    for (const node of group) {
      found.hasMore ||= around.weight > SURROUNDINGS.all;
      if (around.weight > SURROUNDINGS.all) break;
      around.keepAround(node);
      if (wholeParts.has(node) && !around.keepStartOf(/** @type {Element} */ (node), SURROUNDINGS.all))
        found.hasMore = true;
    }
    found.texts.push(capture.finish());
    const isWhole = (/** @type {Element} */ element) => capture.isRead(element) || controls.includes(element);
    found.placed.push(...placeControls(capture, ({ element }, shownBy) => !minor.has(element) && isWhole(shownBy)));
  }
  return found;
}

/**
 * Nodes of different roots keep their order.
 * @param {Node[]} nodes
 */
function inPageOrder(nodes) {
  const roots = Map.groupBy(nodes.slice(0, 2 * SURROUNDINGS.all), (node) => node.getRootNode());
  const precedes = (/** @type {Node} */ a, /** @type {Node} */ b) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  return [...roots.values()].flatMap((some) => some.sort(precedes));
}

/**
 * @param {PageState} old
 * @param {PageState} now
 */
function changedTexts(old, now) {
  const withoutTicks = (/** @type {PageState} */ { words, parents }) =>
    activity.ticked.size
      ? words.map((word, index) => {
          const parent = parents[index];
          return parent && activity.ticked.get(parent) ? word.replace(/\d+/g, "0") : word;
        })
      : words;
  const [oldWords, words] = [withoutTicks(old), withoutTicks(now)];
  /** @type {Map<Text, string> | undefined} */
  let wordOfNode;
  const isSameNode = (/** @type {number} */ index) => {
    wordOfNode ??= new Map(old.texts.map((text, place) => [text, oldWords[place]]));
    return wordOfNode.get(now.texts[index]) === words[index];
  };
  const { added, removed, moved } = diffTexts(oldWords, words, isSameNode);
  const indexes = new Set(added);
  if (added.length || removed) {
    // A figure that has changed under the same label is new, though another place may have shown it before.
    const places = new Map(old.parents.flatMap((it, index) => (it && activity.touched.has(it) ? [[it, index]] : [])));
    now.parents.forEach((parent, index) => {
      const place = parent && parent !== now.parents[index + 1] ? places.get(parent) : undefined;
      if (place === undefined || oldWords[place] === words[index] || !isFigure(words[index])) return;
      if (oldWords[place - 1] === words[index - 1]) indexes.add(index);
    });
  }
  const nodesAt = (/** @type {Iterable<number>} */ places) => [...places].map((index) => now.texts[index]);
  return { added: nodesAt(indexes), removed, moved: nodesAt(moved) };
}

/** @param {string} text */
function withoutNumbers(text) {
  return text.replace(/[\p{N}\s]/gu, "");
}
