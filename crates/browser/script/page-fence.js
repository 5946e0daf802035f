// Runs in the page's own world of a view that is lent, behind a fence. Such a view has no proxy of ours. Interception
// sees neither sockets, nor the workers that pages share, nor the first requests of a sandboxed `srcdoc` frame.

/**
 * @param {string} sources The hosts inside the fence, as sources of a content security policy.
 * @param {string} channel The name of the events that `external-schemes.js` passes on to the host.
 */
export function fencePage(sources, channel) {
  addEventListener("securitypolicyviolation", ({ blockedURI }) =>
    performance.dispatchEvent(new CustomEvent(`${channel}-blocked`, { detail: blockedURI })),
  );
  const scope = /** @type {any} */ (globalThis);
  for (const name of ["SharedWorker", "WebTransport", "RTCPeerConnection", "webkitRTCPeerConnection"])
    delete scope[name];
  if (scope.ServiceWorkerContainer) {
    scope.ServiceWorkerContainer.prototype.register = () =>
      Promise.reject(new DOMException("Service workers are off behind the fence.", "SecurityError"));
  }

  // Nor does it see what speculation rules load. Chromium reads them only after observers have run.
  const scripts = document.getElementsByTagName("script");
  new MutationObserver(() => {
    for (const script of [...scripts]) if (script.type.trim().toLowerCase() === "speculationrules") script.remove();
  }).observe(document, { childList: true, subtree: true });

  // A policy outlasts its element, holds only if that was in the head, and is inherited by `srcdoc` frames.
  const create = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  const [root, head, meta] = ["html", "head", "meta"].map(create);
  meta.setAttribute("http-equiv", "Content-Security-Policy");
  meta.setAttribute(
    "content",
    `default-src ${sources} 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-src * data: blob:`,
  );
  if (document.head) {
    document.head.appendChild(meta).remove();
  } else {
    (document.documentElement ?? document).appendChild(root).appendChild(head).appendChild(meta);
    root.remove();
  }
}
