// Runs as pagehand lets go of a tab that stays open. The scripts that hold back prompts, other programs' schemes and
// pop-ups hear it, and leave the page alone from then on.

/** @param {string} channel The name of the events that those scripts listen to. */
export function announceRelease(channel) {
  /** @type {Window[]} */
  const views = [window];
  for (const view of views) {
    for (let index = 0; index < view.length; index++) views.push(view[index]);
    try {
      view.performance.dispatchEvent(new Event(`${channel}-release`));
    } catch {
      // A frame of another origin cannot be told from here.
    }
  }
}
