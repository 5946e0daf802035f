// A page's own signs that it is at work: `aria-busy`, a progress bar, a spinner, or an empty shell.

import { hasArea, intersection } from "../../dom-reader/collector/boxes.js";
import { CHECK_PAINTED, CHECK_VISIBLE, hasPaintedText } from "../../dom-reader/collector/controls.js";
import { UNRENDERED } from "../../dom-reader/collector/facts.js";
import { toViewport, viewportBox } from "../../dom-reader/collector/geometry.js";
import {
  SKIP,
  STOP,
  attributeOf,
  boxOf,
  dataOf,
  flatParentElement,
  isAttached,
  isClosedHost,
  isVisible,
  lastElementOf,
  matches,
  roleOf,
  tagOf,
  textOf,
  walk,
} from "../../dom-reader/collector/tree.js";
import { activity, isTicking } from "../../dom-reader/collector/watch.js";
import { namesSpinner, namesWork, saysWorking, trailsOff } from "./work-words.js";

/** A turn that takes longer than this is a decoration's, in milliseconds. */
const MAX_SPINNER_TURN_MS = 2500;
/** A progress bar that stands still for this long shows an amount, and no work. */
const MAX_PROGRESS_PAUSE_MS = 1500;
const MAX_NODES_SEARCHED_FOR_HINTS = 2000;
const MAX_NODES_IN_SHELL = 2000;
const CONTENT_TAGS = new Set("input select textarea button canvas video iframe frame embed object".split(" "));

const markedSigns = {
  /** The revision of the page for which `elements` holds. */
  revision: -1,
  /** @type {Element[]} Those that are `aria-busy`, or are progress bars. */
  elements: [],
  /** @type {Set<Element>} Those that showed work before the action. */
  old: new Set(),
  /** @type {Map<Element, { value: number, movedAt: number }>} */
  progress: new Map(),
};

/**
 * The elements that may declare work. The page is searched again only after a change.
 * @param {Document[]} pages
 */
export function markedElements(pages) {
  if (markedSigns.revision !== activity.revision) {
    markedSigns.revision = activity.revision;
    markedSigns.elements = [...pages, ...activity.shadowRoots]
      .flatMap((root) => [...root.querySelectorAll("[aria-busy=true],progress,[role*=progressbar i]")])
      .filter((element) => matches(element, "[aria-busy=true],progress") || roleOf(element) === "progressbar")
      .slice(0, 200);
  }
  return markedSigns.elements;
}

/** @param {Element} element */
function isInView(element) {
  if (!isAttached(element) || !isVisible(element, CHECK_PAINTED)) return false;
  return hasArea(intersection(toViewport(boxOf(element), element), viewportBox()));
}

/**
 * How far a progress bar has come, from 0 to 1, or null if it does not say.
 * @param {Element} bar
 */
function progressOf(bar) {
  const { position } = /** @type {HTMLProgressElement} */ (bar);
  if (tagOf(bar) === "progress") return position < 0 ? null : position;
  const value = parseFloat(attributeOf(bar, "aria-valuenow") ?? "");
  return Number.isNaN(value) ? null : value / (parseFloat(attributeOf(bar, "aria-valuemax") ?? "") || 100);
}

/** @param {Element} element */
function declaresWork(element) {
  if (attributeOf(element, "aria-busy") === "true") return isVisible(element, CHECK_VISIBLE);
  return progressOf(element) === null && isInView(element) && !isCountdown(element);
}

/**
 * Whether a bar runs once through a time that was fixed in advance, as a toast's does. It waits for no work.
 * @param {Element} bar
 */
function isCountdown(bar) {
  const timings = bar.getAnimations({ subtree: true }).map(({ effect }) => effect?.getComputedTiming());
  const isTimed = (/** @type {ComputedEffectTiming | undefined} */ timing) =>
    timing?.iterations === 1 && Number(timing.duration) > MAX_PROGRESS_PAUSE_MS;
  return timings.some(isTimed) && timings.every((timing) => timing?.iterations !== Infinity);
}

/**
 * Whether a progress bar has just started, or has just moved on its own.
 * @param {Element} bar
 */
function isAdvancing(bar) {
  const [value, now, last] = [progressOf(bar), performance.now(), markedSigns.progress.get(bar)];
  if (value === null || value >= 1 || !isInView(bar)) return false;
  const hasStarted = value === 0 && activity.acting && !markedSigns.old.has(bar);
  const movedAt = last ? (last.value >= value ? last.movedAt : now) : hasStarted ? now : -Infinity;
  markedSigns.progress.set(bar, { value, movedAt });
  // A bar that was on its way before the action ticks.
  return now - movedAt < MAX_PROGRESS_PAUSE_MS && !isTicking(bar, now);
}

/**
 * Notes the signs that show before an action, and so are not its own.
 * @param {Document[]} pages
 */
export function rememberSigns(pages) {
  const isShown = (/** @type {Element} */ element) =>
    declaresWork(element) || (progressOf(element) !== null && isInView(element));
  markedSigns.old = new Set(markedElements(pages).filter(isShown));
  markedSigns.progress.clear();
}

/** @param {Element} element */
function namesOf(element) {
  const names = ["class", "id", "data-testid", "data-status", "data-state"];
  return names.map((name) => attributeOf(element, name)?.slice(0, 300) ?? "").join(" ");
}

/**
 * Whether an animation goes round for ever, or belongs to something that is named as a spinner.
 * @param {Animation} animation
 */
function isSpinner(animation) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  const timing = effect?.getComputedTiming();
  const { target } = effect ?? {};
  if (!effect || !target || timing?.iterations !== Infinity || animation.playState !== "running") return false;
  const turns = () =>
    effect
      .getKeyframes()
      .some((frame) => frame.rotate || frame.strokeDashoffset || /rotate/.test(String(frame.transform)));
  const parent = flatParentElement(target) ?? target;
  const names = `${namesOf(target)} ${namesOf(parent)} ${/** @type {CSSAnimation} */ (animation).animationName}`;
  return Number(timing.duration) <= MAX_SPINNER_TURN_MS && (turns() || namesSpinner(names)) && isInView(target);
}

/**
 * Whether an element is only a drawing with no motion of its own. One that CSS turns is a sign by its animation.
 * @param {Element} element
 */
function isStillIcon(element) {
  const drawing = lastElementOf(element);
  if (!drawing || tagOf(drawing) !== "svg" || tagOf(element) === "button" || textOf(element).trim()) return false;
  return drawing.querySelector("animate,animateTransform") === null;
}

/**
 * Whether an element is, or lies in, something that a click would work.
 * @param {Element | null} element
 */
export function isInCommand(element) {
  for (let at = element; at; at = flatParentElement(at)) {
    if (matches(at, "a[href],button:enabled") || /^(button|link|option|menuitem.*)$/.test(roleOf(at))) return true;
  }
  return false;
}

/** Whether something that the action added or changed speaks of work, by its words or its class. */
function hintsAtWork() {
  let budget = MAX_NODES_SEARCHED_FOR_HINTS;
  const hints = (/** @type {Element} */ element) => {
    const labels = ["aria-label", "alt", "title"].map((name) => attributeOf(element, name) ?? "");
    const words = lastElementOf(element) ? labels : [...labels, textOf(element)];
    // The shapes of an icon may be named for states that it does not show.
    const isShape = /** @type {SVGElement} */ (element).ownerSVGElement != null;
    const names = isShape ? "" : namesOf(element);
    // On an item with words of its own, a class such as `running` is that record's status.
    const isIndicator = () => namesSpinner(names) || tagOf(element) === "button" || !textOf(element).trim();
    // On a command, dots say that it will ask for more.
    const isSaid = words.some(saysWorking) || (words.some(trailsOff) && !isInCommand(element));
    const isNamed = (namesWork(names) && isIndicator() && !isStillIcon(element)) || isSaid;
    return isNamed && isInView(element) && !(/** @type {HTMLElement} */ (element).isContentEditable);
  };
  for (const element of activity.touched) {
    if (!isAttached(element)) continue;
    if (hints(element)) return true;
    let [found, room] = [false, activity.added.has(element) ? 40 : 0];
    walk(element, (node, tag) => {
      if (room-- <= 0 || budget-- <= 0) return STOP;
      found = tag !== "" && hints(/** @type {Element} */ (node));
      return found ? STOP : undefined;
    });
    if (found) return true;
  }
  return false;
}

/**
 * @param {Document[]} pages
 * @param {Animation[]} newAnimations Those that began with the action.
 * @returns {Protocol.WorkSign} `hinted` where only a word or a class speaks of work, which may as well be a record's status.
 */
export function signOfWork(pages, newAnimations) {
  const marked = markedElements(pages);
  const isDeclared = marked.some((element) => !markedSigns.old.has(element) && declaresWork(element));
  // Each bar is looked at, so that its next move is noticed.
  const advancing = marked.filter(isAdvancing);
  if (isDeclared || advancing.length || newAnimations.slice(0, 200).some(isSpinner)) return "shown";
  return hintsAtWork() ? "hinted" : "none";
}

/**
 * Whether an element shows nothing to read, operate or look at, but for word that it is loading.
 * @param {Element} root
 */
function isBlank(root) {
  let budget = MAX_NODES_IN_SHELL;
  return !walk(root, (node, tag) => {
    if (budget-- === 0) return STOP;
    const element = /** @type {Element} */ (tag ? node : flatParentElement(node));
    if (UNRENDERED.has(tag)) return SKIP;
    const isContent = tag
      ? CONTENT_TAGS.has(tag) || isClosedHost(element) || (matches(element, "img,svg") && boxOf(element).width > 200)
      : /\S/.test(dataOf(node)) && !saysWorking(dataOf(node)) && !trailsOff(dataOf(node));
    return isContent && element && (!tag || isVisible(element)) && hasPaintedText(element) ? STOP : undefined;
  });
}

/**
 * What a script has yet to fill.
 * @returns {Protocol.EmptyPart}
 */
export function emptyPart() {
  if (!document.body || !document.scripts.length) return "none";
  if (isBlank(document.body)) return "page";
  const main = document.getElementsByTagName("main")[0] ?? document.querySelector("#root,#app");
  return main && isVisible(main) && isBlank(main) ? "main" : "none";
}
