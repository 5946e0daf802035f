// Runs in the page's own world of an out-of-process frame. Chromium emulates a screen only for a tab's own process.

/**
 * @param {[number, number] | null} size
 * @param {number | null} scale
 */
export function emulateScreen(size, scale) {
  if (scale) Object.assign(globalThis, { devicePixelRatio: scale });
  if (!size) return;
  const [width, height] = size;
  for (const [name, value] of Object.entries({ width, height, availWidth: width, availHeight: height })) {
    Object.defineProperty(Screen.prototype, name, { get: () => value });
  }
}
