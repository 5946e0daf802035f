// The words by which pages say that they are at work. Nothing here touches the DOM.

const SPINNER_WORDS = "spin|spinner|spinning|loader|loading|skeleton|shimmer|throbber|busy|typing";
const WORK_WORDS =
  "loading|busy|running|working|processing|saving|sending|thinking|typing|searching|computing|calculating|generating";
const SPINNER_NAME = new RegExp(`(^| )(${SPINNER_WORDS})( |$)`);
const WORK_NAME = new RegExp(
  `(?<!(^| )(not|no|lazy|done))(^| )(${SPINNER_WORDS}|${WORK_WORDS})(?! (done|complete))( |$)`,
);
const WORK_PHRASE = new RegExp(`(^|[|:·] )(${WORK_WORDS}|please wait)[.!]?$|ing\\b[^.…]*(…|\\.\\.\\.)$`, "i");
const ONLY_WORK = new RegExp(`(^|[|:·] )(${WORK_WORDS}|please wait)[.!…]*$|^[a-z]+ing(…|\\.\\.\\.)$`, "i");
const MAX_WORK_PHRASE = 60;

/** @param {string} names Classes and ids, such as `is-loading` and `LoadingSpinner`. */
function wordsOfNames(names) {
  return names
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-z]+/gi, " ")
    .toLowerCase();
}

/** @param {string} names */
export function namesSpinner(names) {
  return SPINNER_NAME.test(wordsOfNames(names));
}

/** @param {string} names */
export function namesWork(names) {
  return WORK_NAME.test(wordsOfNames(names));
}

/**
 * Whether a text says only that work is under way, as "Loading…" and "Kernel: busy" do.
 * @param {string} text
 */
export function saysWorking(text) {
  const phrase = text.trim();
  return phrase.length <= MAX_WORK_PHRASE && WORK_PHRASE.test(phrase);
}

/**
 * The same, and surely nothing more. "Saving failed…" ends in dots too.
 * @param {string} text
 */
export function saysOnlyWorking(text) {
  return ONLY_WORK.test(text.trim());
}

/**
 * Whether a text is a few words and then dots, which is how most languages say that work is under way.
 * @param {string} text
 */
export function trailsOff(text) {
  return text.length <= MAX_WORK_PHRASE * 4 && /^\p{L}[^.…]{1,29}(…+|\.\.\.|。。。)$/u.test(text.trim());
}
