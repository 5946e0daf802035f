// What a capture can be asked for. `Scope` in Rust has the same names.

import { Capture } from "./capture.js";
import { labelsOf } from "./labels.js";
import { linesOfProxyInput } from "./code-lines.js";
import { Reason, Tier, inListOrder, surveyed, textOfControl } from "./controls.js";
import { isProxyInput, surfaceOf } from "./editors.js";
import { UNRENDERED, fieldValue, hasContent, isRendered } from "./facts.js";
import { elementOf, findElement } from "./keys.js";
import { MainContent, mainLandmark } from "./main-content.js";
import { partsOfRow, rowOf } from "./rows.js";
import { passagesWith, searchTextOf } from "./search.js";
import { select, selectorOf } from "./selectors.js";
import { Gather, survey, surveyUpTo } from "./survey.js";
import {
  SKIP,
  STOP,
  allRoots,
  attributeOf,
  dataOf,
  flatContains,
  flatParentElement,
  hostInfo,
  previousSiblingOf,
  renderedParent,
  roleOf,
  roleOrTagOf,
  tagOf,
  textOf,
  walk,
} from "./tree.js";
import { describeControls, placeControls, textCapture } from "./view.js";
import { normalizeForSearch, wordsOf } from "./words.js";

/** @typedef {import("./controls.js").Control} Control */

/** The most elements that one search describes. */
const MAX_MATCHES = 400;
/** The most controls that match a search, or that get a ref in one reading. */
const MAX_FOUND = 3000;
/** How many unread frames, canvases and closed roots a list's capture holds. The others are counted. */
const MAX_GAPS = 200;
const NAMED_BY_TEXT = new Set(["a", "button", "summary"]);
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
/** The implicit roles that one of those may have, besides its `type`. */
const IMPLICIT_FIELD_ROLES = "textbox searchbox combobox listbox slider spinbutton";
/** Every role that Rust may give a control whose markup names none. */
const IMPLICIT_ROLES = new Set(`button link checkbox radio clickable ${IMPLICIT_FIELD_ROLES}`.split(" "));
/** A page with fewer elements is read whole for its first chunk too, which gives its exact length. */
const MIN_ELEMENTS_FOR_HEAD = 3000;

/**
 * @template Scope
 * @typedef {(capture: Capture, scope: Scope, layout: Protocol.LayoutRevision) => Partial<Protocol.Capture> | void} ScopeReader
 */

/** @type {{ [Scope in Protocol.Scope as Scope["kind"]]: ScopeReader<Scope> }} */
const scopes = {
  page(capture) {
    capture.keepSubtree(document);
  },

  head(capture, { characters }) {
    capture.keepSubtree(document);
    if (document.getElementsByTagName("*").length > MIN_ELEMENTS_FOR_HEAD) capture.enough = characters;
  },

  main(capture) {
    if (!document.body) return capture.keepSubtree(document);
    const main = new MainContent();
    const before = new Set();
    /** @type {Node | null} */
    let outer = main.start();
    for (; outer && flatContains(main.root, renderedParent(outer)); outer = renderedParent(outer)) {
      for (let node = previousSiblingOf(outer); node; node = previousSiblingOf(node)) before.add(node);
    }
    capture.keepSubtree(main.root);
    capture.leavesOut = (node, tag) =>
      before.has(node) ||
      (tag !== "" && !capture.kept.has(node) && main.isBoilerplate(/** @type {Element} */ (node), tag));
  },

  subtree(capture, { key }) {
    const target = elementOf(key);
    const element = isProxyInput(target) && linesOfProxyInput(target) ? (surfaceOf(target) ?? target) : target;
    capture.keepSubtree(element);
    capture.subjects.set(element, { row: null, heading: null });
  },

  lead(capture, { characters }) {
    const anchor = anchorOf();
    const main = anchor ? null : mainLandmark();
    const skips = main !== null && charactersBefore(main, characters / 4) >= characters / 4;
    const more = keepFrom(capture, anchor ?? (skips ? main : document), characters);
    return { more, start: anchor ? "anchor" : skips ? "main" : "top" };
  },

  controls(capture, { within, offset, limit, find, forms, anchored }, layout) {
    const outer = within === null ? null : elementOf(within);
    const found = survey(Gather.NOTHING, layout);
    const inside = (/** @type {Element} */ element) => !outer || flatContains(outer, element);
    let controls = inListOrder(
      found.controls.filter((control) => inside(control.element) && (!forms || isOfForm(control))),
    );
    if (find !== null) {
      controls = mayMention(controls, find);
      if (controls.length > MAX_FOUND) capture.limits.push(`matches past the limit of ${MAX_FOUND}`);
      [offset, limit] = [0, MAX_FOUND];
    }
    const roots = forms ? allRoots() : [];
    for (const { element } of controls.slice(offset, offset + limit)) {
      capture.describe(element, forms ? selectorOf(element, roots, anchored) : undefined);
    }
    keepGaps(capture, found.gaps.filter(inside));
    return { total: controls.length, offset: Math.min(offset, controls.length), hasModal: found.hasModal };
  },

  elements(capture, { keys, fresh }) {
    if (fresh) survey(Gather.NOTHING);
    for (const element of keys.flatMap((key) => findElement(key) ?? [])) capture.describe(element);
  },

  selector(capture, { selector }, layout) {
    const found = select(selector, allRoots());
    if (found.length) survey(Gather.NOTHING, layout);
    const shown = found.filter((element) => surveyed.controls.has(element) || isRendered(element, ""));
    // A label and its control are one match.
    const chosen = [...new Set((shown.length ? shown : found).map((element) => controlOfLabel(element) ?? element))];
    for (const element of chosen.slice(0, MAX_MATCHES)) capture.describe(element);
    return { total: chosen.length, more: chosen.length > MAX_MATCHES };
  },

  namesakes(capture, { key, name }, layout) {
    // This is the survey that the action's baseline uses.
    const { controls } = survey(Gather.CONTENT, layout);
    const own = findElement(key);
    const isWidget = controls.some(({ element, reason }) => element === own && reason >= Reason.ROLE);
    const [whole, [firstWord = ""]] = [normalizeForSearch(name), wordsOf(name)];
    const mayMatch = (/** @type {Control} */ control) => {
      const { tag, markup, reason, isLeaf } = control;
      const { names } = markup;
      // A box that only scrolls or listens has much text to search, and not the role of a widget.
      if (isWidget && reason < Reason.ROLE && !isLeaf) return false;
      // Most controls are named by their own text, which rules them out at a glance.
      if (!NAMED_BY_TEXT.has(tag) || names.includes("aria-label") || names.includes("aria-labelledby")) return true;
      const text = (markup.searchText ??= normalizeForSearch(textOfControl(control)));
      return whole.includes(text) || text.includes(firstWord);
    };
    const found = mayBeNamed(controls.filter(mayMatch), name, false);
    const isAlone = found.length === 1 && found[0].element === own;
    for (const { element } of isAlone ? [] : found.slice(0, MAX_MATCHES)) capture.describe(element);
    return { total: found.length };
  },

  text(capture, scope, layout) {
    // The list ends a name that it has cut with an ellipsis.
    const text = scope.text.replace(/(?<=\S)…$/, "");
    const found = survey(Gather.ALL, layout);
    const passages = passagesWith(found, normalizeForSearch(text));
    let controls = mayBeNamed(found.controls, text, false);
    if (!controls.length && !passages.size) controls = mayBeNamed(found.controls, text, true);
    const elements = new Set(controls.map((control) => control.element));
    for (const [passage, owner] of passages)
      elements.add(owner?.isLeaf ? owner.element : (controlOfLabel(passage) ?? passage));
    // What is read from a canvas's fallback cannot be pointed at, but no other element may pass for it.
    for (const canvas of elements.size ? found.gaps.filter((gap) => tagOf(gap) === "canvas") : []) {
      const isLeafWithText = (/** @type {Element} */ inner) =>
        !inner.childElementCount && normalizeForSearch(textOf(inner)) === normalizeForSearch(text);
      for (const inner of [...canvas.querySelectorAll("*")].filter(isLeafWithText)) {
        capture.keepSubtree(canvas);
        elements.add(inner);
      }
    }
    // A field with no label goes by the caption beside it.
    for (const passage of passages.size <= 20 ? passages.keys() : []) {
      const parent = flatParentElement(passage);
      const field = parent && Element.prototype.querySelector.call(parent, "input,select,textarea");
      if (field && surveyed.controls.has(field) && !labelsOf(field).length) elements.add(field);
    }
    // An exact match is among the shortest.
    const sized = [...elements].map((element) => ({
      element,
      size: elements.size > MAX_MATCHES ? textOf(element).trim().length : 0,
    }));
    for (const { element } of sized.sort((a, b) => a.size - b.size).slice(0, MAX_MATCHES)) capture.describe(element);
    return { total: elements.size };
  },
};

/** @type {Protocol.Calls["capture"]} */
export function captureScope(scope, layout, isView) {
  if (isView && scope.kind !== "head") survey(Gather.NOTHING, layout);
  const capture = isView ? textCapture() : new Capture();
  const facts = /** @type {ScopeReader<Protocol.Scope>} */ (scopes[scope.kind])(capture, scope, layout);
  const text = capture.finish();
  if (isView && scope.kind === "head") surveyUpTo(capture.end, layout);
  const answer = { ...text, ...facts, controls: isView ? controlsIn(capture) : undefined };
  if (!hostInfo.informed)
    answer.limits.push(
      "closed shadow roots, click listeners and the values of fields, if any, which a script alone cannot give",
    );
  return answer;
}

/**
 * Places and describes the controls of a reading. A link that leads elsewhere has its address, and needs no entry.
 * @param {Capture} text
 */
function controlsIn(text) {
  let count = 0;
  const placed = placeControls(text, ({ element, tag }, shownBy) => {
    const leadsAway = tag === "a" && !/^(#?$|javascript:)/i.test(attributeOf(element, "href")?.trim() ?? "");
    return !leadsAway && text.isRead(shownBy) && count++ < MAX_FOUND;
  });
  if (count > MAX_FOUND)
    text.limits.push(`the refs of controls past the first ${MAX_FOUND}, which browser_snapshot has`);
  return describeControls(placed);
}

/**
 * @param {Capture} capture
 * @param {Element[]} gaps
 */
export function keepGaps(capture, gaps) {
  for (const gap of gaps.slice(0, MAX_GAPS)) capture.keep(gap);
  if (gaps.length > MAX_GAPS) capture.limits.push(`${gaps.length - MAX_GAPS} more frames, canvases or closed roots`);
}

/** @param {Control} control */
function isOfForm({ element, reason }) {
  const kind = roleOrTagOf(element);
  return reason >= Reason.ROLE && !["a", "area", "link"].includes(kind);
}

/**
 * A label stands for its control, where that is in the list.
 * @param {Element} element
 */
export function controlOfLabel(element) {
  const control = tagOf(element) === "form" ? null : element.closest("label")?.control;
  return control && surveyed.controls.has(control) && !surveyed.controls.has(element) ? control : null;
}

/**
 * @param {Control[]} controls
 * @param {string} text
 * @param {boolean} thorough
 */
function mayBeNamed(controls, text, thorough) {
  const words = wordsOf(text);
  // Only an icon is likely to have all of its name in generated text.
  const candidates = thorough
    ? controls.filter(({ element, tier }) => tier <= Tier.VIEWPORT || !textOf(element).trim())
    : controls;
  return candidates.filter(({ element }) => {
    const searchText = searchTextOf(element, thorough);
    return words.every((word) => searchText.includes(word));
  });
}

/**
 * The controls whose name, link target, value or row may hold the words of `text`.
 * @param {Control[]} controls
 * @param {string} text
 */
function mayMention(controls, text) {
  // Rust computes implicit roles, so a word that names a role cannot rule a control out here.
  const words = wordsOf(text).filter((word) => !IMPLICIT_ROLES.has(word));
  /** @type {Map<Element | null, string>} */
  const rows = new Map([[null, ""]]);
  return controls.filter(({ element, tag, dialog }) => {
    const row = rowOf(element, dialog);
    if (row && !rows.has(row))
      rows.set(
        row,
        partsOfRow(row)
          .map((part) => searchTextOf(part, false))
          .join(" "),
      );
    const held = FIELD_TAGS.has(tag)
      ? `${IMPLICIT_FIELD_ROLES} ${attributeOf(element, "type") ?? ""} ${fieldValue(element)}`
      : (/** @type {HTMLAnchorElement} */ (element).href ?? "");
    const searchText = `${searchTextOf(element, false)} ${normalizeForSearch(`${held} ${roleOf(element)}`)} ${rows.get(row)}`;
    return words.every((word) => searchText.includes(word));
  });
}

/** The rendered element that the address's fragment names. */
export function anchorOf() {
  const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  return target && isRendered(target, "") ? target : null;
}

/**
 * @param {Element} element
 * @param {number} enough
 */
function charactersBefore(element, enough) {
  let count = 0;
  walk(document, (node, tag) => {
    if (node === element || count >= enough) return STOP;
    count += dataOf(node).trim().length;
    return tag && !isRendered(/** @type {Element} */ (node), tag) ? SKIP : undefined;
  });
  return count;
}

/**
 * Keeps what is rendered from `first` on, until there is enough text.
 * @param {Capture} capture
 * @param {Node} first
 * @param {number} characters
 * @returns {boolean} Whether the page goes on.
 */
function keepFrom(capture, first, characters) {
  const ancestors = new Set();
  for (let node = renderedParent(first); node; node = renderedParent(node)) ancestors.add(node);
  capture.keep(first);
  let started = false;
  let budget = 20_000;
  return walk(document, (node, tag) => {
    started ||= node === first;
    if (!started) return ancestors.has(node) ? undefined : SKIP;
    if (UNRENDERED.has(tag) || (tag && !isRendered(/** @type {Element} */ (node), tag))) return SKIP;
    const size = dataOf(node).trim().length;
    if ((size && characters <= 0) || budget-- === 0) return STOP;
    characters -= size;
    capture.kept.add(node);
    if (tag) capture.prose.add(node);
    if (tag === "canvas") capture.keepSubtree(node);
    return tag && !hasContent(/** @type {Element} */ (node), tag) ? SKIP : undefined;
  });
}
