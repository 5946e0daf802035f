// Lets a person point at elements. A shield over the viewport keeps the pointer out of every frame,
// and the early listeners keep the shield's events from the page.

import { calls } from "../../dom-reader/collector/calls.js";
import { boundsOf, frameTransformOf, toViewport } from "../../dom-reader/collector/geometry.js";
import { keyOf } from "../../dom-reader/collector/keys.js";
import {
  allRoots,
  flatParentElement,
  focusedElement,
  frameDocument,
  isFrameTag,
  matches,
  rootOf,
  tagOf,
} from "../../dom-reader/collector/tree.js";
import { elementAt } from "./hit-test.js";
import { earlyListeners } from "./passwords.js";
import { pickTargetOf, picking, withClosedRoots } from "./picked.js";
import { stopNotingAppearances } from "./transient-text.js";

/** Events stay blocked this long after the last press, for the rest of a double click, in milliseconds. */
const DOUBLE_CLICK_MS = 350;
const TOP_LAYER = ":modal,[popover]:not([popover=manual]):popover-open";
const TOUCH_EVENTS = ["wheel", "touchstart", "touchmove", "touchend"];

/**
 * @param {Node} parent
 * @param {string} style Set through the CSSOM, which no content security policy forbids.
 */
function appendDiv(parent, style) {
  const pane = /** @type {HTMLElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "div"));
  pane.style.cssText = style;
  return parent.appendChild(pane);
}

class Picker {
  /** @param {{ ticket: unknown, prompt: string, max: number }} request */
  constructor({ ticket, prompt, max }) {
    this.ticket = JSON.stringify(ticket);
    this.maxPicks = max;
    /** @type {{ element: Element, mark: HTMLElement }[]} */
    this.picked = [];
    /** @type {(Element | null)[]} Each element that was picked, and null for each undo, for the host to follow. */
    this.steps = [];
    /** @type {{ x: number, y: number } | null} */
    this.pointer = null;
    this.isClosing = false;
    this.hasEnded = false;
    this.closeTimer = 0;
    this.wake = () => {};
    this.onEvent = (/** @type {Event} */ event) => void (event.isTrusted && this.handle(event));

    this.host = appendDiv(new DocumentFragment(), "all:initial!important;display:contents!important");
    // With no colour at all, Chromium would pass clicks on to frames in other processes.
    this.shield = appendDiv(
      this.host.attachShadow({ mode: "closed" }),
      "all:initial;position:fixed;inset:0;background:rgb(128 128 128/1%);cursor:crosshair;touch-action:none",
    );
    Object.assign(this.shield, { popover: "manual", tabIndex: -1 });
    this.overlay = appendDiv(this.shield, "pointer-events:none;font:600 13px/20px system-ui,sans-serif;color:#fff");
    this.highlight = appendDiv(this.overlay, "position:fixed;background:#4f46e52a;outline:2px solid #4f46e5");
    this.hint = appendDiv(
      this.overlay,
      "position:fixed;z-index:1;inset-inline:0;margin:auto;width:fit-content;max-width:80%;padding:10px 18px;" +
        "border-radius:12px;background:#1e1b4b;box-shadow:0 4px 24px #0005;text-align:center",
    );
    appendDiv(this.hint, "font-size:15px").textContent = prompt;
    appendDiv(this.hint, "font-weight:400;color:#c7d2fe").textContent =
      "Click to pick · Shift-click to add more · Backspace to undo · Esc to finish";
    for (const type of TOUCH_EVENTS) addEventListener(type, this.onEvent, { capture: true, passive: false });
    this.interval = setInterval(() => this.keepOnTop(), 100);
    this.keepOnTop();
  }

  /** Keeps the shield in the top layer and the focus out of frames, whatever the page opens or rewrites. */
  keepOnTop() {
    // `document.open()` removes listeners.
    earlyListeners().listen();
    earlyListeners().handler = this.onEvent;
    const root = this.host.isConnected ? rootOf(this.host) : null;
    if (root?.elementFromPoint(innerWidth / 2, innerHeight / 2) !== this.host) {
      // Outside a modal dialog it would be inert, and outside a popover a click on it would close that.
      const topLayer = allRoots()
        .filter((candidate) => (candidate.ownerDocument ?? candidate) === document)
        .flatMap((candidate) => [...candidate.querySelectorAll(TOP_LAYER)]);
      const modal = topLayer.findLast(
        (candidate) => matches(candidate, ":modal") && candidate.matches(":focus-within"),
      );
      const holder = topLayer.findLast((candidate) => !modal || modal.contains(candidate)) ?? document.documentElement;
      (holder.shadowRoot ?? holder).append(this.host);
      this.shield.showPopover();
    }
    const focused = focusedElement();
    if (focused && (focused.ownerDocument !== document || isFrameTag(tagOf(focused)))) this.shield.focus();
    this.draw();
  }

  draw() {
    const hovered = this.isClosing ? null : this.underPointer();
    const panes = [{ element: hovered && pickTargetOf(hovered), mark: this.highlight }, ...this.picked];
    for (const { element, mark } of panes) {
      const box = element?.isConnected ? toViewport(boundsOf(element), element) : null;
      mark.style.display = box ? "" : "none";
      if (box)
        Object.assign(mark.style, {
          left: `${box.x}px`,
          top: `${box.y}px`,
          width: `${box.width}px`,
          height: `${box.height}px`,
        });
    }
    const isInTheWay = this.pointer !== null && this.pointer.y > innerHeight - 120;
    this.hint.style.insetBlock = isInTheWay ? "20px auto" : "auto 20px";
  }

  /** The innermost element under the pointer, through open shadow roots and frames of our origin. */
  underPointer() {
    let { pointer } = this;
    if (!pointer) return null;
    this.shield.style.pointerEvents = "none";
    let found = null;
    for (let page = /** @type {Document | null} */ (document); page;) {
      const [currentPage, point] = [page, pointer];
      /** @type {Element | null} */
      const element = withClosedRoots(false, () => elementAt(currentPage, point));
      found = element ?? found;
      if (!element || !isFrameTag(tagOf(element))) break;
      const transform = frameTransformOf(element);
      pointer = { x: (pointer.x - transform.x) / transform.scaleX, y: (pointer.y - transform.y) / transform.scaleY };
      page = frameDocument(element);
    }
    this.shield.style.pointerEvents = "";
    return found;
  }

  /** @param {Event} event */
  handle(event) {
    event.stopImmediatePropagation();
    if (event instanceof KeyboardEvent) {
      event.preventDefault();
      if (event.key === "Escape") this.close();
      if (event.key === "Backspace" && event.type === "keydown" && !this.isClosing) this.undo();
      return;
    }
    // Cancelling `pointerdown` would drop the `mousedown` whose cancelling keeps the focus where it is.
    if (event.type !== "pointerdown" && event.cancelable) event.preventDefault();
    if (!(event instanceof MouseEvent) || !/^(wheel|pointer(move|down|up))$/.test(event.type)) return;
    this.pointer = { x: event.clientX, y: event.clientY };
    // A page that is all SVG draws no shield.
    const { offsetWidth, offsetHeight } = this.shield;
    const isOnScrollbar = offsetWidth > 0 && (event.clientX >= offsetWidth || event.clientY >= offsetHeight);
    if (event instanceof WheelEvent) this.scroll(event.deltaX, event.deltaY);
    else if (event.type === "pointerdown" && event.button === 0 && !isOnScrollbar) this.pick(event.shiftKey);
    if (this.isClosing && event.type !== "pointermove") this.close(event.buttons !== 0);
    this.draw();
  }

  /** @param {boolean} adds */
  pick(adds) {
    const hovered = this.isClosing ? null : this.underPointer();
    if (!hovered) return;
    const element = pickTargetOf(hovered);
    if (!this.picked.some((entry) => entry.element === element)) {
      const mark = appendDiv(this.overlay, "position:fixed;outline:2px solid #059669");
      appendDiv(mark, "width:20px;background:#059669;text-align:center").textContent = String(this.picked.length + 1);
      this.picked.push({ element, mark });
      this.steps.push(element);
      this.wake();
    }
    this.isClosing = !adds || this.picked.length >= this.maxPicks;
  }

  undo() {
    const last = this.picked.pop();
    if (!last) return;
    last.mark.remove();
    this.steps.push(null);
    this.wake();
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  scroll(left, top) {
    const moves = (/** @type {Element} */ element) => {
      const before = element.scrollLeft + element.scrollTop;
      element.scrollBy({ left, top, behavior: "instant" });
      return element.scrollLeft + element.scrollTop !== before;
    };
    for (let element = this.underPointer(); element; element = flatParentElement(element)) {
      const isPage = element === element.ownerDocument.scrollingElement;
      if ((isPage || /auto|scroll/.test(getComputedStyle(element).overflow)) && moves(element)) return;
    }
  }

  close(isPressed = false) {
    this.isClosing = true;
    clearTimeout(this.closeTimer);
    this.closeTimer = setTimeout(() => this.end(), isPressed ? 10 * DOUBLE_CLICK_MS : DOUBLE_CLICK_MS);
  }

  end() {
    this.hasEnded = true;
    this.wake();
  }

  remove() {
    this.end();
    clearInterval(this.interval);
    for (const type of TOUCH_EVENTS) removeEventListener(type, this.onEvent, true);
    earlyListeners().handler = null;
    this.host.remove();
  }
}

/** @type {Picker | null} */
let picker = null;

/** @param {unknown} ticket */
function pickerOf(ticket) {
  return picker?.ticket === JSON.stringify(ticket) ? picker : null;
}

calls.beginPick = (ticket, prompt, max) => {
  stopNotingAppearances();
  picker?.remove();
  picker = new Picker({ ticket, prompt, max });
  picking.shield = picker.host;
  return calls.nextPaint();
};

/** Waits for the step after the first `known`. There is none once the person has finished. */
calls.nextPick = async (ticket, known) => {
  const current = pickerOf(ticket);
  while (current && current.steps.length <= known && !current.hasEnded) {
    await new Promise((resolve) => (current.wake = () => resolve(null)));
  }
  const next = current?.steps[known];
  if (next === undefined) return null;
  return next ? { add: keyOf(next) } : "undo";
};

/** Shows the hint and the highlights, or hides them for a screenshot. */
calls.showPickOverlay = (shown) => {
  if (picker) picker.overlay.style.visibility = shown ? "" : "hidden";
  return shown ? null : calls.nextPaint();
};

calls.endPick = (ticket) => {
  if (!pickerOf(ticket)) return;
  picker?.remove();
  picker = picking.shield = null;
  return calls.nextPaint();
};
