// Runs in the isolated world before any script of the page, so that its listeners are the first to get
// each event. They stop none until the picker sets `handler`.

/** @typedef {{ handler: ((event: Event) => void) | null, listen: () => void, passwords: Set<Node> }} EarlyListeners */

export function installEarlyListeners() {
  if (window !== top) return;
  const types = (
    "pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave " +
    "pointercancel mousedown mouseup mousemove mouseover mouseout mouseenter mouseleave click auxclick " +
    "dblclick contextmenu keydown keypress keyup"
  ).split(" ");
  const forward = (/** @type {Event} */ event) => event.isTrusted && listeners.handler?.(event);
  /** @type {EarlyListeners} */
  const listeners = {
    handler: null,
    passwords: new Set(),
    listen() {
      for (const type of types) addEventListener(type, forward, true);
      addEventListener("input", notePassword, true);
    },
  };
  // A person may type a password and reveal it before our other scripts are in the page.
  const notePassword = (/** @type {Event} */ event) => {
    const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
    if (field.type === "password" && listeners.passwords.size < 100) listeners.passwords.add(field);
  };
  listeners.listen();
  // `document.open()` removes every listener, and leaves observers.
  new MutationObserver(() => listeners.listen()).observe(document, { childList: true });
  // The key is a symbol, because an element's id could clobber a named global.
  Object.assign(globalThis, { [Symbol.for("earlyListeners")]: listeners });
}
