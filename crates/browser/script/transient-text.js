// Notes text as it appears, since a toast may be gone before the next look at the page.

import { calls } from "../../dom-reader/collector/calls.js";
import { Capture } from "../../dom-reader/collector/capture.js";
import { forgetLastReply, knownWords } from "../../dom-reader/collector/changes.js";
import { hasPaintedText } from "../../dom-reader/collector/controls.js";
import { UNRENDERED, hasContent } from "../../dom-reader/collector/facts.js";
import { textBox } from "../../dom-reader/collector/geometry.js";
import { Surroundings } from "../../dom-reader/collector/surroundings.js";
import {
  ELEMENT,
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  flatParentElement,
  isAttached,
  roleOf,
  styleOf,
  tagOf,
  textOf,
  typeOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { changeListeners, isTicking } from "../../dom-reader/collector/watch.js";
import { saysOnlyWorking } from "./work-words.js";

/**
 * @typedef {object} Appearance
 * @property {Text[]} texts
 * @property {string[]} words The data of each of `texts` at the time.
 * @property {boolean} isLive Whether it is a status or an alert.
 * @property {Protocol.Capture} capture
 */

const SAMPLE_DELAY_MS = 40;
/** Text that fades in is looked at this often before it counts as hidden. */
const MAX_SAMPLES = 8;
const MAX_PENDING = 40;
const MAX_SAMPLED_NODES = 80;
const MAX_APPEARANCES = 24;
const MAX_TOLD = 6;
const MAX_MESSAGE_LENGTH = 2000;
const LIVE_ROLES = new Set(["alert", "status", "log", "alertdialog"]);
/** What is in these comes and goes with the agent's own input. */
const PASSING_ROLES = new Set("listbox menu option tooltip combobox textbox grid slider timer marquee".split(" "));

const appearances = {
  isNoting: false,
  /** @type {Map<Node, { samples: number, isNew: boolean }>} What has changed, and has yet to be looked at. */
  pending: new Map(),
  /** The text that those changes removed. */
  removed: "",
  /** @type {Map<Element, Appearance>} The last text of each block. */
  noted: new Map(),
  /** Whether there was more than could be noted. */
  hasOverflowed: false,
  timer: 0,
};

/** @param {Element} element */
function isLiveRegion(element) {
  const isMarked = /^(polite|assertive)$/.test(attributeOf(element, "aria-live") ?? "");
  return isMarked || LIVE_ROLES.has(roleOf(element)) || tagOf(element) === "output";
}

/**
 * @param {Node} node
 * @returns {"live" | "passing" | "plain"}
 */
function regionOf(node) {
  let element = typeOf(node) === ELEMENT ? /** @type {Element} */ (node) : flatParentElement(node);
  if (/** @type {HTMLElement | null} */ (element)?.isContentEditable) return "passing";
  let isInButton = false;
  for (let levels = 0; element && levels < 12; levels++, element = flatParentElement(element)) {
    if (PASSING_ROLES.has(roleOf(element))) return "passing";
    if (isLiveRegion(element)) return "live";
    isInButton ||= tagOf(element) === "button";
  }
  return isInButton ? "passing" : "plain";
}

changeListeners.push((records) => {
  if (!appearances.isNoting) return;
  const { pending } = appearances;
  for (const { type, target, addedNodes, removedNodes } of records.slice(0, 200)) {
    for (const node of type === "childList" ? addedNodes : [target]) {
      if (pending.size >= MAX_PENDING && (pending.size >= 2 * MAX_PENDING || regionOf(node) !== "live")) break;
      pending.set(node, { samples: 0, isNew: type !== "attributes" || pending.get(node)?.isNew === true });
    }
    for (const node of removedNodes) {
      if (appearances.removed.length > 20_000) break;
      appearances.removed += textOf(node).slice(0, 5000);
    }
  }
  if (pending.size) appearances.timer ||= window.setTimeout(sampleAppearances, SAMPLE_DELAY_MS);
});

/** Looks at what has changed, now that it has been drawn. */
function sampleAppearances() {
  clearTimeout(appearances.timer);
  const { pending } = appearances;
  for (const [root, change] of pending) {
    const isHidden = isAttached(root) && !noteTextsIn(root, change.isNew);
    if (!isHidden || ++change.samples === MAX_SAMPLES) pending.delete(root);
  }
  appearances.removed = "";
  appearances.timer = pending.size ? window.setTimeout(sampleAppearances, 2 * SAMPLE_DELAY_MS) : 0;
}

/**
 * @param {Node} root
 * @param {boolean} isNew Whether its text is new, and not only its attributes.
 * @returns {boolean} False if it has new text, none of which shows yet.
 */
function noteTextsIn(root, isNew) {
  const known = knownWords();
  // With no earlier look at the page, nothing says whether a change of style has revealed the text.
  if (!isNew && !known && regionOf(root) !== "live") return true;
  /** @type {Text[]} */
  const texts = [];
  let budget = MAX_SAMPLED_NODES;
  walk(root, (node, tag) => {
    if (budget-- === 0) return STOP;
    if (tag) return UNRENDERED.has(tag) || !hasContent(/** @type {Element} */ (node), tag) ? SKIP : undefined;
    const data = dataOf(node);
    const isOld = known ? known.has(data) : appearances.removed.includes(data);
    if (!isOld && /[\p{L}\p{N}]/u.test(data)) texts.push(/** @type {Text} */ (node));
    return undefined;
  });
  // The names of links and buttons are not among the known words.
  const shown = texts.filter((text) => isReadableNow(text) && (isNew || !flatParentElement(text)?.closest("a,button")));
  for (const [block, inside] of Map.groupBy(shown, blockOf)) if (block) noteBlock(block, inside);
  return shown.length > 0 || !texts.length;
}

/** @param {Node} text */
function blockOf(text) {
  let block = flatParentElement(text);
  while (block && /^(inline|contents|table-cell)/.test(styleOf(block).display)) block = flatParentElement(block);
  return block;
}

/**
 * Whether a text is drawn for the eye, and not only for a screen reader.
 * @param {Text} text
 */
function isReadableNow(text) {
  const [parent, block] = [flatParentElement(text), blockOf(text)];
  return (
    parent !== null && block !== null && hasPaintedText(parent) && boxOf(block).width > 2 && !!textBox(text)?.width
  );
}

/**
 * @param {Element} block
 * @param {Text[]} texts
 */
function noteBlock(block, texts) {
  const { noted } = appearances;
  const [region, words] = [regionOf(texts[0]), texts.map(dataOf)];
  const isLive = region === "live";
  if (region === "passing" || saysOnlyWorking(words.join(""))) return;
  if (!isLive && isTicking(flatParentElement(texts[0]) ?? block, performance.now())) return;
  if (noted.get(block)?.words.join() === words.join()) return;
  if (!noted.delete(block) && noted.size >= MAX_APPEARANCES * (isLive ? 2 : 1)) {
    appearances.hasOverflowed = true;
    return;
  }
  const capture = new Capture();
  const around = new Surroundings(capture, MAX_SAMPLED_NODES / 2);
  capture.news = new Set(texts);
  for (const text of texts) around.keepAround(text);
  noted.set(block, { texts, words, isLive, capture: capture.finish() });
}

/** Text that follows the keys, such as an echo of a part of a secret, is no message. */
export function dropEchoes() {
  for (const [block, { isLive }] of appearances.noted) if (!isLive) appearances.noted.delete(block);
}

/** Notes nothing of what a person does, until the agent acts again. */
export function stopNotingAppearances() {
  forgetLastReply();
  Object.assign(appearances, { isNoting: false, pending: new Map(), noted: new Map(), hasOverflowed: false });
}

export function resumeNotingAppearances() {
  appearances.isNoting = true;
}

/** Starts anew, since a reply is about to show the whole page. */
calls.restartAppearances = () => {
  stopNotingAppearances();
  resumeNotingAppearances();
};

/**
 * Those of some texts that the page no longer shows. One that it has drawn again in other nodes has not gone.
 * @param {string[]} words
 */
function notOnPage(words) {
  const gone = new Set(words.filter((word) => !knownWords()?.has(word)));
  // The names of links and buttons are not among the known words.
  walk(document.documentElement, (node, tag) => {
    if (!tag && gone.has(dataOf(node)) && isReadableNow(/** @type {Text} */ (node))) gone.delete(dataOf(node));
    return gone.size ? undefined : STOP;
  });
  return gone;
}

/**
 * What has appeared since the last call of this: a status or an alert first.
 * @param {boolean} onlyGone Whether to leave out what still shows, or has only given way to other text.
 */
export function takeAppearances(onlyGone) {
  if (!onlyGone && appearances.pending.size) sampleAppearances();
  const { noted, hasOverflowed } = appearances;
  Object.assign(appearances, { noted: new Map(), hasOverflowed: false });
  if (onlyGone) appearances.pending.clear();
  const now = performance.now();
  let found = [...noted].flatMap(([block, appearance]) => {
    const { texts, words, isLive } = appearance;
    const parent = flatParentElement(texts[0]) ?? block;
    if (!onlyGone) return !isLive && isTicking(parent, now) ? [] : [appearance];
    const stands = isAttached(block) && hasPaintedText(block);
    const shows = stands && texts.every((text) => !isAttached(text) || isReadableNow(text));
    const isReplaced = shows && (isLive ? textOf(block).includes(words[0]) : /\S/.test(textOf(block)));
    return isReplaced || !/\p{L}{2}/u.test(words.join("")) ? [] : [appearance];
  });
  if (onlyGone) {
    const gone = notOnPage(found.flatMap(({ words }) => words));
    found = found.filter(({ words }) => words.some((word) => gone.has(word)));
  }
  // So much that came and went is a list that was scrolled or drawn anew.
  if (onlyGone && (hasOverflowed || found.length > MAX_TOLD)) found = found.filter(({ isLive }) => isLive);
  found.sort((a, b) => +b.isLive - +a.isLive);
  return {
    passages: found.slice(0, MAX_TOLD).map(({ capture }) => capture),
    more: !onlyGone && (hasOverflowed || found.length > MAX_TOLD),
  };
}

/** The words of the statuses and alerts that have appeared. They would be lost with the page, if it were left now. */
export function liveMessages() {
  if ([...appearances.pending.keys()].some((node) => regionOf(node) === "live")) sampleAppearances();
  const live = [...appearances.noted.values()].filter(({ isLive }) => isLive);
  return live.slice(-MAX_TOLD).map(({ words }) => words.join(" ").slice(0, MAX_MESSAGE_LENGTH));
}

calls.takeAppearances = () => takeAppearances(false);
