// Runs in the page's own world before its scripts, and tells the collector what custom elements have set on their
// `ElementInternals`. `internals.js` is the other half, in the isolated world.

/** @param {string} channel The type of the event by which the collector asks an element. */
export function exposeElementInternals(channel) {
  const { apply } = Reflect;
  const { stringify } = JSON;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const Message = CustomEvent;
  const properties = Object.keys(ElementInternals.prototype).filter((name) =>
    /^(role$|aria(?!.*Elements?$))/.test(name),
  );

  /** @param {any} internals */
  function attributesFrom(internals) {
    /** @type {Record<string, string>} */
    const attributes = {};
    for (const name of properties) {
      if (internals[name]) attributes[name.replace("aria", "aria-").toLowerCase()] = internals[name];
    }
    /** @type {Element[]} */
    const namers = internals.ariaLabelledByElements ?? [];
    if (namers.length) attributes["aria-label"] = namers.map((namer) => namer.textContent).join(" ");
    return attributes;
  }

  HTMLElement.prototype.attachInternals = new Proxy(HTMLElement.prototype.attachInternals, {
    apply(target, element, args) {
      const internals = apply(target, element, args);
      const answer = () => {
        const detail = stringify(attributesFrom(internals));
        apply(dispatchEvent, element, [new Message(`${channel}-answer`, { detail })]);
      };
      apply(addEventListener, element, [channel, answer]);
      return internals;
    },
  });
}
