// Rust turns a script that is not bundled into a call of its function, by dropping the word `export`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inRust, parse } from "./sources.js";

test("a script that is injected alone is one exported function", () => {
  for (const [name] of inRust("browser/src/page/calls/scripts.rs", /.*/s, /\/script\/([\w-]+\.js)/g)) {
    const starts = parse(`browser/script/${name}`).statements.map((statement) => statement.getText().slice(0, 15));
    assert.deepEqual(starts, ["export function"], name);
  }
});
