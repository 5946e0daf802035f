// Runs in our own world before any script of the page, so that its listeners are the first to hear
// each event. They do nothing until a pick gives them a keeper.

/** @typedef {{ keeper: ((event: Event) => void) | null, listen: () => void }} Gate */

export function installGate() {
  if (window !== top) return;
  const types = (
    "pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave " +
    "pointercancel mousedown mouseup mousemove mouseover mouseout mouseenter mouseleave click auxclick " +
    "dblclick contextmenu keydown keypress keyup"
  ).split(" ");
  const hear = (/** @type {Event} */ event) => event.isTrusted && gate.keeper?.(event);
  /** @type {Gate} */
  const gate = {
    keeper: null,
    listen() {
      for (const type of types) addEventListener(type, hear, true);
    },
  };
  gate.listen();
  // An element's id could stand in for a name.
  Object.assign(globalThis, { [Symbol.for("gate")]: gate });
}
