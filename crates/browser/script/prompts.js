// Runs in the page's own world before its scripts, and holds back the calls that would open one of the browser's
// own prompts. Such a prompt drops all input to its tab, and CDP cannot close it. `external-schemes.js` is the
// other half, in the isolated world.

/** @param {string} channel The name of the events by which the two worlds talk. */
export function holdBackPrompts(channel) {
  const { apply } = Reflect;
  const { dispatchEvent } = EventTarget.prototype;
  const [Message, Refusal] = [CustomEvent, DOMException];
  // Unlike the window, this keeps its listeners through `document.open()`.
  const bus = performance;
  /** @type {((isAllowed: boolean) => void)[]} */
  const waiting = [];

  /**
   * @param {string} type
   * @param {string} detail
   * @returns {boolean} False if the isolated world has cancelled the event.
   */
  const tell = (type, detail) =>
    apply(dispatchEvent, bus, [new Message(`${channel}-${type}`, { detail, cancelable: true })]);

  let isReleased = false;
  bus.addEventListener(`${channel}-release`, () => (isReleased = true));
  for (const answer of ["allowed", "refused"]) {
    bus.addEventListener(`${channel}-${answer}`, () => {
      for (const resolve of waiting.splice(0)) resolve(answer === "allowed");
    });
  }

  /**
   * Makes a method wait for the host's word. If refused, it fails as it does when a person declines its prompt.
   * @param {any} owner Undefined outside a secure context.
   * @param {string} name
   * @param {"passkey" | "screen"} prompt
   * @param {(options: any) => unknown} opensPrompt
   */
  function askFirst(owner, name, prompt, opensPrompt) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(target, self, args) {
        if (isReleased || !opensPrompt(args[0])) return apply(target, self, args);
        const answer = new Promise((resolve) => waiting.push(resolve));
        tell("prompt", prompt);
        return answer.then((isAllowed) => {
          if (isAllowed) return apply(target, self, args);
          throw new Refusal("The request was declined.", "NotAllowedError");
        });
      },
    });
  }

  // A conditional request only offers passkeys in a field's autofill, and opens nothing.
  const isModal = (/** @type {any} */ options) => options?.publicKey && options.mediation !== "conditional";
  askFirst(globalThis.CredentialsContainer?.prototype, "get", "passkey", isModal);
  askFirst(globalThis.CredentialsContainer?.prototype, "create", "passkey", isModal);
  askFirst(globalThis.MediaDevices?.prototype, "getDisplayMedia", "screen", () => true);

  // `clipboard.js` hears of no event for what a script copies.
  /**
   * @param {"write" | "writeText"} name
   * @param {(data: any) => Promise<string>} textOf
   */
  function reportCopies(name, textOf) {
    const owner = /** @type {any} */ (globalThis.Clipboard?.prototype);
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(target, self, args) {
        textOf(args[0]).then(
          (text) => tell("copy", text),
          () => {},
        );
        return apply(target, self, args);
      },
    });
  }
  reportCopies("writeText", async (text) => `${text}`);
  reportCopies("write", async (items) => (await items[0].getType("text/plain")).text());

  // A new window's first navigation fires no `navigate` event. Null is what a pop-up blocker returns.
  window.open = new Proxy(window.open, {
    apply: (target, self, args) => (tell("open", `${args[0] ?? ""}`) ? apply(target, self, args) : null),
  });
}
