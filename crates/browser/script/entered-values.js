// Runs in our own world, in every frame of a session that keeps a trace or a HAR. It reports what is entered in
// fields, so that the records can leave out what a person typed and what a sensitive field holds.

/**
 * @param {string} binding The name of the function that takes each report.
 * @param {string[]} declared The selectors of the fields that the host has declared sensitive.
 */
export function reportEnteredValues(binding, declared) {
  const MAX_FIELDS = 500;
  const MAX_LENGTH = 10_000;
  const WITHOUT_TEXT = ["hidden", "checkbox", "radio", "submit", "button", "reset", "image", "file", "range"];
  const documentId = Math.random().toString(36).slice(2);
  /** @type {WeakMap<Element, { id: string, typed: string, sent: string, wasPassword: boolean }>} */
  const known = new WeakMap();
  let count = 0;

  const isDeclared = (/** @type {Element} */ field) =>
    declared.some((selector) => {
      try {
        return field.matches(selector);
      } catch {
        return false;
      }
    });

  /**
   * @param {Element} element
   * @param {InputEvent | null} typing
   */
  const report = (element, typing) => {
    const field = /** @type {HTMLInputElement} */ (element);
    if (field.localName === "select" || WITHOUT_TEXT.includes(field.type)) return;
    const state = known.get(field) ?? { id: `${documentId}-${count++}`, typed: "", sent: "", wasPassword: false };
    known.set(field, state);
    state.wasPassword ||= field.type === "password";
    const hasValue = ["input", "textarea"].includes(field.localName);
    // An editor, or a field behind a closed root, has no value to read. Its input is put together again.
    if (typing && !hasValue) {
      const added = typing.data ?? typing.dataTransfer?.getData("text/plain") ?? "\n";
      state.typed = typing.inputType?.startsWith("delete") ? state.typed.slice(0, -1) : state.typed + added;
    }
    const value = (hasValue ? field.value : state.typed).slice(0, MAX_LENGTH);
    if (!value || (!typing && value === state.sent)) return;
    state.sent = value;
    const hint = (/** @type {string} */ name) => (field.getAttribute(name) ?? "").slice(0, 200);
    const entry = {
      field: state.id,
      value,
      isTyped: typing !== null,
      kind: state.wasPassword || isDeclared(field) ? "password" : (field.type ?? "text"),
      label: hint("aria-label") || (field.labels?.[0]?.textContent ?? "").slice(0, 200),
      ...Object.fromEntries(["autocomplete", "name", "id", "placeholder"].map((name) => [name, hint(name)])),
    };
    Reflect.get(globalThis, binding)?.(JSON.stringify(entry));
  };

  const onInput = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    if (event.isTrusted && target instanceof Element) report(target, /** @type {InputEvent} */ (event));
  };
  // The page or a script of the host may have filled in a field, which then goes out with the form.
  const beforeSending = (/** @type {Event} */ event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter") return;
    const roots = event.composedPath().filter((node) => node instanceof Document || node instanceof ShadowRoot);
    const fields = roots.flatMap((root) => [...root.querySelectorAll("input,textarea")]);
    for (const field of fields.slice(0, MAX_FIELDS)) report(field, null);
  };
  addEventListener("input", onInput, true);
  for (const type of ["click", "keydown", "submit", "formdata"]) addEventListener(type, beforeSending, true);
}
