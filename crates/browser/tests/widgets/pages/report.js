/**
 * Tells the test what a widget itself holds.
 * @param {string} name
 * @param {unknown} value
 */
export function report(name, value) {
  globalThis.hit(JSON.stringify({ [name]: value }));
}

/** @param {string} html */
export function show(html) {
  document.body.insertAdjacentHTML("beforeend", html);
}
