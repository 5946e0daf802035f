// Watches a drag, to learn whether the page accepts the drop.

import { calls } from "../../dom-reader/collector/calls.js";
import { elementOf } from "../../dom-reader/collector/keys.js";
import { documentOf } from "../../dom-reader/collector/tree.js";

/** A watch whose caller has gone is released after this long, in milliseconds. */
const MAX_DROP_WATCH_MS = 10_000;

/** @type {{ dragOver: DragEvent | null, refusesEffect: boolean, done: AbortController }} */
let dropWatch = { dragOver: null, refusesEffect: false, done: new AbortController() };

calls.watchDrop = (key) => {
  const view = /** @type {Window} */ (documentOf(elementOf(key)).defaultView);
  dropWatch.done.abort();
  const done = new AbortController();
  const { signal } = done;
  dropWatch = { dragOver: null, refusesEffect: false, done };
  view.addEventListener("dragover", (event) => (dropWatch.dragOver = event), { capture: true, signal });
  view.addEventListener("dragover", (event) => (dropWatch.refusesEffect = event.dataTransfer?.dropEffect === "none"), {
    signal,
  });
  // The browser opens a file whose drop nobody has cancelled.
  view.addEventListener("drop", (event) => event.dataTransfer?.files.length && event.preventDefault(), { signal });
  setTimeout(() => done.abort(), MAX_DROP_WATCH_MS);
};

/** A page accepts a drop by cancelling `dragover`, and a field accepts text by itself. */
calls.acceptsDrop = () => {
  const { dragOver, refusesEffect } = dropWatch;
  const isField = /** @type {Element | undefined} */ (dragOver?.target)?.matches?.(":read-write") === true;
  return (
    (dragOver?.defaultPrevented || (isField && !dragOver?.dataTransfer?.types.includes("Files"))) === true &&
    !refusesEffect
  );
};
