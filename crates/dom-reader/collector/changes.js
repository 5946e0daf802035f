// What differs between two moments. Both sides are surveyed in full, since styles, values and
// `:hover` change a page without any mutation; only the difference is sent.

import { Capture } from "./capture.js";
import { Tier, inListOrder } from "./controls.js";
import { diffTexts, sum, take } from "./diff.js";
import { editContextOf } from "./editors.js";
import { isField, liveStateOf } from "./facts.js";
import { isKnown, keyOf } from "./keys.js";
import { knownRow } from "./rows.js";
import { anchorOf } from "./scopes.js";
import { Gather, survey } from "./survey.js";
import {
  attributeNamesOf,
  attributeOf,
  flatParentElement,
  focusedElement,
  isAttached,
  matches,
  parentOf,
  styleOf,
  tagOf,
  textOf,
} from "./tree.js";
import { activity, isTicking } from "./watch.js";

/** @typedef {import("./controls.js").Control} Control */

/**
 * @typedef {object} PageState
 * @property {Control[]} controls
 * @property {Map<Element, string>} states
 * @property {Map<Element, string>} rows The text of each described control's row, which is part of its meaning.
 * @property {Text[]} texts
 * @property {string[]} words The data of each of `texts`.
 * @property {Set<Element>} gaps
 * @property {Element | null} focused
 * @property {number} changes
 * @property {string} scroll
 */

const MAX_CHANGED_CONTROLS = 300;
const MAX_NEW_CHARACTERS = 6000;
/** A block up to this long is sent whole when part of it changes. */
const SHORT_BLOCK = 300;
/** The attributes that bear on an entry's state. */
const STATE_ATTRIBUTES = new Set(
  "href aria-label title aria-checked aria-selected aria-expanded aria-pressed aria-disabled aria-invalid aria-current aria-valuenow readonly".split(
    " ",
  ),
);

/** @type {PageState | null} */
let before = null;
/** @type {WeakSet<Node>} */
let ticking = new WeakSet();

/** @type {PageState | null} The page's state after the last action, which `remember` may reuse. */
let after = null;

/**
 * Remembers the page as it is.
 * @param {{ layout: string | null }} input
 */
export function remember({ layout }) {
  const found = survey(Gather.CONTENT, layout);
  if (after?.controls === found.controls) {
    // Values change with no mutation, style or layout.
    for (const control of found.controls) if (control.tag !== "a") after.states.set(control.element, stateOf(control));
    before = { ...after, rows: rowsOf(found.controls), focused: focusedElement() };
  } else {
    ticking = new WeakSet();
    before = pageStateOf(found, true);
  }
  after = null;
  activity.acting = true;
  activity.invalid = new WeakSet();
}

/** Drops the state that `remember` stored, and ends the action. */
export function forget() {
  before = null;
  activity.acting = false;
  activity.shadowRoots.clear();
}

/**
 * @param {import("./survey.js").Survey} found
 * @param {boolean} first
 * @returns {PageState}
 */
function pageStateOf(found, first) {
  const now = performance.now();
  /** @type {Text[]} */
  const texts = [];
  /** @type {string[]} */
  const words = [];
  found.texts.forEach((text, index) => {
    // The text of a link or a button is its name, and shows in its entry.
    if (found.owners[index]?.isLeaf) return;
    const data = found.words[index];
    const parent = /\d/.test(data) ? parentOf(text) : null;
    if (parent && first && isTicking(parent, now)) ticking.add(parent);
    texts.push(text);
    words.push(parent && ticking.has(parent) ? data.replace(/\d+/g, "0") : data);
  });
  return {
    controls: found.controls,
    rows: rowsOf(found.controls),
    states: new Map(found.controls.map((control) => [control.element, stateOf(control)])),
    texts,
    words,
    gaps: new Set(found.gaps),
    focused: focusedElement(),
    changes: activity.changes,
    scroll: scrollOfPage(),
  };
}

function scrollOfPage() {
  return `${scrollX} ${scrollY}`;
}

/** @param {Control[]} controls */
function rowsOf(controls) {
  /** @type {Map<Element, string>} */
  const rows = new Map();
  for (const { element } of controls) {
    const row = knownRow(element);
    if (row && !rows.has(row)) rows.set(row, textOf(row).slice(0, 1000));
  }
  return rows;
}

/**
 * A string that changes whenever the control's entry may have.
 * @param {Control} control
 */
function stateOf({ element, tag, scrolls, isLeaf, inner }) {
  let state = tag;
  if (scrolls) state += `|${element.scrollTop} ${element.scrollLeft}`;
  else if (!isField(element, tag) && (isLeaf || inner < 20)) state += `|${textOf(element).slice(0, 300)}`;
  for (const name of attributeNamesOf(element).sort()) {
    const value = STATE_ATTRIBUTES.has(name) && attributeOf(element, name);
    if (value || (value === "" && name === "readonly")) state += `|${name}=${value}`;
  }
  if (tag === "summary") state += `|${attributeOf(/** @type {Element} */ (flatParentElement(element)), "open")}`;
  if (
    tag === "input" ||
    tag === "button" ||
    (tag === "div" && editContextOf(element)) ||
    tag === "select" ||
    tag === "textarea" ||
    tag.includes("-")
  ) {
    state += `|${liveStateOf(element, tag)}|${matches(element, ":disabled")}`;
  }
  if (tag === "input")
    state += `|${attributeOf(element, "type") === "password"}${/** @type {HTMLInputElement} */ (element).labels?.[0]?.textContent}`;
  return state;
}

/**
 * @param {{ viewport: boolean, layout: string | null }} options With `viewport`, controls that scrolled into view count
 * as changed.
 */
export function changes({ viewport, layout }) {
  const old = before;
  if (!old) return null;
  const now = pageStateOf(survey(Gather.CONTENT, layout), false);
  after = now;
  const controls = new Capture();
  const { changed, gone, unlisted } = changedControls(old, now, viewport);
  const invalidField = now.controls.find(({ element }) => element === now.focused && activity.invalid.has(element));
  if (invalidField && !changed.includes(invalidField)) changed.push(invalidField);
  const first = [...changed.filter(({ element }) => isKnown(element)), ...inListOrder(changed)];
  const chosen = new Set([...new Set(first)].slice(0, MAX_CHANGED_CONTROLS));
  for (const { element } of inListOrder(changed.filter((control) => chosen.has(control)))) controls.describe(element);

  const text = new Capture();
  const { added, removed, reordered } = changedTexts(old, now);
  const more = keepPassages(text, added);
  for (const gap of now.gaps) if (!old.gaps.has(gap)) text.keep(gap);
  return {
    controls: { ...controls.finish(), total: changed.length },
    text: { ...text.finish(), more },
    gone,
    goneUnlisted: unlisted,
    removedTexts: removed,
    reordered,
    restyled: now.changes !== old.changes,
    scrolled: now.scroll !== old.scroll,
    focused:
      (now.focused !== old.focused || invalidField) && now.focused && now.states.has(now.focused)
        ? keyOf(now.focused)
        : null,
    // The browser shows why a form was not sent in a bubble, which is no part of the page.
    complaint: activity.invalid.has(now.focused) ? /** @type {HTMLInputElement} */ (now.focused).validationMessage : "",
    anchored: anchorOf() !== null,
  };
}

/**
 * @param {PageState} old
 * @param {PageState} now
 * @param {boolean} viewport
 */
function changedControls(old, now, viewport) {
  const gone = [];
  // A control that is merely hidden was not re-rendered, even if a new control looks the same.
  let hidden = 0;
  /** @type {Map<string, number>} */
  const unseen = new Map();
  for (const [element, state] of old.states) {
    if (now.states.has(element)) continue;
    if (isKnown(element)) gone.push(keyOf(element));
    else if (isAttached(element)) hidden++;
    else unseen.set(state, (unseen.get(state) ?? 0) + 1);
  }
  const wasInView = new Set(
    viewport ? old.controls.filter(({ tier }) => tier <= Tier.VIEWPORT).map(({ element }) => element) : [],
  );
  const changed = now.controls.filter(({ element, tier }) => {
    const state = /** @type {string} */ (now.states.get(element));
    if (viewport && tier <= Tier.VIEWPORT && !wasInView.has(element)) return true;
    // A re-rendered control that was never sent to Rust is not a change.
    if (!old.states.has(element)) return !take(unseen, state);
    const row = knownRow(element);
    return (
      old.states.get(element) !== state ||
      (row !== null && old.rows.has(row) && old.rows.get(row) !== now.rows.get(row))
    );
  });
  return { changed, gone, unlisted: hidden + sum(unseen) };
}

/**
 * @param {PageState} old
 * @param {PageState} now
 */
function changedTexts(old, now) {
  const { added, removed, reordered } = diffTexts(old.words, now.words);
  return { added: added.map((index) => now.texts[index]), removed, reordered };
}

/**
 * Keeps each text with enough around it to be understood.
 * @param {Capture} capture
 * @param {Text[]} texts
 * @returns {boolean} Whether some were left out.
 */
function keepPassages(capture, texts) {
  let room = MAX_NEW_CHARACTERS;
  /** @type {Map<Element, boolean>} */
  const whole = new Map();
  for (const text of texts) {
    if (room <= 0) return true;
    room -= text.length;
    capture.keep(text);
    let block = flatParentElement(text);
    while (block && /^(inline|contents|table-cell)/.test(styleOf(block).display)) block = flatParentElement(block);
    if (!block) continue;
    if (!whole.has(block)) whole.set(block, isOnePassage(block));
    if (whole.get(block)) capture.keepSubtree(block);
  }
  return false;
}

/**
 * Whether a block is a row, a line or a paragraph, and not a container of others.
 * @param {Element} block
 */
function isOnePassage(block) {
  const tag = tagOf(block);
  if (tag === "body" || tag === "form") return false;
  if (tag === "pre" || tag === "p" || tag === "tr") return textOf(block).length <= MAX_NEW_CHARACTERS / 2;
  const isInline = (/** @type {Element} */ child) => /^(inline|none|contents)/.test(styleOf(child).display);
  return textOf(block).length <= SHORT_BLOCK && [...block.children].every(isInline);
}
