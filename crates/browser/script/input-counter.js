// Runs in our own world, in every frame, before any script of the page. No listener of the page can hide input
// from it, so input that it has not counted never arrived.

export function installInputCounter() {
  const counter = { count: 0 };
  const count = (/** @type {Event} */ event) => void (event.isTrusted && counter.count++);
  const listen = () => {
    for (const type of ["pointerdown", "mousedown", "keydown", "beforeinput"]) addEventListener(type, count, true);
  };
  listen();
  // `document.open()` removes every listener, and leaves observers.
  new MutationObserver(listen).observe(document, { childList: true });
  Object.assign(globalThis, { [Symbol.for("inputCounter")]: counter });
}
