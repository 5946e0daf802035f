// The scripts and the pure Rust crates must agree on the names and numbers that their types do not hold.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROLES, ROLE_SYNONYMS, parseRole } from "../../crates/dom-reader/collector/roles.js";
import { SCRIPTS, constant, inRust, read } from "./sources.js";

const WIRE = "dom-reader/src/wire.rs";
const ROLE = "dom-reader/src/role.rs";
const QUOTED = /"([\w-]+)"/g;

const variantsOf = (path, name) =>
  inRust(path, new RegExp(`enum ${name} \\{.*?\\n\\}`, "s"), /^ {4}([A-Z]\w*)/gm).map(([variant]) =>
    variant.toLowerCase(),
  );

test("both sides know the same roles and synonyms", () => {
  assert.deepEqual([...ROLES], inRust(ROLE, /const ROLES.*?\];/s, QUOTED).flat());
  const arms = inRust(ROLE, /fn known_role.*?\n\}/s, /(".*") => "(\w+)"/g);
  const synonyms = arms.flatMap(([names, role]) => [...names.matchAll(QUOTED)].map(([, name]) => [name, role]));
  assert.deepEqual(ROLE_SYNONYMS, new Map(synonyms));
});

test("a role attribute is read as Rust's tests expect", () => {
  for (const [attribute, role] of JSON.parse(read("dom-reader/tests/reading/role-attributes.json")))
    assert.equal(parseRole(attribute), role, JSON.stringify(attribute));
  assert.equal(parseRole(null), "");
});

test("only roleOf reads the value of the role attribute", () => {
  const readers = SCRIPTS.filter((path) => /, "role"\)|\("role"\)|\[role~?=/.test(read(path)));
  assert.deepEqual(readers, ["dom-reader/collector/tree.js"]);
});

test("facts have the same bits", () => {
  const bits = inRust("dom-reader/src/dom.rs", /struct Facts.*?\n\}/s, /const (\w+) = 1(?: << (\d+))?;/g);
  assert.deepEqual(
    constant("facts.js", "Fact"),
    Object.fromEntries(bits.map(([name, shift = 0]) => [name, 1 << shift])),
  );
});

test("appearances have the same bits", () => {
  const bits = inRust("dom-reader/src/appearance.rs", /struct Appearance.*?\n\}/s, /const (\w+) = 1(?: << (\d+))?;/g);
  assert.deepEqual(
    constant("appearance.js", "Appearance"),
    Object.fromEntries(bits.map(([name, shift = 0]) => [name, 1 << shift])),
  );
});

test("kinds of node have the same numbers", () => {
  const kinds = inRust(WIRE, /fn kind_of.*?\n\}/s, /(\d+) => Ok\(\(Kind::(\w+)/g);
  const named = kinds.map(([code, name]) => [name.replace(/\B[A-Z]/g, "_$&").toUpperCase(), Number(code)]);
  assert.deepEqual(constant("capture.js", "Kind"), Object.fromEntries(named));
});

test("each display has the number of its variant in Rust", () => {
  const variants = inRust(WIRE, /(?<=const DISPLAYS.*=\s+)\[[^\]]*\]/, /(\w+)/g).flat();
  const Display = constant("facts.js", "Display");
  const named = variants.map((name, code) => [name.replace(/\B[A-Z]/g, "_$&").toUpperCase(), code]);
  assert.deepEqual(Display, Object.fromEntries(named));
});

test("a saved page keeps the attributes that a capture does", () => {
  const saved = inRust("dom-reader/src/html/convert.rs", /const KEPT_ATTRIBUTES.*?\];/s, QUOTED).flat();
  // These two matter only to the list of controls and to picks, which need a live page.
  assert.deepEqual(constant("facts.js", "ATTRIBUTES"), new Set([...saved, "controls", "data-sensitive"]));
});

test("Rust knows each kind of error that a call throws", () => {
  const thrown = SCRIPTS.flatMap((path) => [...read(path).matchAll(/new CallError\("(\w+)"/g)].map(([, kind]) => kind));
  const kinds = [...thrown, "fault"].map((kind) => kind.toLowerCase());
  assert.deepEqual(new Set(kinds), new Set(variantsOf(WIRE, "CollectorError")));
});
