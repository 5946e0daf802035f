// Runs in the page's own world before its scripts, and notes when it sends and receives over WebSockets and workers.
// It keeps hashes of the messages and not their content, and changes none of them.

/** @typedef {{ at: number, fields: number[] }} LoggedMessage */

/** @param {string} channel The name of the event by which the collector asks. */
export function trackMessages(channel) {
  const { apply, construct } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const Reply = CustomEvent;
  const now = performance.now.bind(performance);
  const MAX_LOGGED = 200;
  /** How many characters tell what kind a message is, as `{"type":"message` does. */
  const KIND_LENGTH = 20;
  const INPUT_EVENT =
    /^(click|dblclick|submit|change|input|beforeinput|key|pointer(up|down)|mouse(up|down)|drop|paste)/;
  /** The order is that of `Origin` in Rust. */
  const Origin = { RECEIVED: 0, INPUT: 1, REPLY: 2, SCRIPT: 3 };
  /** @type {WeakMap<object, number>} The id of each socket, worker and port. That of a socket is even. */
  const ids = new WeakMap();
  /** @type {LoggedMessage[]} */
  let log = [];

  /** @param {string} text */
  function hashOf(text) {
    let hash = 0;
    for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
    return hash;
  }

  /**
   * What kind a message is, and what tells it from others of that kind. Counters and times are in neither.
   * @param {any} data
   * @returns {[string, string]}
   */
  function describe(data) {
    if (data instanceof Blob) return ["blob", `${data.size}`];
    if (data instanceof ArrayBuffer || ArrayBuffer.isView(data)) {
      const { buffer = data, byteOffset = 0, byteLength } = /** @type {any} */ (data);
      const bytes = new Uint8Array(buffer, byteOffset, Math.min(byteLength, 200));
      return [`${bytes[0]}`, `${byteLength} ${bytes}`];
    }
    let text = typeof data === "string" ? data.slice(0, 500) : "";
    if (data && typeof data === "object") {
      const keys = Array.isArray(data) ? [0, 1] : Object.keys(data).slice(0, 8);
      for (const key of keys) text += key + (typeof data[key] === "string" ? data[key].slice(0, 60) : "");
    }
    text = text.replace(/[-+.\d]+/g, "");
    return [text.slice(0, KIND_LENGTH), text];
  }

  /**
   * @param {object} peer
   * @param {number} origin
   * @param {() => unknown} data
   */
  function note(peer, origin, data) {
    const id = ids.get(peer);
    if (id === undefined) return;
    let description = ["", ""];
    try {
      description = describe(data());
    } catch {
      // A buffer that was transferred can no longer be read.
    }
    if (log.length >= 2 * MAX_LOGGED) {
      // A flood of answers must not push out the message that they answer.
      const sent = log.slice(0, MAX_LOGGED).filter(({ fields }) => fields[1] !== Origin.RECEIVED);
      log = [...sent.slice(-20), ...log.slice(MAX_LOGGED)];
    }
    log.push({ at: now(), fields: [id, origin, ...description.map(hashOf)] });
  }

  /**
   * @param {any} owner
   * @param {string} method
   */
  function observeSending(owner, method) {
    owner[method] = new Proxy(owner[method], {
      apply(target, self, args) {
        const result = apply(target, self, args);
        const { event } = window;
        const isInput = event?.isTrusted && INPUT_EVENT.test(event.type);
        const isReply = event?.type === "message" && event.target === self;
        note(self, isInput ? Origin.INPUT : isReply ? Origin.REPLY : Origin.SCRIPT, () => args[0]);
        return result;
      },
    });
  }

  /**
   * @param {string} name
   * @param {(made: any) => EventTarget} peerOf
   */
  function observeReceiving(name, peerOf) {
    const scope = /** @type {any} */ (window);
    if (!scope[name]) return;
    scope[name] = scope[name].prototype.constructor = new Proxy(scope[name], {
      construct(target, args, newTarget) {
        const made = construct(target, args, newTarget);
        const peer = peerOf(made);
        ids.set(peer, 2 * Math.floor(Math.random() * 1e9) + (name === "WebSocket" ? 0 : 1));
        const listener = (/** @type {MessageEvent} */ event) => note(peer, Origin.RECEIVED, () => event.data);
        apply(addEventListener, peer, ["message", listener]);
        return made;
      },
    });
  }

  observeSending(WebSocket.prototype, "send");
  observeSending(Worker.prototype, "postMessage");
  observeReceiving("WebSocket", (socket) => socket);
  observeReceiving("Worker", (worker) => worker);
  observeReceiving("SharedWorker", ({ port }) => {
    observeSending(port, "postMessage");
    return port;
  });

  /** @param {Event} event */
  function report(event) {
    if (/** @type {CustomEvent} */ (event).detail !== "messages") return;
    const time = now();
    const lines = log.splice(0).map(({ at, fields }) => [time - at, ...fields].join());
    apply(dispatchEvent, window, [new Reply(`${channel}-report`, { detail: lines.join(";") })]);
  }

  const listen = () => apply(addEventListener, window, [channel, report]);
  listen();
  // `document.open()` removes every listener, and leaves observers.
  new MutationObserver(listen).observe(document, { childList: true });
}
