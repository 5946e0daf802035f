// Tells a page's main content from the boilerplate of the site around it.
//
// The main content is the `main` landmark, or else the page from its heading on, without the site's boilerplate.
// Boilerplate is `nav`, `aside`, the page's own `header` and `footer`, and any block of mostly links that is named
// like them or is a narrow column at the side.
//
//
// A page that is mainly prose is an article. A reply gives its heading and then its first long paragraph, and
// skips most of what lies between. This is a guess, and the reply says that text is left out.

import { isRendered } from "./facts.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  flatContains,
  flatParentElement,
  isVisible,
  matches,
  nextElementOf,
  previousElementOf,
  roleOf,
  tagOf,
  textOf,
  walk,
} from "./tree.js";

const BOILERPLATE_KINDS = new Set("nav aside navigation complementary banner contentinfo".split(" "));
const BOILERPLATE_NAME =
  /(^|[^a-z])(nav|navbar|navigation|menu|sidebar|header|masthead|footer|breadcrumbs?|share|social|related)([^a-z]|$)/i;
const NAMED_CONTAINERS = new Set(["div", "ul", "ol", "section"]);
/** Boilerplate with fewer controls and characters than these costs less to show than to ask for. */
const MIN_BOILERPLATE_CONTROLS = 4;
const MIN_BOILERPLATE_LENGTH = 200;
/** What is named like boilerplate is so only if this share of its text is in controls. */
const MIN_LINK_DENSITY = 0.6;

/** In pixels. */
const SIDE_COLUMN = { minHeight: 150, margin: 100 };
const SYLLABIC_CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

const PHRASE_TAGS = new Set("a span b i em strong u small font mark sub sup code q cite abbr time".split(" "));
/** Elements whose text is no part of an article's body. */
const NOT_BODY_TAGS = new Set("a button select textarea label figcaption h1 h2 h3 h4 h5 h6 dialog svg".split(" "));
const MIN_PARAGRAPH_LENGTH = 70;
const MIN_ARTICLE_LENGTH = 400;
/** The search for an article ends at one of this length, or after this many nodes. */
const SURE_ARTICLE_LENGTH = 2500;
const MAX_ARTICLE_SEARCH_NODES = 20_000;
/** Up to this much text before the main content is kept, since it may be a message. */
export const MAX_PREAMBLE_LENGTH = 200;

export class MainContent {
  constructor() {
    /** @type {Map<Element, boolean>} */
    this.verdicts = new Map();
    this.landmark = mainLandmark();
    /** @type {Element} */
    this.root = this.landmark ?? document.body ?? document.documentElement;
    /** @type {Element | null} The heading of the article, or else the first of the highest level. */
    this.heading = null;
    /** @type {Element | null} The first paragraph of the article, if the page is mainly one. */
    this.paragraph = null;
    this.findArticle();
  }

  /**
   * Whether an element is navigation, a side bar, or the site's header or footer.
   * @param {Element} element
   * @param {string} tag
   */
  isBoilerplate(element, tag) {
    let verdict = this.verdicts.get(element);
    if (verdict === undefined) this.verdicts.set(element, (verdict = this.judge(element, tag)));
    return verdict;
  }

  /**
   * Whether an element lies in boilerplate, or outside the `main` landmark.
   * @param {Element} element
   */
  isAround(element) {
    let outer = flatParentElement(element);
    for (; outer && outer !== this.root; outer = flatParentElement(outer)) {
      if (this.isBoilerplate(outer, tagOf(outer))) return true;
    }
    return outer === null;
  }

  /**
   * Where the main content begins: as early as leaves little before its heading.
   * @returns {Node}
   */
  start() {
    // In a landmark, only an article is sure enough to skip to.
    const goal = this.paragraph ? (this.heading ?? this.paragraph) : (this.landmark ?? this.heading);
    if (!goal) return document;
    return [document, this.root].find((from) => this.lengthBetween(from, goal) <= MAX_PREAMBLE_LENGTH) ?? goal;
  }

  /**
   * How much text lies in `root` before `goal`, outside boilerplate. It counts no further than it must.
   * @param {Node} root
   * @param {Element} goal
   */
  lengthBetween(root, goal) {
    let length = 0;
    walk(root, (node, tag) => {
      if (node === goal || length > MAX_PREAMBLE_LENGTH) return STOP;
      length += dataOf(node).trim().length;
      return tag && this.isPassedOver(/** @type {Element} */ (node), tag) ? SKIP : undefined;
    });
    return length;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   */
  isPassedOver(element, tag) {
    return !isRendered(element, tag) || this.isBoilerplate(element, tag);
  }

  /**
   * @param {Element} element
   * @param {string} tag
   */
  judge(element, tag) {
    if (PHRASE_TAGS.has(tag) || tag === "p" || tag === "li") return false;
    const isMarked =
      BOILERPLATE_KINDS.has(roleOf(element) || tag) ||
      ((tag === "header" || tag === "footer") && !matches(element, ":is(article,main,section,dialog,[role]) *"));
    const names = () => `${attributeOf(element, "class") ?? ""} ${attributeOf(element, "id") ?? ""}`.slice(0, 300);
    const isSuspect = () => BOILERPLATE_NAME.test(names()) || isSideColumn(element);
    if (!isMarked && !(NAMED_CONTAINERS.has(tag) && isSuspect())) return false;
    if (flatContains(element, this.landmark)) return false;
    const find = (/** @type {string} */ selector) => [...Element.prototype.querySelectorAll.call(element, selector)];
    if (find("h1").some((heading) => !isSiteName(heading))) return false;
    // The header of a data grid is often named like a site's, and is full of controls too.
    const isColumnHeader = (/** @type {Element} */ it) => tagOf(it) === "th" || roleOf(it) === "columnheader";
    if (!isMarked && /header/i.test(names()) && find("th,[role]").some(isColumnHeader)) return false;
    const controls = find("a,button,input,select,[tabindex]").filter((it) => isVisible(it));
    const hasMany = controls.length >= MIN_BOILERPLATE_CONTROLS;
    if (isMarked) return hasMany || shownLengthOf(element) >= MIN_BOILERPLATE_LENGTH;
    const linked = () => controls.reduce((sum, control) => sum + shownLengthOf(control), 0);
    return hasMany && linked() >= MIN_LINK_DENSITY * shownLengthOf(element);
  }

  /** An article is the first container whose paragraphs are long together, if no table or editor comes before it. */
  findArticle() {
    /** @type {Map<Element, { length: number, headings: number }>} Each block, and how many headings precede it. */
    const blocks = new Map();
    /** @type {Map<Element | null, number>} */
    const containers = new Map();
    /** @type {Element[]} */
    const headings = [];
    let [budget, best] = [MAX_ARTICLE_SEARCH_NODES, 0];
    walk(this.root, (node, tag) => {
      if (budget-- === 0 || best >= SURE_ARTICLE_LENGTH) return STOP;
      const element = /** @type {Element} */ (node);
      if (tag && this.isPassedOver(element, tag)) return SKIP;
      if ((tag === "h1" || tag === "h2") && !isSiteName(element)) headings.push(element);
      if (tag) return isApplicationPart(element, tag) ? STOP : NOT_BODY_TAGS.has(tag) ? SKIP : undefined;
      const length = proseLengthOf(dataOf(node).trim());
      const block = length ? paragraphOf(node) : null;
      if (!block) return undefined;
      const known = blocks.get(block) ?? { length: 0, headings: headings.length };
      const counted = known.length >= MIN_PARAGRAPH_LENGTH ? known.length : 0;
      known.length += length;
      blocks.set(block, known);
      if (known.length < MIN_PARAGRAPH_LENGTH) return undefined;
      const container = containerOf(block);
      containers.set(container, (containers.get(container) ?? 0) + known.length - counted);
      best = Math.max(best, containers.get(container) ?? 0);
      return undefined;
    });
    const enough = Math.max(MIN_ARTICLE_LENGTH, Math.min(best, SURE_ARTICLE_LENGTH) / 4);
    const first = [...blocks].find(
      ([block, { length }]) => length >= MIN_PARAGRAPH_LENGTH && (containers.get(containerOf(block)) ?? 0) >= enough,
    );
    const before = first ? headings.slice(0, first[1].headings).reverse() : headings;
    const title = foldedTextOf(document.title);
    const isInTitle = (/** @type {Element} */ heading) => {
      const text = foldedTextOf(textOf(heading));
      return text.length >= 10 && title.includes(text);
    };
    this.paragraph = first?.[0] ?? null;
    this.heading = (first && before.find(isInTitle)) ?? before.find((heading) => tagOf(heading) === "h1") ?? null;
  }
}

/** The document's first `main` element or landmark that shows. */
export function mainLandmark() {
  const candidates = [...document.querySelectorAll("main,[role*=main i]")];
  const isMain = (/** @type {Element} */ element) => tagOf(element) === "main" || roleOf(element) === "main";
  return candidates.find((element) => isMain(element) && isRendered(element, "")) ?? null;
}

/**
 * Whether a heading is the site's logo: it has no words, or only links to the front page.
 * @param {Element} heading
 */
function isSiteName(heading) {
  const link = heading.querySelector("a[href]") ?? heading.closest("a[href]");
  return !textOf(heading).trim() || /** @type {HTMLAnchorElement | null} */ (link)?.pathname === "/";
}

/**
 * Whether an element holds records or takes a text, so that any prose after it is not what the page is for.
 * @param {Element} element
 * @param {string} tag
 */
function isApplicationPart(element, tag) {
  if (tag === "table") return element.querySelector(":scope > thead,:scope > * > tr > th") !== null;
  return tag === "textarea" || /grid$/.test(roleOf(element));
}

/**
 * Whether an element is a tall, narrow column at an edge of the window, beside a much wider one.
 * @param {Element} element
 */
function isSideColumn(element) {
  const neighbours = [previousElementOf(element), nextElementOf(element)].flatMap((it) => it ?? []);
  if (!neighbours.length) return false;
  const { left, right, top, width, height } = boxOf(element);
  const isAtEdge = Math.min(left, innerWidth - right) < SIDE_COLUMN.margin;
  if (!isAtEdge || width > innerWidth / 3 || height < SIDE_COLUMN.minHeight) return false;
  return neighbours.map(boxOf).some((box) => box.width > 2 * width && Math.abs(box.top - top) < SIDE_COLUMN.margin);
}

/**
 * A length in letters of an alphabet. A character that is a syllable or a word says more.
 * @param {string} text
 */
function proseLengthOf(text) {
  return text.length + 2 * (text.match(SYLLABIC_CHARACTER)?.length ?? 0);
}

/** @param {Node} text */
function paragraphOf(text) {
  let block = flatParentElement(text);
  while (block && PHRASE_TAGS.has(tagOf(block))) block = flatParentElement(block);
  return block;
}

/**
 * The element around a paragraph and its like, past any wrappers of its own.
 * @param {Element} paragraph
 */
function containerOf(paragraph) {
  let outer = paragraph;
  for (let levels = 0; levels < 3 && !previousElementOf(outer) && !nextElementOf(outer); levels++) {
    outer = flatParentElement(outer) ?? outer;
  }
  return flatParentElement(outer);
}

/** @param {Element} element */
function shownLengthOf(element) {
  return String(/** @type {HTMLElement} */ (element).innerText ?? "").replace(/\s+/g, "").length;
}

/** @param {string} text */
function foldedTextOf(text) {
  return text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
}
