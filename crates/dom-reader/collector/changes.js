// What differs between two moments. Both sides are surveyed in full, since styles, values and
// `:hover` change a page without any mutation; only the difference is sent.

import { drawingsOf } from "./canvases.js";
import { Tier, inListOrder } from "./controls.js";
import { changedControls, hasLiveState, rowsOf, stateOf, suspectControls } from "./control-changes.js";
import { textIn } from "./earlier-text.js";
import { isKnown, keyOf } from "./keys.js";
import { changeAtPoint, changeOfLook, pressed } from "./look.js";
import { minorChanges } from "./minor-controls.js";
import { captureNews, newsBetween } from "./news.js";
import { anchorOf } from "./scopes.js";
import { select } from "./selectors.js";
import { Gather, survey } from "./survey.js";
import { allRoots, focusedElement } from "./tree.js";
import { describeControls } from "./view.js";
import { activity, beginActing } from "./watch.js";

/** @typedef {import("./controls.js").Control} Control */

/**
 * @typedef {object} PageState
 * @property {Control[]} controls
 * @property {Map<Element, string>} states
 * @property {Map<Element, string>} rows The text of each described control's row, which is part of its meaning.
 * @property {Text[]} texts
 * @property {string[]} words The data of each of `texts`.
 * @property {(Element | null)[]} parents The element around each of `texts`.
 * @property {string[]} allWords Those, and the words on the controls that are neither links nor buttons.
 * @property {Set<string>} [wordSet]
 * @property {Set<Element>} gaps
 * @property {Element | null} focused
 * @property {boolean} hasModal
 * @property {number} changes
 * @property {string} scroll
 * @property {string} address
 */

const MAX_CHANGED_CONTROLS = 300;
/** How many of the controls that changed between two actions are told. */
const MAX_LATE_CONTROLS = 5;

/** @type {Map<Element, number>} What the canvases showed before the action. */
let drawings = new Map();

/** @type {PageState | null} */
let before = null;
/** @type {PageState | null} The page's state after the last action, which `remember` may reuse. */
let after = null;
/** @type {PageState | null} Its state before the last action that was no wait. */
let beforeLastInput = null;

/**
 * Remembers the page as it is.
 * @param {{ layout: string | null, isWait: boolean }} input
 * @returns The controls that have changed since the last action's reply, or null if none has.
 */
export function remember({ layout, isWait }) {
  const found = survey(Gather.CONTENT, layout);
  const told = after;
  let late = null;
  if (told?.controls === found.controls) {
    const changed = found.controls.filter((control) => {
      const state = hasLiveState(control) ? stateOf(control) : null;
      return state !== null && told.states.get(control.element) !== state && told.states.set(control.element, state);
    });
    before = { ...told, rows: rowsOf(found.controls, told.rows), focused: focusedElement() };
    late = { changed, gone: [] };
  } else {
    before = pageStateOf(found);
    late = told && changedControls(told, before, false);
  }
  if (!isWait || !beforeLastInput) beforeLastInput = before;
  after = null;
  drawings = drawingsOf(before.gaps);
  Object.assign(pressed, { control: null, look: null, point: null });
  beginActing();
  if (!late || !(late.changed.length || late.gone.length)) return null;
  const controls = describeControls(inListOrder(late.changed).slice(0, MAX_LATE_CONTROLS));
  return { controls: { ...controls, total: late.changed.length }, gone: late.gone };
}

/** Drops the state that `remember` stored, and ends the action. */
export function forget() {
  before = null;
  activity.acting = false;
  activity.shadowRoots.clear();
}

/** Drops the state of the last reply, since a person has taken the page. */
export function forgetLastReply() {
  after = null;
}

/** The texts that the page showed when it was last compared, if it has been. */
export function knownWords() {
  const state = after ?? before;
  return state && (state.wordSet ??= new Set(state.allWords));
}

/**
 * Whether a selector finds something that reads differently than before the last action.
 * @type {Protocol.Calls["hasTextChanged"]}
 */
export function hasTextChanged(selector, layout) {
  const elements = select(selector, allRoots());
  if (!elements.length) return false;
  const now = pageStateOf(survey(Gather.CONTENT, layout));
  beforeLastInput ??= now;
  return textIn(now, elements) !== textIn(beforeLastInput, elements);
}

/**
 * @param {import("./survey.js").Survey} found
 * @returns {PageState}
 */
function pageStateOf(found) {
  // The text of a link or a button is its name, and shows in its entry.
  const isContent = (/** @type {unknown} */ _, /** @type {number} */ index) => !found.owners[index]?.isLeaf;
  return {
    controls: found.controls,
    rows: rowsOf(found.controls),
    states: new Map(found.controls.map((control) => [control.element, stateOf(control)])),
    texts: found.texts.filter(isContent),
    words: found.words.filter(isContent),
    allWords: found.words,
    parents: found.parents.filter(isContent),
    gaps: new Set(found.gaps),
    focused: focusedElement(),
    hasModal: found.hasModal,
    changes: activity.changes,
    scroll: `${scrollX} ${scrollY}`,
    address: location.href,
  };
}

/**
 * @param {{ viewport: boolean, layout: string | null }} options With `viewport`, controls that scrolled into view count
 * as changed.
 */
export function changes({ viewport, layout }) {
  const old = before;
  if (!old) return null;
  const now = pageStateOf(survey(Gather.CONTENT, layout));
  after = now;
  const { changed, gone, unlisted } = changedControls(old, now, viewport);
  const isInvalid = activity.invalid.has(now.focused);
  const focused = (now.focused !== old.focused || isInvalid) && now.controls.find((it) => it.element === now.focused);
  const look = changeOfLook();
  for (const control of [focused, look && now.controls.find(({ element }) => element === pressed.control)]) {
    if (control && !changed.includes(control)) changed.push(control);
  }
  const first = [...changed.filter(({ element }) => isKnown(element)), ...inListOrder(changed)];
  const chosen = new Set([...new Set(first)].slice(0, MAX_CHANGED_CONTROLS));
  const suspects = suspectControls(now.controls, chosen).slice(0, MAX_CHANGED_CONTROLS - chosen.size);
  const compared = new Set([...changed.filter((control) => chosen.has(control)), ...suspects]);
  const minor = minorChanges(changed.filter((control) => chosen.has(control) && !old.states.has(control.element)));
  if (focused) minor.delete(focused.element);

  const news = newsBetween(old, now, viewport);
  const told = [...chosen].map(({ element }) => element).filter((element) => !minor.has(element));
  const dialog = now.controls.find(({ tier }) => tier === Tier.MODAL)?.dialog ?? null;
  const { texts, placed, hasMore } = captureNews(news, told, minor, dialog);
  const isQuiet = !news.texts.length && !news.removed;
  return {
    controls: { ...describeControls(compared), total: changed.length + suspects.length },
    suspects: suspects.map(({ element }) => keyOf(element)),
    minor: [...minor].map(keyOf),
    texts,
    beside: describeControls(placed.filter((control) => !compared.has(control))),
    hasMore,
    redrawn: isQuiet && [...drawingsOf(drawings.keys())].some(([canvas, drawing]) => drawing !== drawings.get(canvas)),
    gone,
    goneUnlisted: unlisted,
    removedTexts: news.removed,
    reordered: news.isReordered,
    restyled: now.changes !== old.changes,
    scrolled: now.scroll !== old.scroll,
    focused: focused ? keyOf(focused.element) : null,
    pressed: pressed.control && now.states.has(pressed.control) ? keyOf(pressed.control) : null,
    look,
    lookAtPoint: isQuiet && now.scroll === old.scroll ? changeAtPoint() : null,
    hadModal: old.hasModal,
    hasModal: now.hasModal,
    // The browser shows why a form was not sent in a bubble, which is no part of the page.
    complaint: isInvalid ? /** @type {HTMLInputElement} */ (now.focused).validationMessage : "",
    anchored: anchorOf() !== null,
  };
}
