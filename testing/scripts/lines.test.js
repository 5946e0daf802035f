import assert from "node:assert/strict";
import { test } from "node:test";

import { joinLines } from "../../crates/dom-reader/collector/lines.js";

const run = (text, x, y) => ({ text, x, y, height: 16 });

test("lines come in the order on screen, with their indentation", () => {
  const runs = [run("b", 60, 21), run("\u00a0\u00a0", 40, 20), run("if a:", 40, 0)];
  assert.equal(joinLines(runs), "if a:\n  b");
});

test("line numbers are left out, and numbers in the text are kept", () => {
  const runs = [run("1", 10, 0), run("2", 10, 20), run("x = ", 40, 0), run("7", 70, 0), run("42", 40, 20)];
  assert.equal(joinLines(runs), "x = 7\n42");
  assert.equal(joinLines([run("1", 10, 0)]), "");
});
