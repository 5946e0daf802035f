// The page can change between our last look and the input. The guard looks once more as the input
// arrives, and stops it if it would reach anything else.

import { calls } from "../../dom-reader/collector/calls.js";
import { extentOf, toViewport } from "../../dom-reader/collector/geometry.js";
import { elementOf } from "../../dom-reader/collector/keys.js";
import { knownRow } from "../../dom-reader/collector/rows.js";
import { documentOf, focusedElement, holds, isLive, textOf } from "../../dom-reader/collector/tree.js";
import { elementAt, eventRoots, lastAim, reach } from "./aim.js";

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const KEY_EVENTS = ["keydown", "keypress", "keyup"];
const MOVING_PROPERTIES = /^(margin|inset|left|top|right|bottom|translate|transform)/;
/** A guard whose caller has gone lets go after this long, in milliseconds. */
const LONGEST_WATCH = 3000;

let guard = { verdict: "unseen", release() {} };

/**
 * Runs `judge` on each of these events before the page sees it, and stops those that it refuses.
 * @param {EventTarget[]} targets
 * @param {string[]} types
 * @param {(event: Event) => boolean} judge
 */
function stand(targets, types, judge) {
  guard.release();
  const listen = (/** @type {Event} */ event) => {
    if (event.isTrusted && !judge(event)) event.stopImmediatePropagation();
  };
  const pairs = targets.flatMap((target) => types.map((type) => /** @type {const} */ ([target, type])));
  for (const [target, type] of pairs) target.addEventListener(type, listen, true);
  const timer = setTimeout(() => guard.release(), LONGEST_WATCH);
  guard = {
    verdict: "unseen",
    release() {
      clearTimeout(timer);
      for (const [target, type] of pairs) target.removeEventListener(type, listen, true);
    },
  };
}

/**
 * @param {Event} event
 * @param {boolean} allowed
 */
function decide(event, allowed) {
  if (!allowed) event.preventDefault();
  guard.verdict = allowed ? "delivered" : "stopped";
  return allowed;
}

/**
 * Whether a transition is carrying an element along. One that has just begun has not moved it yet,
 * but may do so between the press and the release.
 * @param {Element} element
 */
function isSliding(element) {
  return documentOf(element)
    .getAnimations()
    .some((animation) => {
      const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
      const property = /** @type {CSSTransition} */ (animation).transitionProperty ?? "";
      return MOVING_PROPERTIES.test(property) && target && !pseudoElement && holds(target, element);
    });
}

/**
 * Guards a click, if the element has held still since it was aimed at.
 * @param {{ key: number, area: import("./aim.js").Area | null, exact: boolean }} input
 */
calls.guardPointer = ({ key, area, exact }) => {
  const element = elementOf(key);
  const now = toViewport(extentOf(element), element);
  const drift =
    area &&
    Math.hypot(now.x + now.width / 2 - area.x - area.width / 2, now.y + now.height / 2 - area.y - area.height / 2);
  if (area && ((drift ?? 0) > 1.5 || isSliding(element))) return false;
  const words = () =>
    textOf(knownRow(element) ?? element)
      .slice(0, 1000)
      .replace(/\d+/g, "");
  const said = words();
  // A field's own decoration may take the click for it.
  const aimedAt = lastAim.decoration ?? element;
  stand([...new Set([window, eventRoots(element)[0]])], POINTER_EVENTS, (event) => {
    if (guard.verdict !== "unseen") return decide(event, guard.verdict === "delivered");
    const { clientX: x, clientY: y, view } = /** @type {MouseEvent} */ (event);
    const hit = view?.document === documentOf(element) ? elementAt(view.document, { x, y }) : null;
    return decide(
      event,
      isLive(element) &&
        (hit === aimedAt || holds(element, exact ? hit : null) || reach(element, hit) > 0) &&
        words() === said,
    );
  });
  return true;
};

/**
 * Guards typing, if the element has the focus.
 * @param {number} key
 */
calls.guardKeys = (key) => {
  const element = elementOf(key);
  const isFocused = () => holds(element, focusedElement());
  if (!isFocused()) return false;
  stand([...new Set([window, eventRoots(element)[0]])], ["keydown", "beforeinput"], (event) => {
    // A field that is drawn again after the first input hands its focus to its successor.
    return decide(
      event,
      guard.verdict !== "stopped" && (isFocused() || (guard.verdict === "delivered" && !isLive(element))),
    );
  });
  return true;
};

/**
 * Keeps from the page the keys that step a field's value, and unless `heard`, what they change.
 * @param {Element} element
 * @param {boolean} heard
 */
export function muffle(element, heard) {
  stand(eventRoots(element), heard ? KEY_EVENTS : [...KEY_EVENTS, "beforeinput", "input", "change"], () => false);
}

calls.unguard = () => {
  guard.release();
  return guard.verdict;
};
