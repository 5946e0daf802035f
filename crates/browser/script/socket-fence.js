// Runs in the page's own world of a view that is lent, behind a fence. Interception sees neither sockets nor the
// requests of workers that pages share, and such a view has no proxy of ours to stop them.

/** @param {string} sources The hosts inside the fence, as sources of a content security policy. */
export function fenceSockets(sources) {
  const scope = /** @type {any} */ (globalThis);
  for (const name of ["SharedWorker", "WebTransport", "RTCPeerConnection", "webkitRTCPeerConnection"])
    delete scope[name];
  if (scope.ServiceWorkerContainer) {
    scope.ServiceWorkerContainer.prototype.register = () =>
      Promise.reject(new DOMException("Service workers are off behind the fence.", "SecurityError"));
  }

  // A policy outlasts its element, and holds only if that was in the head.
  const create = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  const [root, head, meta] = ["html", "head", "meta"].map(create);
  meta.setAttribute("http-equiv", "Content-Security-Policy");
  meta.setAttribute("content", `connect-src http: https: data: blob: ${sources}`);
  if (document.head) {
    document.head.appendChild(meta).remove();
  } else {
    (document.documentElement ?? document).appendChild(root).appendChild(head).appendChild(meta);
    root.remove();
  }
}
