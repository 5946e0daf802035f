// What the page is still doing. `Settle` in Rust decides what that means.

import { calls } from "../../dom-reader/collector/calls.js";
import { changes, forget, remember } from "../../dom-reader/collector/changes.js";
import { elementsWithTag, frameDocument, hostInfo } from "../../dom-reader/collector/tree.js";
import { notePress } from "../../dom-reader/collector/look.js";
import { activity, clearTouched, watch } from "../../dom-reader/collector/watch.js";
import { dropEchoes, liveMessages, resumeNotingAppearances, takeAppearances } from "./transient-text.js";
import { emptyPart, markedElements, rememberSigns, signOfWork } from "./signs.js";

/** An animation that lasts longer than this is no transition, in milliseconds. */
const MAX_TRANSITION_MS = 1500;
/** Transitions of these properties move nothing and hide nothing. */
const PAINT_ONLY = /color|shadow|background|outline|fill|stroke|filter|decoration|radius/;

const INPUT_EVENTS =
  "pointerdown mousedown pointerup mouseup click keydown keyup beforeinput input change submit".split(" ");

/** @type {WeakSet<Animation>} */
let oldAnimations = new WeakSet();
let scrollEvents = 0;
let followedDownload = false;
/** False once a frame that was asked for has not come, until one does. */
let drawsFrames = true;
/** `activity.changes` as of the last answer of `calls.activity`. */
let probedChanges = 0;

/**
 * Resolves once a frame has been drawn, or soon after if the page draws none. A visible page that has not missed
 * its last frame gets a longer timeout, since it is only late.
 */
export function nextFrame() {
  const timeout = drawsFrames && window === top && !document.hidden ? 1000 : 100;
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve((drawsFrames = false)), timeout);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve((drawsFrames = true));
    });
  });
}

/** Resolves once the page's queued tasks have run: with false if they do not run out. */
function tasksDone() {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(false), 100);
    const done = () => {
      clearTimeout(timer);
      resolve(true);
    };
    /** @type {any} */ (window).scheduler.postTask(done, { priority: "background" });
  });
}

/** The page's document and those of its readable frames. */
function documents() {
  const found = [document];
  for (const page of found) {
    const roots = [page, ...activity.shadowRoots].filter((root) => root === page || root.ownerDocument === page);
    for (const frame of roots.flatMap((root) => [
      ...elementsWithTag(root, "iframe"),
      ...elementsWithTag(root, "frame"),
    ])) {
      const inner = frameDocument(frame);
      if (inner && found.length < 50) found.push(inner);
    }
  }
  return found;
}

/** @param {Document[]} pages */
function animationsIn(pages) {
  return [...pages, ...activity.shadowRoots].flatMap((root) => root.getAnimations());
}

/**
 * Sends a message to `timers.js` and `messages.js` in the page's world, and returns the rows of numbers that they report.
 * @param {Document} page
 * @param {"acting" | "idle" | "timers" | "pending" | "messages"} message
 * @param {number} [columns]
 */
function sendToPageWorld(page, message, columns) {
  let report = "";
  const listen = (/** @type {Event} */ event) => (report = String(/** @type {CustomEvent} */ (event).detail));
  page.defaultView?.addEventListener(`${hostInfo.timerChannel}-report`, listen);
  page.defaultView?.dispatchEvent(new CustomEvent(hostInfo.timerChannel, { detail: message }));
  page.defaultView?.removeEventListener(`${hostInfo.timerChannel}-report`, listen);
  const rows = report ? report.split(";", 1000).map((row) => row.split(",").map(Number)) : [];
  return rows.filter((row) => row.length === columns && row.every((number) => Number.isFinite(number)));
}

/** @param {Document} page */
function timersOf(page) {
  return sendToPageWorld(page, "timers", 4).map(([delay, remaining, rounds, habitual]) => ({
    delay,
    remaining,
    rounds: rounds >>> 0,
    habitual: habitual > 0,
  }));
}

/**
 * @param {Document} page
 * @returns {Protocol.MessagesReport[]}
 */
function messagesOf(page) {
  const rows = sendToPageWorld(page, "messages", 5);
  return rows.map(([age, id, origin, kind, content]) => [age, id >>> 0, origin & 3, kind >>> 0, content >>> 0]);
}

/** @param {Event} event */
function noteInput(event) {
  if (!activity.acting || !event.isTrusted) return;
  activity.input = event;
  if (event.type === "input") dropEchoes();
  if (/^(pointerdown|keydown|beforeinput)$/.test(event.type)) notePress(event);
}

function noteScroll() {
  scrollEvents++;
}

/**
 * A link with `download` starts no navigation that CDP tells of. It need not be in the document, either.
 * @param {Event & { downloadRequest?: string | null }} event
 */
function noteDownload(event) {
  followedDownload ||= activity.acting && event.isTrusted && typeof event.downloadRequest === "string";
}

/** A wait goes on watching the work of the action before it. */
calls.beginAction = (layout, isWait) => {
  const appearances = takeAppearances(false);
  const controls = remember({ layout, isWait });
  const pages = documents();
  resumeNotingAppearances();
  if (!isWait) {
    clearTouched();
    rememberSigns(pages);
    oldAnimations = new WeakSet(animationsIn(pages));
  }
  for (const page of pages) {
    sendToPageWorld(page, "acting");
    /** @type {any} */ (page.defaultView)?.navigation?.addEventListener("navigate", noteDownload);
    for (const type of INPUT_EVENTS) page.defaultView?.addEventListener(type, noteInput, true);
  }
  return { appearances, controls };
};

calls.endAction = () => {
  for (const page of documents()) {
    sendToPageWorld(page, "idle");
    for (const type of INPUT_EVENTS) page.defaultView?.removeEventListener(type, noteInput, true);
  }
  followedDownload = false;
  forget();
  calls.releaseGuard();
};

/**
 * Lets the page draw a frame and run its tasks, and gives the timers that may be yet to run.
 * @param {Document[]} pages
 */
async function runFrame(pages) {
  const pending = () => pages.flatMap((page) => timersOf(page));
  await nextFrame();
  // A timer counts as fired once it is due. Only one that is due by now is sure to run among the tasks.
  const earlier = pending();
  const drained = await tasksDone();
  return { drained, timers: [...earlier, ...pending()] };
}

calls.activity = async (hasJustLoaded) => {
  const pages = documents();
  for (const page of pages) {
    watch(page);
    page.addEventListener("scroll", noteScroll, { capture: true, passive: true });
  }
  const before = activity.changes + scrollEvents;
  const frame = runFrame(pages);
  // While the frame is awaited, this search costs no time.
  markedElements(pages);
  let { drained, timers } = await frame;
  // A script that animates by a timer may skip a frame.
  const animates = timers.some(({ delay, rounds, habitual }) => delay < 50 && rounds > 0 && !habitual);
  for (let frames = 0; animates && frames < 3 && activity.changes + scrollEvents === before; frames++) {
    ({ drained, timers } = await runFrame(pages));
  }
  for (const page of pages) page.removeEventListener("scroll", noteScroll, true);
  const animations = animationsIn(pages).filter((animation) => !oldAnimations.has(animation));
  const remaining = animations.map((animation) => {
    const property = /** @type {CSSTransition} */ (animation).transitionProperty ?? "";
    if (animation.playState !== "running" || PAINT_ONLY.test(property)) return 0;
    const end = Number(animation.effect?.getComputedTiming().endTime);
    return end <= MAX_TRANSITION_MS ? Math.max(1, end - Number(animation.currentTime)) || 0 : 0;
  });
  const downloads = followedDownload;
  followedDownload = false;
  probedChanges = activity.changes;
  return {
    moved: !drained || activity.changes + scrollEvents !== before,
    animating: remaining.reduce((longest, ms) => Math.max(longest, ms), 0),
    timers,
    downloads,
    sign: signOfWork(pages, animations),
    empty: hasJustLoaded ? emptyPart() : "none",
    messages: pages.flatMap((page) => messagesOf(page)),
    notes: liveMessages(),
    unchanged: performance.now() - activity.changedAt,
  };
};

calls.isAtRest = async () => {
  const pages = documents();
  const hasNoTimer = (/** @type {Document} */ page) => sendToPageWorld(page, "pending", 1)[0]?.[0] === 0;
  const isStill = () =>
    pages.every(hasNoTimer) && animationsIn(pages).every(({ playState }) => playState !== "running");
  // A timer that has just come due is no longer counted, and may set the next.
  return isStill() && (await nextFrame()) && (await tasksDone()) && isStill();
};

/** With `mustBeQuiet`, a page that has changed since it was last probed only says so. */
calls.report = (viewport, layout, mustBeQuiet) => {
  if (mustBeQuiet && activity.changes !== probedChanges) return "stillChanging";
  const delta = changes({ viewport, layout });
  return delta ? { changes: { delta, gone: takeAppearances(true) } } : "noBaseline";
};

calls.nextPaint = async () => {
  await nextFrame();
  await nextFrame();
};

calls.nextFrame = () => nextFrame();
