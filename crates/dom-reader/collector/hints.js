// Which styles an element cannot have, going by the page's style sheets. A look-up in an element's computed
// style costs more than reading a whole rule, and most elements have none of the styles that we ask for.
//
// A hint only skips a look-up whose result is certain. The rules are read anew in each call, since a script can
// change one unseen. Wherever there is doubt, the computed style is read.

import { rulesOf } from "./foreign-sheets.js";
import { subjectsOf } from "./subjects.js";
import { hostInfo, matches, tagOf, withAutoClear } from "./tree.js";

/**
 * What an element may have. Without `CURSOR` and `HIDE` it has its parent's cursor and visibility, and without any
 * other the initial value. `CLIP` covers all that can keep its children from being drawn.
 */
export const May = {
  CURSOR: 1,
  OVERFLOW: 2,
  FADE: 4,
  CLIP: 8,
  SCALE: 16,
  GENERATE: 32,
  HAVE_NO_BOX: 64,
  HIDE: 128,
  DECORATE: 256,
  MOVE: 512,
  PAINT: 1024,
  ANYTHING: 2047,
};

const PROPERTIES = new Map([
  ["cursor", May.CURSOR],
  ["overflow-x", May.OVERFLOW],
  ["overflow-y", May.OVERFLOW],
  ["overflow-block", May.OVERFLOW],
  ["overflow-inline", May.OVERFLOW],
  ["opacity", May.FADE],
  ["filter", May.FADE],
  ["clip-path", May.CLIP],
  ["content-visibility", May.CLIP],
  ["clip", May.CLIP],
  ["transform", May.SCALE | May.MOVE],
  ["translate", May.MOVE],
  ["position", May.MOVE],
  ["background-color", May.PAINT],
  ["scale", May.SCALE],
  ["content", May.GENERATE | May.CLIP],
  ["display", May.HAVE_NO_BOX | May.HIDE | May.CLIP],
  ["visibility", May.HIDE],
  ["text-decoration-line", May.DECORATE],
  ["vertical-align", May.DECORATE],
  ["all", May.ANYTHING],
]);
/** Keys that rule out so little that their selectors are matched against the page, up to a number. */
const COMMON_KEYS = new Set(["*", "a", "div", "li", "p", "span", "td"]);
const MAX_QUERIES = 24;
const PLAIN_DISPLAY = /^(initial|block|flex|grid|flow-root|list-item|inline[a-z-]*|table(-row|-cell|-row-group)?)$/;
const PLAIN_MARGIN = /^(auto|[\d.]+[a-z%]*)$/;
const PLAIN_DECORATION = /^(initial|none|underline|baseline|middle|top|bottom|text-top|text-bottom)$/;

/** Inside these, attributes are styles too, and a tag of HTML may mean something else. */
export const FOREIGN_ROOTS = ["svg", "math"];

/** @type {Map<string, number>} What the browser's own sheet gives each tag. Any other tag may have anything. */
const BUILT_IN = new Map();
for (const tag of "a button label summary".split(" ")) BUILT_IN.set(tag, May.CURSOR);
for (const tag of (
  "abbr article aside b blockquote cite code dd del details div dl dt em figcaption figure footer form h1 h2 h3 h4 h5 " +
  "h6 header i ins kbd li main mark nav ol p pre s samp section small span strong sub sup table tbody td tfoot th " +
  "thead time tr u ul var"
).split(" "))
  BUILT_IN.set(tag, 0);
for (const tag of ["button", "mark"]) addBits(BUILT_IN, tag, May.PAINT);

/** @type {Map<Document, Hints | null>} */
const currentHints = new Map();
/** @type {WeakMap<Document, unknown[]>} Holding on to the rules spares making their wrappers again. */
const heldRules = new WeakMap();

/**
 * The hints for the elements of a document that have nothing to do with a shadow root.
 * @param {Document} page
 * @param {boolean} isWorthReading Whether much of the page is to be looked at.
 * @returns {Hints | null} Null if a sheet cannot be read, or if asking the elements is cheaper.
 */
export function hintsFor(page, isWorthReading) {
  if (isWorthReading && !currentHints.has(page)) {
    const hints = new Hints();
    // A closed root that we do not know of can style its host and its children.
    withAutoClear(currentHints).set(
      page,
      hostInfo.informed && hostInfo.seesAllSheets && hints.read(page) ? hints : null,
    );
  }
  return currentHints.get(page) ?? null;
}

export class Hints {
  constructor() {
    this.everywhere = 0;
    /** @type {Map<string, number>} By the key of a subject: its tag, id or class. */
    this.keyed = new Map();
    /** @type {Map<string, number>} */
    this.attributes = new Map(["style", "popover", "hidden", "bgcolor"].map((name) => [name, May.ANYTHING]));
    /** @type {Map<string, number>} By the whole value of `class`. */
    this.classLists = new Map();
    /** @type {Map<Element | null, number>} */
    this.elements = new Map();
    /** @type {Map<string, number>} By the selectors that are to be matched. */
    this.queries = new Map();
    /** @type {string | null} Finds what may have generated text. Null if no selector can. */
    this.generators = "[style]";
  }

  /** @param {import("./markup.js").Markup} markup */
  of({ element, tag, names, classes, id }) {
    let may = (BUILT_IN.get(tag) ?? May.ANYTHING) | this.everywhere | (this.keyed.get(tag) ?? 0);
    for (let index = 0; index < names.length; index++) may |= this.attributes.get(names[index]) ?? 0;
    if (classes) may |= this.ofClasses(classes);
    if (id) may |= this.keyed.get(`#${id.toLowerCase()}`) ?? 0;
    return may | (this.elements.get(element) ?? 0);
  }

  /**
   * Whether an element with `May.GENERATE` matches a rule for generated text. A pseudo-element's style is slow to read.
   * @param {Element} element
   */
  mayGenerate(element) {
    try {
      return (
        !this.generators ||
        ((this.elements.get(element) ?? 0) & May.GENERATE) !== 0 ||
        !BUILT_IN.has(tagOf(element)) ||
        matches(element, this.generators)
      );
    } catch {
      this.generators = null;
      return true;
    }
  }

  /** @param {string} list */
  ofClasses(list) {
    let may = this.classLists.get(list);
    if (may === undefined) {
      may = 0;
      for (const name of list.toLowerCase().split(/[ \t\n\f\r]+/)) may |= this.keyed.get(`.${name}`) ?? 0;
      this.classLists.set(list, may);
    }
    return may;
  }

  /**
   * @param {Document} page
   * @returns {boolean} Whether all the rules were read.
   */
  read(page) {
    let budget = page.getElementsByTagName("*").length;
    /** @type {unknown[]} */
    const held = [];
    /** @type {CSSRuleList[]} */
    const lists = [];
    try {
      for (const sheet of [...page.styleSheets, ...page.adoptedStyleSheets]) lists.push(rulesOf(sheet));
      if (lists.reduce((count, list) => count + list.length, 0) > budget) return false;
      for (const list of lists) {
        const count = list.length;
        if ((budget -= count) < 0) return false;
        for (let index = 0; index < count; index++) {
          const rule = /** @type {CSSStyleRule & CSSImportRule} */ (list[index]);
          const { style } = rule;
          if (style) this.add(rule, hintBitsOf(style));
          const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
          held.push(rule, style, inner);
          if (inner?.length && mayApply(rule, page)) lists.push(inner);
        }
      }
    } catch {
      // The sheet has another origin, and no copy.
      return false;
    }
    heldRules.set(page, held);
    this.runQueries(page);
    for (const { effect } of page.getAnimations())
      this.elements.set(/** @type {KeyframeEffect} */ (effect)?.target, May.ANYTHING);
    return true;
  }

  /** @param {Document} page */
  runQueries(page) {
    for (const [query, may] of this.queries) {
      try {
        for (const element of page.querySelectorAll(query)) addBits(this.elements, element, may);
      } catch {
        this.everywhere |= may;
      }
    }
  }

  /**
   * @param {CSSRule | null} rule
   * @param {number} may
   * @param {string} [within] The pseudo-element of a rule that is nested in this one.
   */
  add(rule, may, within = "") {
    if (!may) return;
    while (rule && rule.type !== CSSRule.STYLE_RULE && !("start" in rule)) rule = rule.parentRule;
    const selectors = /** @type {CSSStyleRule | null} */ (rule)?.selectorText ?? "*";
    for (const { key, pseudo, query } of subjectsOf(selectors)) {
      const part = within || pseudo;
      const generates = part === "::before" || part === "::after";
      // The content of a `details` inherits through a box that is no element.
      if (part === "::details-content") this.everywhere |= may & ~(May.OVERFLOW | May.SCALE | May.GENERATE);
      const bits = generates ? may & May.GENERATE : part ? 0 : may;
      if (!bits) continue;
      if (bits & May.GENERATE) this.generators &&= query ? `${this.generators},${query}` : null;
      if (key === "&") this.add(rule?.parentRule ?? null, bits, part);
      else if (key[0] === "[") addBits(this.attributes, key.slice(1), bits);
      else if (/^[.#]/.test(key) || (key === query && key !== "*")) addBits(this.keyed, key, bits);
      else if (query && bits !== May.GENERATE && COMMON_KEYS.has(key) && this.queries.size < MAX_QUERIES)
        addBits(this.queries, query, bits);
      else if (key !== "*") addBits(this.keyed, key, bits);
      else this.everywhere |= bits;
    }
  }
}

/**
 * Whether the rules inside a rule can style an element as things stand. Those of an animation are seen in its targets.
 * @param {CSSRule} rule
 * @param {Document} page
 */
function mayApply(rule, page) {
  if (rule.type !== CSSRule.MEDIA_RULE) return rule.type !== CSSRule.KEYFRAMES_RULE;
  const { mediaText } = /** @type {CSSMediaRule} */ (rule).media;
  // Only its own sheet knows what a custom query means.
  return mediaText.includes("--") || page.defaultView?.matchMedia(mediaText).matches !== false;
}

/**
 * @template T
 * @param {Map<T, number>} hints
 * @param {T} key
 * @param {number} may
 */
function addBits(hints, key, may) {
  hints.set(key, (hints.get(key) ?? 0) | may);
}

/** @param {CSSStyleDeclaration} style */
function hintBitsOf(style) {
  let may = 0;
  for (let index = style.length; index-- > 0;) {
    const name = style[index];
    if (name.startsWith("margin-") && !PLAIN_MARGIN.test(style.getPropertyValue(name))) may |= May.MOVE;
    const bits = PROPERTIES.get(name);
    if (bits === undefined || (bits === May.DECORATE && PLAIN_DECORATION.test(style.getPropertyValue(name)))) continue;
    const value = name === "display" || name === "content" ? style.getPropertyValue(name) : "";
    if (name === "display" && value === "none") may |= May.HIDE;
    if (PLAIN_DISPLAY.test(value) || value === "none" || value === '""' || value === "normal") continue;
    may |= bits;
  }
  return may;
}
