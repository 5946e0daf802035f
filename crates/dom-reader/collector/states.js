// How a control looks, where only that shows its state: the knob of a switch, and the one of a row that stands out.

import { Appearance } from "./appearance.js";
import { attributeOf, boxOf, flatParentElement, matches, styleOf, tagOf, textOf, withAutoClear } from "./tree.js";

/** The size of a switch's track in pixels, and its width as a multiple of its height. */
const TRACK = { minHeight: 10, maxHeight: 44, minRatio: 1.4, maxRatio: 2.8 };
const MAX_SWITCH_ELEMENTS = 6;
/** Of two, either may be the odd one. */
const CHOICES = { min: 3, max: 16 };
const MAX_WRAPPERS = 2;
const MAX_LOOK_ELEMENTS = 4;
/** Controls whose markup can give their state, or that have none. */
const DECLARES_STATE =
  "input,select,textarea,summary,:disabled,form button:not([type=button]),[aria-checked],[aria-selected]," +
  "[aria-pressed],[aria-current],[aria-expanded],[aria-disabled=true],[contenteditable]";

/** @type {Map<Element, Element | null>} The odd child of each element. */
const oddChildren = new Map();

/**
 * @param {Element} control
 * @returns {number} Bits of `Appearance`.
 */
export function apparentStateOf(control) {
  if (matches(control, DECLARES_STATE)) return 0;
  return knobOf(control) || (isOddOne(control) ? Appearance.ODD_ONE : 0);
}

/**
 * At which end of a rounded track a round knob is, or 0 if the control is no such thing.
 * @param {Element} control
 */
export function knobOf(control) {
  if (matches(control, "a,input,select,textarea") || textOf(control).trim()) return 0;
  const inside = [...Element.prototype.querySelectorAll.call(control, "*")];
  if (inside.length > MAX_SWITCH_ELEMENTS || inside.some((part) => tagOf(part) === "input")) return 0;
  const track = [control, ...inside].find(isTrack);
  if (!track) return 0;
  const { x, width, height } = boxOf(track);
  const isKnob = (/** @type {{ width: number, height: number }} */ knob) =>
    Math.abs(knob.width - knob.height) <= 2 && knob.height >= height / 2 && knob.width < 0.8 * width;
  const drawn = ["::before", "::after"].map((pseudo) => pseudoBoxOf(track, pseudo, x));
  const knob = [...inside.map(boxOf), ...drawn].find(isKnob);
  const offset = knob ? knob.x + knob.width / 2 - (x + width / 2) : 0;
  if (!(Math.abs(offset) >= 2)) return 0;
  return offset > 0 === (styleOf(track).direction === "ltr") ? Appearance.KNOB_AT_END : Appearance.KNOB_AT_START;
}

/** @param {Element} element */
function isTrack(element) {
  const { width, height } = boxOf(element);
  const fits = height >= TRACK.minHeight && height <= TRACK.maxHeight;
  if (!fits || width < TRACK.minRatio * height || width > TRACK.maxRatio * height) return false;
  return parseFloat(styleOf(element).borderTopLeftRadius) >= height / 3;
}

/**
 * Where a positioned `::before` or `::after` lies across an element whose own left edge is at `left`.
 * @param {Element} element
 * @param {string} pseudo
 * @param {number} left
 */
function pseudoBoxOf(element, pseudo, left) {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none") return { x: 0, width: 0, height: 0 };
  const shifts = [style.left, style.marginLeft, style.translate].map((length) => parseFloat(length) || 0);
  const x = shifts.reduce((total, shift) => total + shift, left + new DOMMatrix(style.transform).e);
  return { x, width: parseFloat(style.width), height: parseFloat(style.height) };
}

/** @param {Element} control */
function isOddOne(control) {
  let [item, group] = [control, flatParentElement(control)];
  for (let levels = 0; group?.childElementCount === 1 && levels < MAX_WRAPPERS; levels++) {
    [item, group] = [group, flatParentElement(group)];
  }
  if (!group || group.childElementCount < CHOICES.min || group.childElementCount > CHOICES.max) return false;
  if (!oddChildren.has(group)) withAutoClear(oddChildren).set(group, oddChildOf(group));
  return oddChildren.get(group) === item;
}

/**
 * The one child that is painted otherwise than its like siblings, and not just for being under the pointer.
 * @param {Element} group
 */
function oddChildOf(group) {
  const items = [...group.children].filter((child) => child.checkVisibility());
  if (items.length < CHOICES.min || items.some((item) => tagOf(item) !== tagOf(items[0]))) return null;
  // A logo stands out among links with words, and is not chosen.
  if (new Set(items.map((item) => textOf(item).trim() === "")).size > 1) return null;
  const chains = items.map(chainOf);
  if (
    new Set(
      chains.map((chain) =>
        chain
          .slice(0, MAX_WRAPPERS + 1)
          .map(tagOf)
          .join(),
      ),
    ).size > 1
  )
    return null;
  if (chains.some((chain) => chain.some((part) => matches(part, DECLARES_STATE)))) return null;
  const markups = chains.map((chain) =>
    chain.map((part) => `${attributeOf(part, "class")}${attributeOf(part, "style")}`).join(),
  );
  if (new Set(markups).size === 1) return null;
  const looks = chains.map((chain) => chain.map(paintOf).join());
  const isOnlyHovered = (/** @type {number} */ index) =>
    matches(items[index], ":hover") && markups.filter((markup) => markup === markups[index]).length > 1;
  const compared = items.map((_, index) => index).filter((index) => !isOnlyHovered(index));
  const groups = [...Map.groupBy(compared, (index) => looks[index]).values()];
  const odd = groups.filter((alike) => alike.length === 1);
  return groups.length === 2 && odd.length === 1 ? items[odd[0][0]] : null;
}

/**
 * An item and the elements that are alone in it.
 * @param {Element} item
 */
function chainOf(item) {
  const chain = [item];
  while (item.childElementCount === 1 && chain.length < MAX_LOOK_ELEMENTS && tagOf(item) !== "svg") {
    chain.push((item = /** @type {Element} */ (item.firstElementChild)));
  }
  return chain;
}

/** @param {Element} element */
function paintOf(element) {
  const { backgroundColor, color, fontWeight, boxShadow } = styleOf(element);
  return `${backgroundColor} ${color} ${fontWeight} ${boxShadow}`;
}
