// The collector's rules that need no DOM.

import assert from "node:assert/strict";
import { test } from "node:test";
import { IDENTITY, hasArea, intersection, intersects, transformBox } from "../../crates/dom-reader/collector/boxes.js";
import { diffTexts } from "../../crates/dom-reader/collector/diff.js";
import { normalizeForSearch, wordsOf } from "../../crates/dom-reader/collector/words.js";

const box = (x, y, width, height) => ({ x, y, width, height });

test("a box in a scaled frame is scaled, and then moved", () => {
  assert.deepEqual(transformBox(box(10, 20, 30, 40), { x: 100, y: 5, scaleX: 0.5, scaleY: 2 }), box(105, 45, 15, 80));
  assert.deepEqual(transformBox(box(1, 2, 3, 4), IDENTITY), box(1, 2, 3, 4));
});

test("boxes intersect exactly where their intersection has an area", () => {
  assert.deepEqual(intersection(box(0, 0, 10, 10), box(6, -3, 10, 5)), box(6, 0, 4, 2));
  const boxes = [-2, 0, 2].flatMap((x) => [-2, 0, 2].flatMap((y) => [0, 2, 5].map((size) => box(x, y, size, 2))));
  for (const a of boxes)
    for (const b of boxes) assert.equal(intersects(a, b), hasArea(intersection(a, b)), JSON.stringify([a, b]));
});

test("a search ignores case, white space and invisible marks", () => {
  assert.equal(normalizeForSearch(" Sign\u00a0I\u200bn\n"), "signin");
});

test("a word with a placeholder does not narrow a search", () => {
  assert.deepEqual(wordsOf("Hello $user Again"), ["hello", "again"]);
});

test("a diff gives the new texts, counts the lost ones and knows a new order", () => {
  for (const [old, now, added, removed, moved] of [
    ["abc", "abc", [], 0, []],
    ["abc", "axc", [1], 1, []],
    ["aa", "aaa", [2], 0, []],
    ["abc", "ac", [], 1, []],
    ["abcd", "acbd", [], 0, [1, 2]],
    ["abcds", "adbce", [4], 1, [1, 2, 3]],
    ["", "ab", [0, 1], 0, []],
  ])
    assert.deepEqual(diffTexts([...old], [...now]), { added, removed, moved }, `${old} to ${now}`);
});
