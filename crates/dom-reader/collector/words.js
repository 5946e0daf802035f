// Compares text as a person would. Nothing here touches the DOM.

/** @type {Record<string, string>} */
const READ_ALIKE = { "‘": "'", "’": "'", "‚": "'", ʼ: "'", "“": '"', "”": '"', "„": '"', ς: "σ", ı: "i", ß: "ss" };

/**
 * Text in the form in which it is compared. It makes no difference that `fold_for_reader` in Rust does not make.
 * @param {string} text
 */
export function normalizeForSearch(text) {
  if (!/[^\s -~]/.test(text)) return text.replace(/\s+/g, "").toLowerCase();
  const bare = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\s\p{Cf}\p{Mn}]+/gu, "");
  return bare.replace(/[‘’‚ʼ“”„ςıß]|(?![0-9])\p{Nd}/gu, (sign) => READ_ALIKE[sign] ?? digitValueOf(sign));
}

/**
 * Unicode encodes each script's digits in a row, from zero. Some rows of ten follow one another directly.
 * @param {string} digit
 */
function digitValueOf(digit) {
  const code = digit.codePointAt(0) ?? 0;
  let place = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - place - 1))) place++;
  return String(place % 10);
}

/**
 * The normalized words of a search, all of which a match must hold.
 * @param {string} text
 */
export function wordsOf(text) {
  // A word with a placeholder in it matches only once Rust has masked the secret.
  return text.split(/\s+/).flatMap((word) => (word.includes("$") ? [] : normalizeForSearch(word)));
}
