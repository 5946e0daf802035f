// The page can change between our last look and the input. The guard looks once more as the input
// arrives, and stops it if it would reach anything else.

import { calls } from "../../dom-reader/collector/calls.js";
import { boundsOf, toViewport } from "../../dom-reader/collector/geometry.js";
import { elementOf } from "../../dom-reader/collector/keys.js";
import { knownRow, partsOfRow } from "../../dom-reader/collector/rows.js";
import {
  STOP,
  dataOf,
  documentOf,
  flatContains,
  flatParentElement,
  focusedElement,
  isAttached,
  matches,
  roleOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { isTicking } from "../../dom-reader/collector/watch.js";
import { editContextOf, takesKeys } from "../../dom-reader/collector/editors.js";
import { hasNativePicker } from "./popups.js";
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
export const KEY_EVENTS = ["keydown", "keypress", "keyup"];
const MOVING_PROPERTIES = /^(margin|inset|left|top|right|bottom|translate|transform)/;
/** A guard that is never released removes its listeners after this long without input, in milliseconds. */
const MAX_GUARD_MS = 3000;
const MAX_GUARDED_LENGTH = 1000;

/** Elements whose inside takes input that the document around them never hears of. */
const OPAQUE_TO_INPUT = "iframe,frame,embed,object,video,audio";

/** @type {{ verdict: Protocol.Delivery | null, keys: number, unheard: () => Protocol.Delivery, release: () => void }} */
let guard = { verdict: null, keys: 0, unheard: () => "unobservable", release() {} };

/**
 * How to judge input for an element if the guard hears none. The early listeners count all input that reaches a
 * window, since they run before any listener of the page.
 * @param {Element} element
 * @param {boolean} isOpaque
 * @returns {() => Protocol.Delivery}
 */
function judgeUnheard(element, isOpaque) {
  const counter = /** @type {any} */ (documentOf(element).defaultView)?.[Symbol.for("inputCounter")];
  const before = counter?.count;
  return () => (counter?.count !== before ? "swallowed" : isOpaque || !counter ? "unobservable" : "lost");
}

/**
 * Runs `allows` on each of these events before the page sees it, and stops those that it refuses.
 * @param {EventTarget[]} targets
 * @param {string[]} types
 * @param {(event: Event) => boolean} allows
 * @param {() => Protocol.Delivery} unheard
 */
function intercept(targets, types, allows, unheard = () => "unobservable") {
  guard.release();
  let timer = 0;
  const restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => guard.release(), MAX_GUARD_MS);
  };
  const listen = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    restartTimer();
    if (!allows(event)) event.stopImmediatePropagation();
  };
  const pairs = targets.flatMap((target) => types.map((type) => /** @type {const} */ ([target, type])));
  for (const [target, type] of pairs) target.addEventListener(type, listen, true);
  restartTimer();
  guard = {
    verdict: null,
    keys: 0,
    unheard,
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
 * The start of a row's text, without the numbers that tick.
 * @param {Element} row
 */
function lastingTextOf(row) {
  const now = performance.now();
  let text = "";
  for (const part of partsOfRow(row)) {
    walk(part, (node, tag) => {
      const parent = tag ? null : flatParentElement(node);
      const ticks = parent && (isTicking(parent, now) || roleOf(parent) === "timer");
      text += dataOf(node).replace(ticks ? /\p{Nd}+/gu : /\d+(:\d\d)+/g, "");
      return text.length > MAX_GUARDED_LENGTH ? STOP : undefined;
    });
  }
  return text;
}

/** Guards a click, if the element has held still since its hit point was found. */
calls.guardPointer = (key, area, exact) => {
  const element = elementOf(key);
  const now = toViewport(boundsOf(element), element);
  const drift =
    area &&
    Math.hypot(now.x + now.width / 2 - area.x - area.width / 2, now.y + now.height / 2 - area.y - area.height / 2);
  if (area && ((drift ?? 0) > 1.5 || isInTransition(element))) return false;
  const rowText = () => lastingTextOf(knownRow(element) ?? element);
  const textBefore = rowText();
  // A field's own decoration may take the click for it.
  const hitTarget = lastHitTest.decoration ?? element;
  intercept(
    [...new Set([window, eventRoots(element)[0]])],
    POINTER_EVENTS,
    (event) => {
      if (guard.verdict) return recordVerdict(event, guard.verdict === "delivered");
      const { clientX: x, clientY: y, view } = /** @type {MouseEvent} */ (event);
      const hit = view?.document === documentOf(element) ? elementAt(view.document, { x, y }) : null;
      return recordVerdict(
        event,
        isAttached(element) &&
          (hit === hitTarget || flatContains(element, exact ? hit : null) || hitQuality(element, hit) > 0) &&
          rowText() === textBefore,
      );
    },
    judgeUnheard(
      element,
      matches(element, `${OPAQUE_TO_INPUT},:has(${OPAQUE_TO_INPUT})`) || hasNativePicker(focusedElement()),
    ),
  );
  return true;
};

/** Guards typing, if the element has the focus. Once the focus has left it, all further keys are stopped. */
calls.guardKeys = (key) => {
  const element = elementOf(key);
  const isFocused = () => flatContains(element, focusedElement());
  if (!isFocused()) return false;
  // A native picker would get the keys. It closes when its field loses the focus.
  if (hasNativePicker(element)) for (const method of /** @type {const} */ (["blur", "focus"])) element[method]();
  let isKeyDown = false;
  /** @type {KeyboardEvent | null} */
  let lastKey = null;
  const allows = (/** @type {Event} */ event) => {
    if (event.type === "keydown") lastKey = /** @type {KeyboardEvent} */ (event);
    if (event.type === "keyup") {
      if (lastKey?.defaultPrevented && /^.$/u.test(lastKey.key) && !lastKey.ctrlKey && !lastKey.metaKey && isKeyDown)
        takesKeys.add(element);
      isKeyDown = false;
      return guard.verdict !== "stopped";
    }
    // A page may pass the focus on at `keydown`, so that the key's text lands in the next field, as it would for a person.
    const isAllowed = guard.verdict !== "stopped" && (isFocused() || (isKeyDown && event.type === "beforeinput"));
    if (event.type === "keydown") isKeyDown = isAllowed;
    if (event.type === "keydown" && isAllowed) guard.keys++;
    return recordVerdict(event, isAllowed);
  };
  // Text that is inserted into an `EditContext` raises no event in the document.
  const unheard = judgeUnheard(element, editContextOf(element) !== null);
  intercept([...new Set([window, eventRoots(element)[0]])], ["keydown", "keyup", "beforeinput"], allows, unheard);
  return true;
};

/** Only notes whether the next input reaches the document of an element, or else that of the focus. */
calls.watchInput = (key) => {
  const element = (key === null ? focusedElement() : elementOf(key)) ?? document.documentElement;
  const unheard = judgeUnheard(element, matches(element, OPAQUE_TO_INPUT) || hasNativePicker(focusedElement()));
  intercept(
    [],
    [],
    () => true,
    () => {
      const delivery = unheard();
      return delivery === "swallowed" ? "delivered" : delivery;
    },
  );
};

/**
 * Hides events of these types from the page, until the next guard.
 * @param {Element} element
 * @param {string[]} types
 */
export function suppressEvents(element, types) {
  intercept(eventRoots(element), types, () => false);
}

/**
 * Until the guard is released, the only thing that input can paste is `copy`. `clipboard.js` sees to that.
 * @param {Record<string, string> | null} copy A text for each media type.
 */
function setOwnCopy(copy) {
  Object.assign(globalThis, { [Symbol.for("ownCopy")]: copy });
}

calls.ownClipboard = setOwnCopy;

calls.releaseGuard = () => {
  setOwnCopy(null);
  guard.release();
  return { delivery: guard.verdict ?? guard.unheard(), keys: guard.keys };
};
