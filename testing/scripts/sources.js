// Reads declarations out of the source files, for the modules that cannot be imported without a DOM, and for Rust.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import ts from "typescript";

const CRATES = new URL("../../crates/", import.meta.url);

/** The page scripts, as paths from `crates/`. */
export const SCRIPTS = ["dom-reader/collector/", "browser/script/"].flatMap((folder) =>
  readdirSync(new URL(folder, CRATES)).map((name) => folder + name),
);

export const read = (path) => readFileSync(new URL(path, CRATES), "utf8");

export const parse = (path) => ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest, true);

/** The value of a top-level constant of the collector. `scope` has the other constants that it uses. */
export function constant(file, name, scope = {}) {
  const declarations = parse(`dom-reader/collector/${file}`).statements.flatMap(
    (statement) => statement.declarationList?.declarations ?? [],
  );
  const found = declarations.find((declaration) => declaration.name.text === name);
  assert.ok(found, `${file} has no constant ${name}`);
  return new Function(...Object.keys(scope), `return ${found.initializer.getText()}`)(...Object.values(scope));
}

/** The groups of each match of `pattern` in the part of a Rust file that `part` finds. There is at least one. */
export function inRust(path, part, pattern) {
  const found = [...(part.exec(read(path))?.[0] ?? "").matchAll(pattern)].map((match) => match.slice(1));
  assert.ok(found.length, `${path} has no ${pattern} in ${part}`);
  return found;
}
