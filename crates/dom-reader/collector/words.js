// Compares text as a person would. Nothing here touches the DOM.

/** A word, a sign, or one character of a script that has no spaces. */
const CHOICE_WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+|[^\s\p{Cf}]/gu;

/**
 * Text in the form in which it is compared: lower case, with no spaces or invisible marks.
 * @param {string} text
 */
export function normalizeForSearch(text) {
  return text.replace(/[\s\p{Cf}]+/gu, "").toLowerCase();
}

/**
 * The normalized words of a search, all of which a match must hold.
 * @param {string} text
 */
export function wordsOf(text) {
  // A word with a placeholder in it matches only once Rust has masked the secret.
  return text.split(/\s+/).flatMap((word) => (word.includes("$") ? [] : normalizeForSearch(word)));
}

/**
 * Whether some whole words in a row spell `text`, so that "Grapefruit" does not pass for "Grape".
 * @param {string[]} texts
 * @param {string} text
 */
export function containsWords(texts, text) {
  const words = texts.flatMap((text) => text.toLowerCase().match(CHOICE_WORD) ?? []);
  const goal = normalizeForSearch(text);
  return words.some((_, start) => {
    let run = "";
    for (let at = start; at < words.length && run.length < goal.length && goal.startsWith(run); at++) run += words[at];
    return run !== "" && run === goal;
  });
}
