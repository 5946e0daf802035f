// Runs in the page's own world of a view that is lent. A new window would be the host's, and out of reach, so what
// would open one loads in the view itself.

/** @param {string} channel The name of the event that says that pagehand has let go of the view. */
export function followPopupsInPlace(channel) {
  const { apply } = Reflect;
  const { getAttribute, setAttribute, removeAttribute } = Element.prototype;
  const attached = new AbortController();
  const { signal } = attached;
  performance.addEventListener(`${channel}-release`, () => attached.abort());

  /** @param {string} target The name of a browsing context. */
  function opensWindow(target) {
    if (signal.aborted || ["", "_self", "_top", "_parent"].includes(target.toLowerCase())) return false;
    /** @type {any[]} */
    const views = [top];
    for (const view of views) {
      for (let index = 0; index < view.length; index++) views.push(view[index]);
      try {
        if (views.includes(view[target]) || view.name === target) return false;
      } catch {
        // A window of another origin shows the names of its frames, and not its own.
      }
    }
    return true;
  }

  /**
   * Aims a link, a form or its button at the view, for as long as the present task lasts.
   * @param {Element} element
   * @param {"target" | "formtarget"} attribute
   */
  function retarget(element, attribute = "target") {
    const own = apply(getAttribute, element, [attribute]);
    if (!opensWindow(own ?? document.querySelector("base[target]")?.getAttribute("target") ?? "")) return;
    apply(setAttribute, element, [attribute, "_top"]);
    setTimeout(() => apply(own === null ? removeAttribute : setAttribute, element, [attribute, own]));
  }

  /**
   * @param {unknown} node
   * @returns {node is HTMLAnchorElement | HTMLAreaElement}
   */
  const isLink = (node) => (node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement) && node.href !== "";

  /** @param {Event} event */
  function onClick(event) {
    const link = event.composedPath().find(isLink);
    if (link) retarget(link);
  }

  /** @param {SubmitEvent} event */
  function onSubmit({ submitter, target }) {
    if (submitter?.hasAttribute("formtarget")) retarget(submitter, "formtarget");
    else if (target instanceof HTMLFormElement) retarget(target);
  }

  /**
   * A key or the middle button asks for a window whatever the target, unless the page has taken the click.
   * @param {MouseEvent} event
   */
  function afterClick(event) {
    const link = event.composedPath().find(isLink);
    const asksForWindow =
      event.button === 1 || (event.button === 0 && (event.ctrlKey || event.metaKey || event.shiftKey));
    if (!link || !asksForWindow || event.defaultPrevented || link.isContentEditable) return;
    event.preventDefault();
    window.open(link.href, "_top");
  }

  function listen() {
    addEventListener("click", onClick, { capture: true, signal });
    addEventListener("submit", onSubmit, { capture: true, signal });
    addEventListener("click", afterClick, { signal });
    addEventListener("auxclick", afterClick, { signal });
  }

  listen();
  // `document.open()` removes the window's listeners, and leaves observers.
  new MutationObserver(listen).observe(document, { childList: true });

  // The window hears no event of a form that a script sends, nor of a link that is in no document.
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply: (submit, form, args) => (retarget(form), apply(submit, form, args)),
  });
  HTMLElement.prototype.click = new Proxy(HTMLElement.prototype.click, {
    apply: (click, element, args) => (isLink(element) && retarget(element), apply(click, element, args)),
  });

  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      const [url, target = "_blank"] = args;
      if (!opensWindow(`${target}` || "_blank")) return apply(open, self, args);
      // With no gesture a pop-up blocker returns null, and the page stays.
      return navigator.userActivation.isActive ? apply(open, self, [url, "_top"]) : null;
    },
  });
}
