// Runs in the isolated world of every frame before the page's scripts. It reports what the page copies, and lets the
// agent's input paste nothing else: the browser has one clipboard for all contexts and for the person.

/** @param {string} channel The name of the binding that reaches the host, and of the events of `prompts.js`. */
export function keepClipboardApart(channel) {
  /** A larger copy, in UTF-16 code units of JSON, cannot be pasted. */
  const MAX_COPY_LENGTH = 4_000_000;
  /** Where `calls.ownClipboard` puts the session's copy, for as long as the agent's input lasts. */
  const OWN_COPY = Symbol.for("ownCopy");
  const scope = /** @type {any} */ (globalThis);

  /** @param {Record<string, string>} copy */
  function report(copy) {
    const json = JSON.stringify(copy, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    scope[channel]?.(json.length > MAX_COPY_LENGTH ? "{}" : json);
  }

  /** @param {Event} event */
  function selectionAt(event) {
    const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
    if (field.type === "password") return null;
    const selection = getSelection();
    const inField = field.value?.slice?.(field.selectionStart ?? 0, field.selectionEnd ?? 0);
    if (inField) return { "text/plain": inField };
    const text = selection?.toString();
    if (!selection?.rangeCount || !text) return null;
    // An inert document loads none of the pictures in the copy.
    const holder = document.implementation.createHTMLDocument("").body;
    holder.append(selection.getRangeAt(0).cloneContents());
    return { "text/plain": text, ...(holder.innerHTML && { "text/html": holder.innerHTML }) };
  }

  /**
   * The page's listeners may put data of their own in the selection's place, which can be read only while the event
   * lasts. So it is read after those of each node.
   * @param {ClipboardEvent} event
   */
  function onCopy(event) {
    if (!event.isTrusted) return;
    const selected = selectionAt(event);
    if (selected) report(selected);
    const done = new AbortController();
    const reportOwnData = () => {
      const data = event.clipboardData;
      if (event.defaultPrevented && data?.types.length && (event.cancelBubble || event.currentTarget === window))
        report(Object.fromEntries(data.types.map((type) => [type, data.getData(type)])));
    };
    for (const target of event.composedPath())
      target.addEventListener(event.type, reportOwnData, { signal: done.signal });
    setTimeout(() => done.abort());
  }

  /** @returns {Record<string, string> | undefined} The session's copy, if the input under way is the agent's. */
  function ownCopy() {
    for (let frame = /** @type {any} */ (window); ; frame = frame.parent) {
      try {
        if (frame[OWN_COPY]) return frame[OWN_COPY];
      } catch {
        // A frame of another origin has its own.
      }
      if (frame === frame.parent) return undefined;
    }
  }

  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    const copy = event.isTrusted ? ownCopy() : undefined;
    const text = copy?.["text/plain"];
    // The browser's own paste is the truer one, where its clipboard still holds the session's copy.
    if (!copy || (text && text === event.clipboardData?.getData("text/plain"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!Object.keys(copy).length) return;
    const clipboardData = new DataTransfer();
    for (const type in copy) clipboardData.setData(type, copy[type]);
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    const again = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
    if (target.dispatchEvent(again) && text) document.execCommand("insertText", false, text);
  }

  function listen() {
    addEventListener("copy", onCopy, true);
    addEventListener("cut", onCopy, true);
    addEventListener("paste", onPaste, true);
  }

  listen();
  // `document.open()` removes the window's listeners, and leaves observers.
  new MutationObserver(listen).observe(document, { childList: true });
  performance.addEventListener(`${channel}-copy`, (event) =>
    report({ "text/plain": String(/** @type {CustomEvent} */ (event).detail) }),
  );
}
