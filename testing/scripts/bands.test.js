import assert from "node:assert/strict";
import { test } from "node:test";
import { isStacked, missingRows, undrawnRows } from "../../crates/dom-reader/collector/bands.js";

const band = (top, bottom) => ({ top, bottom });
/** Rows of 20 pixels. */
const rowsFrom = (top, count) => Array.from({ length: count }, (_, at) => band(top + 20 * at, top + 20 * at + 20));
const gapsOf = (strip) => undrawnRows({ spacers: [], view: band(0, 100), isPlaced: false, isEditor: false, ...strip });

test("the room above and below rows that fill the view is counted in rows", () => {
  assert.deepEqual(gapsOf({ rows: rowsFrom(0, 5), extent: band(-200, 1100) }), [10, 0, 0, 0, 0, 50]);
});

test("room that is in view is empty, and hides no rows", () => {
  assert.deepEqual(gapsOf({ rows: rowsFrom(0, 4), extent: band(0, 1000) }), [0, 0, 0, 0, 0]);
});

test("a few rows in a tall box out of view are no virtual list", () => {
  assert.deepEqual(gapsOf({ rows: rowsFrom(500, 3), extent: band(500, 2000) }), [0, 0, 0, 0]);
});

test("between rows, only a spacer or placed rows leave a gap", () => {
  const strip = { rows: [...rowsFrom(0, 5), ...rowsFrom(300, 1)], extent: band(0, 320) };
  assert.equal(gapsOf(strip)[5], 0);
  assert.equal(gapsOf({ ...strip, isPlaced: true })[5], 10);
  assert.equal(gapsOf({ ...strip, spacers: [band(100, 300)] })[5], 10);
});

test("an editor's spacer is a gap however few lines are drawn", () => {
  const strip = { rows: rowsFrom(500, 1), spacers: [band(520, 540)], extent: band(500, 540), isEditor: true };
  assert.deepEqual(gapsOf(strip), [0, 1]);
});

test("rows side by side are not stacked", () => {
  assert.ok(isStacked([band(20, 41), band(0, 21)]));
  assert.ok(!isStacked([band(0, 20), band(2, 20)]));
});

test("numbers show which rows are missing", () => {
  assert.deepEqual(missingRows([1, 40, 40, 41], 100), [0, 38, 0, 0, 59]);
  assert.deepEqual(missingRows([1, 2], -1), [0, 0, 0]);
});
