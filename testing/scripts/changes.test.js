// The rules about changes and signs of work that need no DOM.

import assert from "node:assert/strict";
import { test } from "node:test";
import { namesSpinner, namesWork, saysWorking } from "../../crates/browser/script/work-words.js";
import { diffLooks, diffTexts, isFigure } from "../../crates/dom-reader/collector/diff.js";
import { figureOf, isDue, isUsualTick, withTick } from "../../crates/dom-reader/collector/ticks.js";

const historyOf = (changes) =>
  changes.reduce((history, [now, pause, figure]) => withTick(history, { now, pause, figure }), undefined);

test("only what changes twice in one pause ticks, and only until it misses its beat", () => {
  const lateEffects = historyOf([1, 2, 3].map((n) => [n * 1000, n, n]));
  assert.equal(isDue(lateEffects, 3500), false);
  const clock = historyOf([
    [1000, 1, 1],
    [2000, 1, 2],
    [3000, 2, 3],
  ]);
  assert.deepEqual([isDue(clock, 3500), isDue(clock, 6000)], [true, false]);
});

test("a leap or an extra change is no tick", () => {
  const clock = historyOf([1, 2, 3].map((n) => [n * 1000, 1, n]));
  const verdicts = [
    [4000, 4],
    [4000, 900],
    [3200, 4],
  ].map(([now, figure]) => isUsualTick(clock, { now, figure }));
  assert.deepEqual(verdicts, [true, false, false]);
  assert.equal(figureOf("at 10:00:00") - figureOf("at 09:59:59"), 1);
});

test("a figure that takes its neighbour's value is new", () => {
  assert.deepEqual(diffTexts(["Open", "5", "Closed", "7"], ["Open", "7", "Closed", "9"]).added, [1, 3]);
  assert.deepEqual(["$1,034.50", "12 kg", "12 orders", "Paid"].map(isFigure), [true, true, false, false]);
});

test("classes that follow the focus are no change of look", () => {
  const look = (classes, icons = []) => ({ classes, icons });
  assert.equal(diffLooks(look(["btn"]), look(["btn", "is-focused"])), null);
  assert.deepEqual(diffLooks(look(["off"], ["a"]), look(["on"], ["b"])), {
    gained: ["on"],
    lost: ["off"],
    icon: "changed",
  });
});

test("words and names of work", () => {
  for (const text of ["Loading", "Ana is typing…", "Python 3 | Busy", "Please wait."])
    assert.ok(saysWorking(text), text);
  for (const text of ["Loading dock", "Running shoes", "Read more…", "Saved"]) assert.ok(!saysWorking(text), text);
  for (const names of ["btn is-loading", "StatusRunningIcon"]) assert.ok(namesWork(names), names);
  for (const names of ["downloading-help", "not-busy", "lazy-loading", "loading-done"])
    assert.ok(!namesWork(names), names);
  assert.deepEqual(["fa-spin", "cm-blink"].map(namesSpinner), [true, false]);
});

test("of equal texts, the new one is the one whose node was not there", () => {
  const [old, now] = [
    ["Winter", "admin"],
    ["Spring", "admin", "Winter", "admin", "Saved"],
  ];
  assert.deepEqual(diffTexts(old, now, (index) => index === 2 || index === 3).added, [0, 1, 4]);
});
