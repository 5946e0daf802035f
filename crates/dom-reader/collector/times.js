// Knows "5 minutes ago" in any language, from the browser's own Unicode data. Nothing here touches the DOM.

const MAX_TIME_LENGTH = 40;
/** One number of each plural form that a language may have. */
const PLURAL_SAMPLES = [1, 2, 3, 5, 11, 21];
/** Longer spans do not change while a ref is in use. */
const TIME_UNITS = /** @type {const} */ (["second", "minute", "hour", "day"]);

/** @type {Map<string, Set<string>>} The forms of each language, without their numbers. */
const timeForms = new Map();

/**
 * @param {string} text
 * @param {string} language A tag such as `de`.
 */
export function isRelativeTime(text, language) {
  if (text.length > 4 * MAX_TIME_LENGTH || text.trim().length > MAX_TIME_LENGTH) return false;
  if (!timeForms.has(language)) timeForms.set(language, timeFormsOf(language));
  return timeForms.get(language)?.has(formOfTime(text)) ?? false;
}

/** @param {string} language */
function timeFormsOf(language) {
  try {
    const formats = /** @type {const} */ (["long", "short"]).map(
      (style) => new Intl.RelativeTimeFormat(language, { style }),
    );
    const values = PLURAL_SAMPLES.flatMap((value) => [value, -value]);
    const texts = formats.flatMap((it) => TIME_UNITS.flatMap((unit) => values.map((value) => it.format(value, unit))));
    return new Set(texts.map(formOfTime));
  } catch {
    // The page's tag is malformed.
    return new Set();
  }
}

/** @param {string} text */
function formOfTime(text) {
  return text
    .replace(/[\s\p{Cf}]+/gu, "")
    .replace(/\p{Nd}+/gu, "0")
    .toLowerCase();
}
