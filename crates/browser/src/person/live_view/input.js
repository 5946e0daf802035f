// Passes the person's mouse, keys and touches on to the page.

import { byId, toast } from "./elements.js";
import { send } from "./link.js";
import { canvas, pan, pointOf, scale, viewport, zoom } from "./screen.js";

/** A finger that moves less than this has tapped, in pixels. */
const TAP_SLOP = 8;
/** A page may write to the person's clipboard for this long after their key or click in it, in milliseconds. */
const ACTIVATION_MS = 5000;

const keyboard = /** @type {HTMLTextAreaElement} */ (byId("keys"));
/** @type {Map<string, object>} The input that releases each key and button that is down. */
const held = new Map();
/** @type {Map<number, PointerEvent>} The last event of each finger that is down. */
const fingers = new Map();
let isTap = false;
let lastPress = -Infinity;

const hasPage = () => ["person", "picker"].includes(document.body.dataset.holder ?? "");
const remind = () => toast("The agent has the page. Take over to use it.");

/** Sends the keys to the page from now on. On a touch screen that opens its keyboard. */
export function focusPage() {
  keyboard.focus({ preventScroll: true });
}

/**
 * @param {string} key
 * @param {number} keyCode
 */
export function press(key, keyCode) {
  for (const down of [true, false]) send({ input: { kind: "key", down, key, code: key, key_code: keyCode } });
}

/** @param {string} text What the page has copied. */
export function copyOut(text) {
  if (performance.now() - lastPress > ACTIVATION_MS) return;
  navigator.clipboard.writeText(text).catch(() => toast("Your browser did not allow the copy."));
}

/** @param {MouseEvent | KeyboardEvent} event */
function modifiersOf(event) {
  return { alt: event.altKey, control: event.ctrlKey, meta: event.metaKey, shift: event.shiftKey };
}

/**
 * @param {"move" | "down" | "up"} phase
 * @param {MouseEvent} event
 */
function mouseInput(phase, event) {
  const { button, buttons, detail } = event;
  const clicks = Math.min(detail, 3);
  return { kind: "mouse", phase, ...pointOf(event), button, buttons, clicks, modifiers: modifiersOf(event) };
}

/**
 * @param {boolean} down
 * @param {KeyboardEvent} event
 */
function keyInput(down, event) {
  const { key, code, keyCode } = event;
  return { kind: "key", down, key, code, key_code: keyCode & 255, modifiers: modifiersOf(event) };
}

function releaseAll() {
  for (const input of held.values()) send({ input });
  held.clear();
}

/** Passes on what a dead key or an input method has left in the text area. */
function flushText() {
  keyboard.classList.remove("composing");
  if (keyboard.value) send({ input: { kind: "text", text: keyboard.value } });
  keyboard.value = "";
}

/**
 * Moves a zoomed picture first, and scrolls the page by what is left.
 * @param {MouseEvent} event
 * @param {number} right In the view's pixels.
 * @param {number} down
 * @param {number} gain How far the page scrolls for each of them.
 */
function scroll(event, right, down, gain) {
  const { dx, dy } = pan(right, down);
  if ((dx || dy) && hasPage()) send({ input: { kind: "wheel", ...pointOf(event), dx: dx * gain, dy: dy * gain } });
}

canvas.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (!hasPage()) return remind();
  focusPage();
  held.set(`button ${event.button}`, { ...mouseInput("up", event), buttons: 0 });
  send({ input: mouseInput("down", event) });
});
addEventListener(
  "mouseup",
  (event) => held.delete(`button ${event.button}`) && send({ input: mouseInput("up", event) }),
);
addEventListener("mousemove", (event) => {
  if (hasPage() && (event.target === canvas || held.has("button 0"))) send({ input: mouseInput("move", event) });
});
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as the wheel with Control.
    if (event.ctrlKey) return zoom(Math.exp(-Math.max(-25, Math.min(event.deltaY, 25)) / 100), event);
    const unit = [1, 40, viewport.height][event.deltaMode];
    scroll(event, event.deltaX * unit, event.deltaY * unit, 1);
  },
  { passive: false },
);

// One finger scrolls or taps, and two zoom. Cancelling the touch keeps the browser from adding mouse events.
canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
canvas.addEventListener("pointerdown", (event) => {
  if (event.pointerType !== "touch") return;
  fingers.set(event.pointerId, event);
  isTap = fingers.size === 1;
});
canvas.addEventListener("pointermove", (event) => {
  const last = fingers.get(event.pointerId);
  if (!last) return;
  const distance = (/** @type {PointerEvent} */ from, /** @type {PointerEvent} */ to) =>
    Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY);
  if (isTap && distance(last, event) < TAP_SLOP) return;
  isTap = false;
  fingers.set(event.pointerId, event);
  const other = [...fingers.values()].find((finger) => finger !== event);
  if (other) zoom(distance(other, event) / Math.max(distance(other, last), 1), other);
  else scroll(event, last.clientX - event.clientX, last.clientY - event.clientY, 1 / scale());
});
canvas.addEventListener("pointerup", (event) => {
  if (!fingers.delete(event.pointerId) || !isTap) return;
  if (!hasPage()) return remind();
  // A finger has no Shift key, so each tap adds to a pick, and the button finishes it.
  const modifiers = { shift: document.body.dataset.holder === "picker" };
  for (const phase of /** @type {const} */ (["move", "down", "up"])) {
    const buttons = Number(phase === "down");
    send({ input: { ...mouseInput(phase, event), button: 0, buttons, clicks: 1, modifiers } });
  }
});
canvas.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));

keyboard.addEventListener("keydown", (event) => {
  const isPaste =
    ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "v") ||
    (event.shiftKey && event.key === "Insert");
  if (isPaste || event.isComposing || ["Dead", "Process", "Unidentified"].includes(event.key)) return;
  event.preventDefault();
  // A key that is still held from answering a dialog was not meant for the page.
  if (event.repeat && !held.has(event.code)) return;
  // Tab belongs to the page, so the keyboard needs another way out.
  if (event.shiftKey && event.key === "Escape")
    return /** @type {HTMLElement | null} */ (document.querySelector("aside button:not([hidden])"))?.focus();
  held.set(event.code, keyInput(false, event));
  send({ input: keyInput(true, event) });
});
keyboard.addEventListener("keyup", (event) => held.delete(event.code) && send({ input: keyInput(false, event) }));
// A phone's keyboard names no key for Backspace.
keyboard.addEventListener("beforeinput", (event) => {
  if (event.inputType === "deleteContentBackward" && !keyboard.value) press("Backspace", 8);
});
keyboard.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || flushText());
keyboard.addEventListener("compositionstart", () => keyboard.classList.add("composing"));
keyboard.addEventListener("compositionend", flushText);
keyboard.addEventListener("paste", (event) => {
  event.preventDefault();
  const text = event.clipboardData?.getData("text/plain");
  if (text) send({ input: { kind: "paste", text } });
});
for (const target of [canvas, keyboard])
  for (const type of ["pointerup", "keydown"]) target.addEventListener(type, () => (lastPress = performance.now()));
keyboard.addEventListener("blur", releaseAll);
document.addEventListener("visibilitychange", releaseAll);
