// Runs in the isolated world of every frame before the page's scripts, and notes the fields that have been edited since
// their form was last sent.

export function noteUnsentInput() {
  const MAX_FIELDS = 1000;
  /** @type {Map<HTMLInputElement, string | null>} Each with what it held before its first edit, if that is known. */
  const edited = new Map();
  const fieldOf = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  const contentOf = (/** @type {HTMLInputElement} */ field) => `${field.value ?? field.textContent}`.trim();

  /** @param {Event} event */
  function onEdit(event) {
    const field = fieldOf(event);
    if (edited.size >= MAX_FIELDS) for (const old of edited.keys()) if (!old.isConnected) edited.delete(old);
    if (!event.isTrusted || edited.has(field) || edited.size >= MAX_FIELDS || field.type === "search") return;
    // A choice outside a form takes effect at once, as a filter does.
    if (event.type === "beforeinput") edited.set(field, contentOf(field));
    else if (field.form || field.type === "file") edited.set(field, null);
  }

  /** @param {Event} event */
  function onSubmit(event) {
    for (const field of edited.keys()) if (field.form === event.target) edited.delete(field);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const field = fieldOf(event);
    if (event.key === "Enter" && field.localName === "input" && !field.form) edited.delete(field);
  }

  function listen() {
    addEventListener("beforeinput", onEdit, true);
    addEventListener("input", onEdit, true);
    addEventListener("submit", onSubmit, true);
    addEventListener("keyup", onKey, true);
  }

  listen();
  // `document.open()` removes the window's listeners, and leaves observers.
  new MutationObserver(listen).observe(document, { childList: true });
  const hasUnsentInput = () =>
    [...edited].some(([field, before]) => field.isConnected && contentOf(field) && contentOf(field) !== before);
  Object.assign(globalThis, { [Symbol.for("hasUnsentInput")]: hasUnsentInput });
}
