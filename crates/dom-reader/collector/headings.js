// Whether a control stands under a heading, or only after it.

import { isRootOrBody } from "./geometry.js";
import { SKIP, STOP, dataOf, flatContains, flatParentElement, roleOrTagOf, tagOf, textOf, walk } from "./tree.js";

export const SECTION_KINDS = new Set(
  (
    "article section aside nav main dialog li tr form fieldset " +
    "region complementary navigation alertdialog listitem row tabpanel"
  ).split(" "),
);
/** Landmarks that are about the site or the moment, and not about what a heading outside them names. */
const APART_KINDS = new Set("aside nav dialog alertdialog complementary navigation banner contentinfo".split(" "));
export const HEADINGS = "h1,h2,h3,h4,h5,h6,[role*=heading i]";
/** How much longer than its heading the text of a title bar may be. */
const MAX_TITLE_BAR_EXCESS = 120;
/** How many controls of a branch are compared with the one in question. */
const MAX_TWINS_COMPARED = 200;

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {Element | null}
 */
export function firstMatchIn(element, selector) {
  return Element.prototype.querySelector.call(element, selector);
}

/**
 * Whether the last heading before a control is that of the control's own section, and not of a neighbour.
 * @param {Element} heading
 * @param {Element} control
 */
export function isUnderHeading(heading, control) {
  /** @type {Element[]} */
  const aroundControl = [];
  for (let outer = flatParentElement(control); outer; outer = flatParentElement(outer)) aroundControl.push(outer);
  if (flatContains(heading, control) || flatContains(control, heading)) return true;
  // The branch is the heading's outermost wrapper that does not hold the control.
  let branch = heading;
  let common = flatParentElement(heading);
  for (; common && !aroundControl.includes(common); common = flatParentElement(common)) branch = common;
  if (!common) return false;
  const isAtTop = isRootOrBody(common);
  const between = aroundControl.slice(0, aroundControl.indexOf(common)).map(roleOrTagOf);
  if (between.some((kind) => APART_KINDS.has(kind) || (isAtTop && kind === "footer"))) return false;
  if (branch === heading || /^(header|hgroup|summary|legend|caption)$/.test(tagOf(branch))) return true;
  const isSection = SECTION_KINDS.has(roleOrTagOf(branch));
  if (isSection && between.includes(roleOrTagOf(branch))) return false;
  if (isTitleBar(branch, heading) && !holdsTwin(branch, control)) return !isSection || isFrameOfHeading(branch);
  // The top of a card may hold more than its title.
  const isCard = !isAtTop && roleOrTagOf(common) !== "main" && firstMatchIn(common, HEADINGS) === heading;
  return isCard && !isSection && !holdsTwin(branch, control);
}

/**
 * Whether an element holds little text beside its heading. It may be most of the page, so counting ends early.
 * @param {Element} branch
 * @param {Element} heading
 */
function isTitleBar(branch, heading) {
  let room = MAX_TITLE_BAR_EXCESS;
  return !walk(branch, (node) =>
    node === heading ? SKIP : (room -= dataOf(node).trim().length) < 0 ? STOP : undefined,
  );
}

/**
 * Whether a section only frames its heading, and has no paragraph or list of its own.
 * @param {Element} section
 */
function isFrameOfHeading(section) {
  return tagOf(section) === "section" && firstMatchIn(section, "p,ul,ol") === null;
}

/**
 * @param {Element} branch
 * @param {Element} control
 */
function holdsTwin(branch, control) {
  const [tag, text] = [tagOf(control), textOf(control).trim()];
  const alike = Element.prototype.getElementsByTagName.call(branch, tag);
  for (let index = 0; index < MAX_TWINS_COMPARED && alike[index]; index++) {
    if (textOf(alike[index]).trim() === text) return true;
  }
  return false;
}
