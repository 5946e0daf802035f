// The text, the caret and the selection of a field or an editor.

import { calls } from "../../dom-reader/collector/calls.js";
import { editContextOf, isProxyInput, surfaceOf } from "../../dom-reader/collector/editors.js";
import { isField } from "../../dom-reader/collector/facts.js";
import { elementOf, findElement } from "../../dom-reader/collector/keys.js";
import {
  SKIP,
  dataOf,
  documentOf,
  flatContains,
  flatParentElement,
  focusedElement,
  isVisible,
  rootOf,
  tagOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { nextFrame } from "./activity.js";

/** The longest text that is searched for words, in UTF-16 code units. */
const MAX_EDITED_TEXT = 5_000_000;
/** How far the caret is stepped through a field that has no selection API. */
const MAX_STEPPED_TEXT = 1000;
/** How much text on either side of the caret is sent. Rust looks for secrets in it, and shows less. */
const CARET_CONTEXT = 2000;

/**
 * The selection in which an element's caret is.
 * @param {Element} element
 * @returns {Selection}
 */
export function selectionOf(element) {
  return /** @type {any} */ (rootOf(element)).getSelection?.() ?? documentOf(element).getSelection();
}

/**
 * An editing host's text, with a line break between blocks, and where each of its text nodes starts in it.
 * @param {Element} host
 */
function indexText(host) {
  /** @type {{ node: Node, start: number }[]} */
  const nodes = [];
  let text = "";
  /** @type {Element | null} */
  let lastBlock = null;
  walk(host, (node, tag) => {
    const element = /** @type {Element} */ (node);
    if (tag === "br") text += text.endsWith("\n") ? "" : "\n";
    if (tag) return isVisible(element) || getComputedStyle(element).display === "contents" ? undefined : SKIP;
    let block = flatParentElement(node);
    while (block && block !== host && /^(inline|contents)/.test(getComputedStyle(block).display))
      block = flatParentElement(block);
    if (lastBlock && block !== lastBlock && !text.endsWith("\n")) text += "\n";
    lastBlock = block;
    nodes.push({ node, start: text.length });
    text += dataOf(node).replaceAll("\u00a0", " ");
  });
  return { text, nodes };
}

/**
 * Where the selection is in a field that has no selection API, such as one for an e-mail address.
 * @param {HTMLInputElement} input
 * @returns {(number | null)[]}
 */
function probeSelection(input) {
  if (focusedElement() !== input) return [null, null];
  const selection = selectionOf(input);
  const selected = String(selection);
  if (selected) return [input.value.indexOf(selected), input.value.indexOf(selected) + selected.length];
  selection.modify("extend", "backward", "documentboundary");
  const offset = String(selection).length;
  // This collapses the selection to its end, which is where the caret was.
  if (offset) selection.modify("move", "forward", "character");
  return [offset, offset];
}

/**
 * All the text that an element itself holds, and the offsets of the selection in it, if that is there.
 * @param {Element} element
 * @returns {{ text: string, start: number | null, end: number | null }}
 */
function editedText(element) {
  const input = /** @type {HTMLInputElement} */ (element);
  const context = editContextOf(element);
  if (context) return { text: context.text, start: context.selectionStart, end: context.selectionEnd };
  if (isField(element, tagOf(element))) {
    const [start, end] =
      input.selectionStart === null ? probeSelection(input) : [input.selectionStart, input.selectionEnd];
    return { text: input.value, start, end };
  }
  const { text, nodes } = indexText(element);
  const selection = selectionOf(element);
  if (!selection.rangeCount || !flatContains(element, selection.anchorNode)) return { text, start: null, end: null };
  const range = selection.getRangeAt(0);
  const offsetOf = (/** @type {Node} */ container, /** @type {number} */ offset) => {
    const inside = nodes.find(({ node }) => node === container);
    if (inside) return inside.start + offset;
    const point = documentOf(element).createRange();
    point.setStart(container, offset);
    const before = nodes.findLast(({ node }) => rootOf(node) === rootOf(container) && point.comparePoint(node, 0) < 0);
    return before ? before.start + dataOf(before.node).length : 0;
  };
  return {
    text,
    start: offsetOf(range.startContainer, range.startOffset),
    end: offsetOf(range.endContainer, range.endOffset),
  };
}

/**
 * @param {string} text
 * @returns {{ text: string, isCut: boolean }}
 */
function limited(text) {
  return { text: text.slice(0, MAX_EDITED_TEXT), isCut: text.length > MAX_EDITED_TEXT };
}

calls.editedText = (key) => limited(editedText(elementOf(key)).text);

/** The text around the caret. A caret that is elsewhere counts as at the end. */
calls.caretContext = (key) => {
  const element = findElement(key);
  if (!element) return null;
  const { text, start, end } = editedText(element);
  const [from, to] = [start ?? text.length, end ?? text.length].sort((a, b) => a - b);
  return {
    before: text.slice(Math.max(0, from - CARET_CONTEXT), from),
    // Both ends of a long selection are sent, since a secret may lie across either.
    selected:
      to - from > 2 * CARET_CONTEXT
        ? `${text.slice(from, from + CARET_CONTEXT)}…${text.slice(to - CARET_CONTEXT, to)}`
        : text.slice(from, to),
    after: text.slice(to, to + CARET_CONTEXT),
    length: text.length,
  };
};

/** Selects a part of what `editedText` gives. */
calls.selectRange = (key, start, end) => {
  const element = elementOf(key);
  const context = editContextOf(element);
  if (context) {
    context.updateSelection(start, end);
    return true;
  }
  const selection = selectionOf(element);
  if (isField(element, tagOf(element))) {
    const input = /** @type {HTMLInputElement} */ (element);
    if (input.selectionStart !== null) input.setSelectionRange(start, end);
    else {
      selection.modify("move", "backward", "documentboundary");
      for (const { index } of new Intl.Segmenter().segment(input.value.slice(0, Math.min(end, MAX_STEPPED_TEXT))))
        selection.modify(index < start ? "move" : "extend", "forward", "character");
      return String(selection) === input.value.slice(start, end);
    }
    return true;
  }
  const { nodes } = indexText(element);
  const first = nodes.findLast((entry) => entry.start <= start);
  const last = nodes.findLast((entry) => entry.start < end);
  if (!first || !last) return false;
  const within = (/** @type {typeof first} */ { node, start: base }, /** @type {number} */ offset) =>
    Math.min(offset - base, dataOf(node).length);
  selection.setBaseAndExtent(first.node, within(first, start), last.node, within(last, end));
  flatParentElement(first.node)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return true;
};

/** Puts the caret at the end of the focused field, or of a `part` of the focused editor. */
calls.moveCaretToEnd = (key, part) => {
  const element = elementOf(key);
  const context = editContextOf(element);
  const selection = selectionOf(element);
  if (context) return void context.updateSelection(context.text.length, context.text.length);
  if (isField(element, tagOf(element))) return selection.modify("move", "forward", "documentboundary");
  const holder = part === null ? element : elementOf(part);
  const last = indexText(holder).nodes.at(-1)?.node;
  if (part !== null && last) return selection.collapse(last, dataOf(last).length);
  selection.selectAllChildren(holder);
  selection.collapseToEnd();
};

/** Whether the caret is inside an element. */
calls.holdsCaret = (key) => {
  const element = elementOf(key);
  const { anchorNode, focusNode } = selectionOf(element);
  const isInside = flatContains(element, anchorNode) && flatContains(element, focusNode);
  return flatContains(element, focusedElement()) || (isInside && flatContains(focusedElement() ?? element, element));
};

/**
 * Sends the page a clipboard event with data of our own. The system's clipboard is not touched.
 * @param {Element} element
 * @param {"copy" | "paste"} type
 * @param {DataTransfer} clipboardData
 * @returns {boolean} Whether the page handled it.
 */
function dispatchClipboardEvent(element, type, clipboardData) {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !element.dispatchEvent(event);
}

/** What an editor would copy, which is its selection however little of that it draws. */
calls.copySelection = (key) => {
  const [element, data] = [elementOf(key), new DataTransfer()];
  const isHandled = dispatchClipboardEvent(element, "copy", data) && data.types.includes("text/plain");
  if (isHandled) return limited(data.getData("text/plain").replaceAll("\r\n", "\n"));
  // An editor may put its selection into its hidden `textarea` instead, and leave the copying to the browser.
  const { value, selectionStart, selectionEnd } = /** @type {HTMLTextAreaElement} */ (element);
  const isMirror = tagOf(element) === "textarea" && isProxyInput(element) && value !== "";
  return isMirror && selectionStart === 0 && selectionEnd === value.length ? limited(value) : null;
};

/** Offers an editor text as a paste, which it takes as it is, with no indenting and no closing of brackets. */
calls.paste = async (key, text) => {
  const element = elementOf(key);
  const data = new DataTransfer();
  data.setData("text/plain", text);
  // An editor may take a paste and leave the event uncancelled. It then draws its lines anew.
  let hasRedrawn = false;
  const observer = new MutationObserver(() => (hasRedrawn = true));
  const surface = (isProxyInput(element) && surfaceOf(element)) || element;
  observer.observe(surface, { subtree: true, childList: true, characterData: true });
  const isHandled = dispatchClipboardEvent(element, "paste", data);
  for (let frames = 0; !isHandled && frames < 2; frames++) await nextFrame();
  observer.disconnect();
  return isHandled || hasRedrawn;
};
