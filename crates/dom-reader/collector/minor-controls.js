// Which controls a reply only counts, where it has many to tell of. The list has them all.

import { intersects } from "./boxes.js";
import { Reason } from "./controls.js";
import { isField } from "./facts.js";
import { attributeOf, matches, roleOf, textOf } from "./tree.js";

/** @typedef {import("./controls.js").Control} Control */

/** From this many in a row, controls without words are a tool bar or a chart. */
const MIN_ICON_RUN = 5;
const FIELD_ROLES = new Set("textbox searchbox combobox spinbutton slider checkbox radio switch listbox".split(" "));
/** Among more new controls than these, a reply counts the nameless plain ones, and the tool bars too. */
const MAX_CHANGES_WITH_NAMELESS = 8;
const MAX_CHANGES_WITH_ICONS = 20;

/** @param {Control} control */
function isWordless(control) {
  const { element, scrolls } = control;
  return !scrolls && !/\S/.test(textOf(element)) && !isFormPart(control) && !/\S/.test(wordsInShadowOf(element));
}

/** @param {Element} element */
function wordsInShadowOf(element) {
  const shown = [...(element.shadowRoot?.children ?? [])].filter((child) => child.localName !== "style");
  return shown.map(textOf).join("");
}

/**
 * Whether a control takes a value, or sends a form.
 * @param {Control} control
 */
export function isFormPart({ element, tag, reason }) {
  if (tag === "a" || reason < Reason.ROLE) return false;
  if (tag === "button")
    return /** @type {HTMLButtonElement} */ (element).type === "submit" && matches(element, "form *");
  return (
    tag === "input" ||
    isField(element, tag) ||
    FIELD_ROLES.has(roleOf(element)) ||
    matches(element, "[contenteditable]")
  );
}

/**
 * Whether a plain control is drawn in the place of the checkbox or radio button just before it.
 * @param {Control} control
 * @param {Control | undefined} previous
 */
function replacesNativeControl({ reason, box }, previous) {
  if (reason > Reason.CURSOR || previous?.tag !== "input") return false;
  return matches(previous.element, "[type=checkbox],[type=radio]") && intersects(box, previous.box);
}

/**
 * The controls that a reply can do without: long runs of icons, what is drawn for a checkbox, and a picture that links
 * where the words beside it do.
 * @param {Control[]} controls
 */
export function minorControls(controls) {
  /** @type {Set<Element>} */
  const minor = new Set();
  /** @type {Element[]} */
  let run = [];
  controls.forEach((control, index) => {
    const { element, tag } = control;
    const isIcon = isWordless(control) && control.inner === 0;
    if (control.dialog !== controls[index - 1]?.dialog) run = [];
    const address = isIcon && tag === "a" ? attributeOf(element, "href") : null;
    const isTwin = (/** @type {Control} */ other) =>
      attributeOf(other.element, "href") === address && !isWordless(other);
    if (address && controls.slice(Math.max(index - 2, 0), index + 3).some(isTwin)) minor.add(element);
    if (isIcon && replacesNativeControl(control, controls[index - 1])) minor.add(element);
    if (!isIcon || (address && element.querySelector("img"))) run = [];
    else if (run.push(element) >= MIN_ICON_RUN) for (const icon of run.slice(-MIN_ICON_RUN)) minor.add(icon);
  });
  return minor;
}

/**
 * The same among the controls that an action has brought.
 * @param {Control[]} added
 */
export function minorChanges(added) {
  const isNameless = (/** @type {Control} */ control) =>
    control.reason <= Reason.CURSOR && isWordless(control) && !matches(control.element, "[title],[aria-label]");
  const nameless = added.length > MAX_CHANGES_WITH_NAMELESS ? added.filter(isNameless) : [];
  const icons = added.length > MAX_CHANGES_WITH_ICONS ? minorControls(added) : [];
  return new Set([...icons, ...nameless.map(({ element }) => element)]);
}
