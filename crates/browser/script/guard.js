// The page can change between our last look and the input. The guard looks once more as the input
// arrives, and stops it if it would reach anything else.

import { calls } from "../../dom-reader/collector/calls.js";
import { boundsOf, toViewport } from "../../dom-reader/collector/geometry.js";
import { elementOf } from "../../dom-reader/collector/keys.js";
import { knownRow } from "../../dom-reader/collector/rows.js";
import { documentOf, flatContains, focusedElement, isAttached, textOf } from "../../dom-reader/collector/tree.js";
import { elementAt, eventRoots, hitQuality, lastHitTest } from "./hit-test.js";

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
/** A guard that is never released removes its listeners after this long, in milliseconds. */
const MAX_GUARD_MS = 3000;

/** @typedef {"delivered" | "stopped" | "unseen"} Delivery */

/** @type {{ verdict: Delivery, release: () => void }} */
let guard = { verdict: "unseen", release() {} };

/**
 * Runs `allows` on each of these events before the page sees it, and stops those that it refuses.
 * @param {EventTarget[]} targets
 * @param {string[]} types
 * @param {(event: Event) => boolean} allows
 */
function intercept(targets, types, allows) {
  guard.release();
  const listen = (/** @type {Event} */ event) => {
    if (event.isTrusted && !allows(event)) event.stopImmediatePropagation();
  };
  const pairs = targets.flatMap((target) => types.map((type) => /** @type {const} */ ([target, type])));
  for (const [target, type] of pairs) target.addEventListener(type, listen, true);
  const timer = setTimeout(() => guard.release(), MAX_GUARD_MS);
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
function recordVerdict(event, allowed) {
  if (!allowed) event.preventDefault();
  guard.verdict = allowed ? "delivered" : "stopped";
  return allowed;
}

/**
 * Whether a transition is carrying an element along. One that has just begun has not moved it yet,
 * but may do so between the press and the release.
 * @param {Element} element
 */
function isInTransition(element) {
  return documentOf(element)
    .getAnimations()
    .some((animation) => {
      const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
      const property = /** @type {CSSTransition} */ (animation).transitionProperty ?? "";
      return MOVING_PROPERTIES.test(property) && target && !pseudoElement && flatContains(target, element);
    });
}

/**
 * Guards a click, if the element has held still since its hit point was found.
 * @param {{ key: number, area: import("./hit-test.js").Area | null, exact: boolean }} input
 */
calls.guardPointer = ({ key, area, exact }) => {
  const element = elementOf(key);
  const now = toViewport(boundsOf(element), element);
  const drift =
    area &&
    Math.hypot(now.x + now.width / 2 - area.x - area.width / 2, now.y + now.height / 2 - area.y - area.height / 2);
  if (area && ((drift ?? 0) > 1.5 || isInTransition(element))) return false;
  const rowText = () =>
    textOf(knownRow(element) ?? element)
      .slice(0, 1000)
      .replace(/\d+/g, "");
  const textBefore = rowText();
  // A field's own decoration may take the click for it.
  const hitTarget = lastHitTest.decoration ?? element;
  intercept([...new Set([window, eventRoots(element)[0]])], POINTER_EVENTS, (event) => {
    if (guard.verdict !== "unseen") return recordVerdict(event, guard.verdict === "delivered");
    const { clientX: x, clientY: y, view } = /** @type {MouseEvent} */ (event);
    const hit = view?.document === documentOf(element) ? elementAt(view.document, { x, y }) : null;
    return recordVerdict(
      event,
      isAttached(element) &&
        (hit === hitTarget || flatContains(element, exact ? hit : null) || hitQuality(element, hit) > 0) &&
        rowText() === textBefore,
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
  const isFocused = () => flatContains(element, focusedElement());
  if (!isFocused()) return false;
  intercept([...new Set([window, eventRoots(element)[0]])], ["keydown", "beforeinput"], (event) => {
    // A field that is drawn again after the first input hands its focus to its successor.
    return recordVerdict(
      event,
      guard.verdict !== "stopped" && (isFocused() || (guard.verdict === "delivered" && !isAttached(element))),
    );
  });
  return true;
};

/**
 * Hides from the page the key events that step a field's value and, unless `heard`, the input events too.
 * @param {Element} element
 * @param {boolean} heard
 */
export function suppressEvents(element, heard) {
  intercept(eventRoots(element), heard ? KEY_EVENTS : [...KEY_EVENTS, "beforeinput", "input", "change"], () => false);
}

calls.unguard = () => {
  guard.release();
  return guard.verdict;
};
