// Panels that have no scroll bar and move by the wheel alone, as editors, terminals and some grids do. The only
// way to learn what a turn of the wheel did is to compare where their lines of text stand before and after.

import { hasArea, intersection } from "../../dom-reader/collector/boxes.js";
import { calls } from "../../dom-reader/collector/calls.js";
import { isRootOrBody, viewportBox } from "../../dom-reader/collector/geometry.js";
import { elementOf, keyOf } from "../../dom-reader/collector/keys.js";
import {
  SKIP,
  STOP,
  boxOf,
  dataOf,
  documentOf,
  flatParentElement,
  isFrameTag,
  styleOf,
  tagOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { nextFrame } from "./activity.js";
import { elementAt, hitBoxesOf } from "./hit-test.js";

/** An element that is lower than this, in pixels, only clips a line of text. */
const MIN_PANEL_HEIGHT = 48;
/** How many nodes are searched for a panel, and how many lines of a panel are measured. */
const MAX_PANEL_NODES = 20_000;
/** A watch whose caller has gone is released after this long, in milliseconds. */
const MAX_WHEEL_WATCH_MS = 5000;

/** @type {WeakSet<Element>} Panels that have answered the wheel, and so are at their end when they stay still. */
const knownPanels = new WeakSet();
/** @type {WeakMap<Element, number>} For each panel, the last delta that left some of its lines in view. */
const smallWheelSteps = new WeakMap();
/** @type {{ lines: Map<string, number>, isTaken: boolean, delta: number, done: AbortController }} */
let wheelWatch = { lines: new Map(), isTaken: false, delta: 0, done: new AbortController() };

/** @param {Element} element */
function mayBePanel(element) {
  const clips = /hidden|clip/.test(styleOf(element).overflow) || tagOf(element) === "canvas";
  return clips && !isRootOrBody(element) && !isFrameTag(tagOf(element)) && boxOf(element).height >= MIN_PANEL_HEIGHT;
}

/** @param {Element} element */
function areaOf(element) {
  const { width, height } = boxOf(element);
  return width * height;
}

/**
 * The largest of the outermost panels in an element, which may be that element itself.
 * @param {Element} root
 */
function largestPanelIn(root) {
  /** @type {Element[]} */
  const panels = [];
  let budget = MAX_PANEL_NODES;
  walk(root, (node, tag) => {
    if (budget-- === 0) return STOP;
    if (!tag || !mayBePanel(/** @type {Element} */ (node))) return;
    panels.push(/** @type {Element} */ (node));
    return SKIP;
  });
  return panels.sort((a, b) => areaOf(b) - areaOf(a)).at(0);
}

/**
 * The nearest panel at or around an element, short of `scroller`.
 * @param {Element | null} element
 * @param {Element | null} scroller
 */
function panelAround(element, scroller) {
  let ancestor = element;
  while (ancestor && ancestor !== scroller && !mayBePanel(ancestor)) ancestor = flatParentElement(ancestor);
  return ancestor === scroller ? null : ancestor;
}

/**
 * What may move by the wheel in or around an element, short of the scroller around it. Where nothing has a scroll
 * bar there is always an answer: at worst the element, or the page.
 */
calls.findWheelPanel = (key, scroller) => {
  if (key === null) {
    const middle = elementAt(document, { x: innerWidth / 2, y: innerHeight / 2 });
    return keyOf(panelAround(middle, null) ?? largestPanelIn(document.documentElement) ?? document.documentElement);
  }
  const target = elementOf(key);
  const inner = largestPanelIn(target);
  const outer = scroller === null ? null : elementOf(scroller);
  const panel = inner && areaOf(inner) >= areaOf(target) / 2 ? inner : panelAround(target, outer);
  return panel || !outer ? keyOf(panel ?? inner ?? target) : null;
};

/** @param {Element} panel */
function viewOf(panel) {
  return isRootOrBody(panel) ? viewportBox() : (hitBoxesOf(panel)[0] ?? boxOf(panel));
}

/**
 * Where each line of text that a panel shows stands. Lines that show more than once are left out.
 * @param {Element} panel
 * @param {boolean} horizontal
 */
function linesOf(panel, horizontal) {
  const view = viewOf(panel);
  const range = documentOf(panel).createRange();
  /** @type {Map<string, number>} */
  const lines = new Map();
  let budget = MAX_PANEL_NODES;
  walk(panel, (node, tag) => {
    if (isFrameTag(tag)) return SKIP;
    for (const { 0: text, index } of dataOf(node).matchAll(/\S[^\n]*/g)) {
      if (budget-- <= 0) return STOP;
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const box = range.getBoundingClientRect();
      if (!hasArea(intersection(box, view))) continue;
      lines.set(text, lines.has(text) ? NaN : horizontal ? box.x - view.x : box.y - view.y);
    }
  });
  return new Map([...lines].filter(([, place]) => !Number.isNaN(place)));
}

/** Notes what a panel shows, and keeps the wheel from scrolling what lies around it. */
calls.watchWheel = async (key, horizontal) => {
  const panel = elementOf(key);
  wheelWatch.done.abort();
  wheelWatch = { lines: linesOf(panel, horizontal), isTaken: false, delta: 0, done: new AbortController() };
  const watch = wheelWatch;
  const view = /** @type {Window} */ (documentOf(panel).defaultView);
  const { signal } = watch.done;
  // The page has taken a turn if it has cancelled it, or stopped it on its way to the window.
  const note = (/** @type {WheelEvent} */ event) =>
    Object.assign(watch, { isTaken: true, delta: Math.abs(event.deltaX + event.deltaY) });
  view.addEventListener("wheel", note, { capture: true, passive: true, signal });
  const keepStill = (/** @type {Event} */ event) => {
    watch.isTaken = event.defaultPrevented;
    event.preventDefault();
  };
  view.addEventListener("wheel", keepStill, { passive: false, signal });
  setTimeout(() => watch.done.abort(), MAX_WHEEL_WATCH_MS);
  // The compositor learns of a blocking listener with the next frame.
  await nextFrame();
  await nextFrame();
  return { extent: viewOf(panel)[horizontal ? "width" : "height"], delta: smallWheelSteps.get(panel) };
};

/** What the wheel has done to a panel since `watchWheel`. `WheelEffect` in Rust explains the answers. */
calls.wheelEffect = (key, horizontal) => {
  const panel = elementOf(key);
  const { lines: before, isTaken, delta, done } = wheelWatch;
  done.abort();
  const after = linesOf(panel, horizontal);
  const shifts = [...before].flatMap(([text, place]) =>
    after.has(text) ? Math.abs(Number(after.get(text)) - place) : [],
  );
  const moved = shifts.filter((shift) => shift >= 1).sort((a, b) => a - b);
  // A heading may stay while the rows go, and a clock may tick while they stay.
  const isReplaced = shifts.length < Math.min(before.size, after.size) / 2;
  if (moved.length || isReplaced) knownPanels.add(panel);
  if (moved.length) smallWheelSteps.set(panel, delta);
  if (moved.length) return { shifted: moved[moved.length >> 1] };
  if (isReplaced) return "replaced";
  if (!isTaken && !knownPanels.has(panel)) return "ignored";
  return before.size ? "still" : "unreadable";
};

/** Whether at least half of an element's height, or of the panel's, shows in a panel. */
calls.showsInPanel = (panel, key) => {
  const [view, box] = [viewOf(elementOf(panel)), boxOf(elementOf(key))];
  const shown = intersection(box, view);
  return hasArea(shown) && shown.height >= Math.min(box.height, view.height) / 2;
};
