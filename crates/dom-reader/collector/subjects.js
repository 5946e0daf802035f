// What an element must have for a selector to match it. The answer may be too wide, and is never too narrow.

/**
 * @typedef {object} Subject
 * @property {string} key `#id`, `.class`, `[attribute` or a tag, in lower case; `&` for the subjects of the rule
 * around; or `*` if nothing is certain.
 * @property {string} pseudo Its pseudo-element, such as `::before`, or nothing.
 * @property {string} query A selector that finds its elements, or nothing where that depends on a rule around it.
 */

const TOKEN = /(?:[.#[]|::?)?(?:\\[\da-f]{1,6} ?|\\[^]|[\w\u0080-\uffff-])+\(?|"(?:\\[^]|[^"\\])*"|[^]/gi;
const MAX_SELECTOR_LENGTH = 4000;
const MAX_CACHED_SELECTORS = 20_000;
const MAX_LIST_DEPTH = 8;

/** @type {Map<string, Subject[]>} */
const parsedSelectors = new Map();

/** @param {string} list A list of selectors, as the browser serializes it. */
export function subjectsOf(list) {
  let subjects = parsedSelectors.get(list);
  if (subjects) return subjects;
  const isPlain = list.length <= MAX_SELECTOR_LENGTH && !/\|(?!=)/.test(list);
  subjects = isPlain
    ? parseSubjects(list.match(TOKEN) ?? [], 0)
    : ["", "::before"].map((pseudo) => ({ key: "*", pseudo, query: "" }));
  if (parsedSelectors.size >= MAX_CACHED_SELECTORS) parsedSelectors.clear();
  parsedSelectors.set(list, subjects);
  return subjects;
}

/**
 * @param {string[]} tokens
 * @param {number} depth
 * @returns {Subject[]}
 */
function parseSubjects(tokens, depth) {
  /** @type {Subject[]} */
  const subjects = [];
  let [keys, pseudo, start, end] = [["*"], "", 0, 0];
  for (let at = 0; at <= tokens.length; at++) {
    const token = (tokens[at] ?? ",").toLowerCase();
    if (!pseudo) end = at;
    const inside = opensList(token) ? at + 1 : 0;
    if (inside || token.startsWith("[")) at = closing(tokens, at);
    if (token === ",") {
      const query = queryOf(tokens.slice(start, end));
      for (const key of keys) subjects.push({ key, pseudo, query });
      start = at + 1;
    }
    if (token.length === 1 && ", >+~".includes(token)) [keys, pseudo] = [["*"], ""];
    else if (token.startsWith("::")) pseudo ||= token;
    else if (pseudo || /^[.#]/.test(keys[0])) continue;
    else if (token === ":root") keys = ["html"];
    else if (token === ":is(" || token === ":where(") {
      const any = keys[0] === "*" && depth < MAX_LIST_DEPTH ? parseSubjects(tokens.slice(inside, at), depth + 1) : [];
      if (any.length) keys = any.map(({ key }) => key);
    } else if (!/^[:*]|^\[$/.test(token) && (token !== "&" || keys[0] === "*")) keys = [unescaped(token)];
  }
  return subjects;
}

/** @param {string} token */
function opensList(token) {
  return token.endsWith("(") && !token.endsWith("\\(");
}

/** @param {string[]} tokens Those of one selector, up to its pseudo-element. */
function queryOf(tokens) {
  if (tokens.includes("&") || tokens.includes(":scope")) return "";
  return tokens.join("") + ((tokens.at(-1) ?? " ") === " " ? "*" : "");
}

/**
 * Where the bracket that a token opens is closed.
 * @param {string[]} tokens
 * @param {number} at
 */
function closing(tokens, at) {
  for (let open = 0; at < tokens.length - 1; at++) {
    const token = tokens[at];
    if (token.startsWith("[") || opensList(token)) open++;
    if ((token === ")" || token === "]") && --open === 0) break;
  }
  return at;
}

/** @param {string} name */
function unescaped(name) {
  return name.replace(
    /\\([\da-f]{1,6}) ?|\\([^])/g,
    (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)),
  );
}
