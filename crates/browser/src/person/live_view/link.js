// The socket to the session, which is opened again whenever it drops.

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;

/** @type {WebSocket | null} */
let socket = null;

/** @param {unknown} request */
export function send(request) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/**
 * @typedef {object} Listener
 * @property {(frame: ArrayBuffer) => Promise<void>} frame
 * @property {(message: any) => void} message
 * @property {() => void} dropped
 */

/**
 * Stays connected until the session says that it has ended.
 * @param {Listener} listener
 */
export function stayConnected(listener) {
  let [retryMs, retryTimer, hasEnded] = [FIRST_RETRY_MS, 0, false];

  function connect() {
    clearTimeout(retryTimer);
    socket?.close();
    socket = null;
    // A hidden view has no socket, so that the browser takes no pictures for it.
    if (document.hidden || hasEnded) return;
    const opened = (socket = new WebSocket(`ws://${location.host}${location.pathname}socket`));
    opened.binaryType = "arraybuffer";
    opened.onmessage = ({ data }) => {
      retryMs = FIRST_RETRY_MS;
      if (data instanceof ArrayBuffer) return listener.frame(data).finally(() => send("drawn"));
      const message = JSON.parse(data);
      hasEnded ||= message.ended === true;
      listener.message(message);
    };
    opened.onclose = () => {
      if (socket !== opened || hasEnded) return;
      listener.dropped();
      retryTimer = setTimeout(connect, retryMs);
      retryMs = Math.min(retryMs * 2, MAX_RETRY_MS);
    };
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
