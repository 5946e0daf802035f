// The page scripts are joined into one scope with their imports dropped. These are the rules that make that safe.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Linter } from "eslint";
import ts from "typescript";
import { SCRIPTS, inRust, parse, read, topLevelNames } from "./sources.js";

test("no two scripts define one top-level name", () => {
  // The function that encloses the scripts takes `options`.
  const owners = new Map([["options", "the enclosing function"]]);
  for (const path of SCRIPTS) {
    for (const name of topLevelNames(path)) {
      assert.ok(!owners.has(name), `${name} is defined by ${owners.get(name)} and by ${path}`);
      owners.set(name, path);
    }
  }
  assert.equal(owners.get("calls"), "dom-reader/collector/calls.js");
});

test("no top-level name hides a global that another script uses", () => {
  const defined = new Set(SCRIPTS.flatMap(topLevelNames));
  for (const path of SCRIPTS) {
    const undeclared = new Linter().verify(read(path), { rules: { "no-undef": "error" } });
    const globals = undeclared.map(({ message }) => message.split("'")[1]);
    assert.deepEqual(
      globals.filter((name) => defined.has(name)),
      [],
      path,
    );
  }
});

test("every import is of plain names, which stay valid once it is dropped", () => {
  for (const path of SCRIPTS) {
    for (const statement of parse(path).statements.filter(ts.isImportDeclaration)) {
      assert.match(statement.getText(), /^import \{[\w\s,]+\} from/, path);
      assert.doesNotMatch(statement.getText(), /\sas\s/, path);
    }
  }
});

test("Rust joins every module of the collector", () => {
  const joined = inRust("dom-reader/src/scope.rs", /const MODULES.*?\n\];/s, /"\.\.\/(.*?)"/g);
  assert.deepEqual(
    joined.map(([path]) => `dom-reader/${path}`).sort(),
    SCRIPTS.filter((path) => path.startsWith("dom-reader/")).sort(),
  );
});

test("a script that is injected alone is one exported function", () => {
  for (const name of ["early-listeners.js", "timers.js"]) {
    const starts = parse(`browser/script/${name}`).statements.map((statement) => statement.getText().slice(0, 15));
    assert.deepEqual(starts, ["export function"], name);
  }
});
