// Runs in our own world, in every frame of a session that keeps a trace or a HAR. It reports what is entered in
// fields, so that the records can leave out what a person typed and what a sensitive field holds.

/**
 * @param {string} binding The name of the function that takes each report.
 * @param {string[]} declared The selectors of the fields that the host has declared sensitive.
 */
export function reportEnteredValues(binding, declared) {
  /** How many fields of a form that is sent are looked at, and how much of a value is reported for masking. */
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

  /** @param {object} entry */
  const send = (entry) => Reflect.get(globalThis, binding)?.(JSON.stringify(entry));
  /**
   * Reports text that no field need hold as it came. It is masked only if a person has the page.
   * @param {string} text
   */
  const reportText = (text) =>
    text && send({ field: `${documentId}-${count++}`, value: text.slice(0, MAX_LENGTH), isTyped: true, kind: "text" });

  /**
   * @param {Element} element
   * @param {InputEvent | null} typing
   */
  const report = (element, typing) => {
    const field = /** @type {HTMLInputElement} */ (element);
    if (WITHOUT_TEXT.includes(field.type)) return;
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
    send(entry);
  };

  /** `choosers.js` marks the events that it sends for a person, in a way that no page can. */
  const isGenuine = (/** @type {Event} */ event) => event.isTrusted || Symbol.for("byPerson") in event;
  const onInput = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    if (!isGenuine(event) || !(target instanceof Element)) return;
    if (!(target instanceof HTMLSelectElement)) return report(target, /** @type {InputEvent} */ (event));
    for (const { value, label } of target.selectedOptions) new Set([value, label]).forEach(reportText);
  };
  // A page may spread a paste over several fields, with no input event.
  const onPaste = (/** @type {ClipboardEvent} */ event) =>
    isGenuine(event) && reportText(event.clipboardData?.getData("text/plain") ?? "");
  // The page or a script of the host may have filled in a field, which then goes out with the form.
  const beforeSending = (/** @type {Event} */ event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter") return;
    const roots = event.composedPath().filter((node) => node instanceof Document || node instanceof ShadowRoot);
    const fields = roots.flatMap((root) => [...root.querySelectorAll("input,textarea")]);
    for (const field of fields.slice(0, MAX_FIELDS)) report(field, null);
  };
  addEventListener("input", onInput, true);
  addEventListener("paste", onPaste, true);
  for (const type of ["click", "keydown", "submit", "formdata"]) addEventListener(type, beforeSending, true);
}
