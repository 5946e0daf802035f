// Reads declarations out of the source files, for the modules that cannot be imported without a DOM, and for Rust.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import ts from "typescript";

const CRATES = new URL("../../crates/", import.meta.url);

/** The modules that are joined into one scope in the page, as paths from `crates/`. */
export const SCRIPTS = ["dom-reader/collector/", "browser/script/"].flatMap((folder) =>
  readdirSync(new URL(folder, CRATES)).map((name) => folder + name),
);

export const read = (path) => readFileSync(new URL(path, CRATES), "utf8");

export const parse = (path) => ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest, true);

/** The names that a module declares at its top level, without those that it imports. */
export function topLevelNames(path) {
  const bound = ({ name }) => (!name ? [] : ts.isIdentifier(name) ? [name.text] : name.elements.flatMap(bound));
  return parse(path).statements.flatMap((statement) =>
    (statement.declarationList?.declarations ?? [statement]).flatMap(bound),
  );
}

/** The value of a top-level constant of the collector. `scope` has the other constants that it uses. */
export function constant(file, name, scope = {}) {
  const declarations = parse(`dom-reader/collector/${file}`).statements.flatMap(
    (statement) => statement.declarationList?.declarations ?? [],
  );
  const found = declarations.find((declaration) => declaration.name.text === name);
  assert.ok(found, `${file} has no constant ${name}`);
  return new Function(...Object.keys(scope), `return ${found.initializer.getText()}`)(...Object.values(scope));
}

/** The keys of a module's object literals, and the properties that it assigns to. */
export function keysWritten(path) {
  const keys = new Set();
  const visit = (node) => {
    if (ts.isObjectLiteralExpression(node)) for (const { name } of node.properties) keys.add(name?.text);
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken)
      keys.add(node.left.name?.text);
    ts.forEachChild(node, visit);
  };
  visit(parse(path));
  return keys;
}

/** The groups of each match of `pattern` in the part of a Rust file that `part` finds. There is at least one. */
export function inRust(path, part, pattern) {
  const found = [...(part.exec(read(path))?.[0] ?? "").matchAll(pattern)].map((match) => match.slice(1));
  assert.ok(found.length, `${path} has no ${pattern} in ${part}`);
  return found;
}
