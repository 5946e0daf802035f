// Runs in the isolated world of every frame before the page's scripts, and cancels navigations to another
// program's scheme, such as `tel:`. The browser would start that program, or open a prompt that drops all input.
// It also passes on to the host what `prompts.js` asks, and what `page-fence.js` has stopped.

/** @param {string} channel The name of the binding that reaches the host, and of the events of `prompts.js`. */
export function cancelExternalSchemes(channel) {
  // The browser handles these itself, if only by refusing them.
  const INTERNAL = "http: https: data: blob: about: javascript: file: filesystem: chrome: chrome-extension:";
  const scope = /** @type {any} */ (globalThis);
  const tellHost = (/** @type {string} */ message) => scope[channel]?.(message);
  let isReleased = false;
  performance.addEventListener(`${channel}-release`, () => (isReleased = true));

  /**
   * @param {Event} event
   * @param {string} address Where the event leads unless it is cancelled.
   */
  function cancelIfExternal(event, address) {
    const scheme = !isReleased && URL.parse(address)?.protocol;
    if (!scheme || INTERNAL.split(" ").includes(scheme) || event.defaultPrevented || !event.cancelable) return;
    event.preventDefault();
    tellHost(scheme.slice(-100));
  }

  /**
   * Judges an event once the page's own listeners have had it, wherever they stop it.
   * @param {Event} event
   * @param {() => string} addressOf
   */
  function judgeLast(event, addressOf) {
    const done = new AbortController();
    const judge = (/** @type {Event} */ seen) => {
      if (seen === event && (event.cancelBubble || event.currentTarget === window))
        cancelIfExternal(event, addressOf());
    };
    for (const target of event.composedPath()) target.addEventListener(event.type, judge, { signal: done.signal });
    setTimeout(() => done.abort());
  }

  // No `navigate` event fires for a link or a form that targets a new window, nor in a document with no origin.
  /** @param {Event} event */
  function onClick(event) {
    const link = event
      .composedPath()
      .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    const isFollowed = link && !link.isContentEditable && /** @type {MouseEvent} */ (event).button < 2;
    if (isFollowed) judgeLast(event, () => link.href);
  }

  /** @param {SubmitEvent} event */
  function onSubmit(event) {
    // A field named `getAttribute` would shadow the form's own method.
    const action = () => Element.prototype.getAttribute.call(event.target, "action") ?? "";
    if (event.target instanceof HTMLFormElement)
      judgeLast(event, () => event.submitter?.getAttribute("formaction") ?? action());
  }

  function listen() {
    addEventListener("click", onClick, true);
    addEventListener("auxclick", onClick, true);
    addEventListener("submit", onSubmit, true);
  }

  listen();
  // `document.open()` removes the window's listeners, and leaves observers.
  new MutationObserver(listen).observe(document, { childList: true });
  scope.navigation?.addEventListener("navigate", (/** @type {any} */ event) =>
    cancelIfExternal(event, event.destination.url),
  );
  const detailOf = (/** @type {Event} */ event) => String(/** @type {CustomEvent} */ (event).detail);
  performance.addEventListener(`${channel}-open`, (event) => cancelIfExternal(event, detailOf(event)));
  performance.addEventListener(`${channel}-blocked`, (event) => tellHost(`blocked ${detailOf(event).slice(0, 2000)}`));
  performance.addEventListener(`${channel}-prompt`, (event) => tellHost(detailOf(event).slice(0, 100)));

  // Nor does one fire for a new frame's first address, which only a content security policy can stop. A policy
  // outlasts its element, so the page sees none. A document that has a root already has inherited its parent's.
  if (!document.documentElement) {
    const create = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/1999/xhtml", tag);
    const [root, head, meta] = ["html", "head", "meta"].map(create);
    meta.setAttribute("http-equiv", "Content-Security-Policy");
    meta.setAttribute("content", `frame-src ${INTERNAL}`);
    document.appendChild(root).appendChild(head).appendChild(meta);
    root.remove();
  }
}
