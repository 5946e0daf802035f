// Compares the libraries' API with its frozen list.
// Usage: cargo metadata … | node check-api.js RUSTDOC_JSON_FOLDER FROZEN_FILE

import { readFileSync, writeFileSync } from "node:fs";

import { listApi } from "./list-api.js";

/** The version of rustdoc's JSON that list-api.js and signatures.js read. */
const FORMAT_VERSION = 57;

const [folder, frozenFile] = process.argv.slice(2);
const libraries = JSON.parse(readFileSync(0, "utf8"))
  .packages.filter(({ publish }) => publish === null)
  .flatMap(({ targets, features }) =>
    targets.filter(({ kind }) => kind.includes("lib")).map(({ name }) => ({ name, features })),
  );
const crates = libraries.map(({ name }) => JSON.parse(readFileSync(`${folder}/${name}.json`, "utf8")));
if (crates[0].format_version !== FORMAT_VERSION) {
  console.warn(`rustdoc wrote format ${crates[0].format_version}, and this check was written for ${FORMAT_VERSION}.`);
}

const subjectOf = (line) => line.slice(0, line.indexOf(": "));
const isRequirement = (line) => line.startsWith(": requires ", subjectOf(line).length);
const isAlias = (line) => line.startsWith(": re-exports ", subjectOf(line).length);

const frozen = new Set(readFileSync(frozenFile, "utf8").split("\n").filter(Boolean));
const frozenSubjects = new Set([...frozen].filter((line) => !isAlias(line)).map(subjectOf));
const present = new Set([...libraries.flatMap(listFeatures), ...listApi(crates, frozenSubjects)].sort());

const changelog = readFileSync(new URL("../../CHANGELOG.md", import.meta.url), "utf8");
const unreleased = changelog.split("\n## ").find((section) => section.startsWith("Unreleased")) ?? "";
const upgradeSteps = unreleased.split("\n### ").find((part) => part.startsWith("Upgrading")) ?? "";
const hasNoUpgradeStep = (line) => !upgradeSteps.includes(`\`${subjectOf(line)}\``);

const lost = [...frozen].filter((line) => !isRequirement(line) && !present.has(line) && hasNoUpgradeStep(line));
const gained = [...present].filter((line) => !frozen.has(line));
const required = gained.filter(
  (line) => isRequirement(line) && frozenSubjects.has(subjectOf(line)) && hasNoUpgradeStep(line),
);

if (lost.length + required.length > 0) {
  console.error(`The API breaks what ${frozenFile} promises, with no upgrade step in the changelog.`);
  for (const subject of new Set([...lost, ...required].map(subjectOf))) {
    const about = (lines) => lines.filter((line) => subjectOf(line) === subject);
    for (const line of about(lost)) console.error(`- ${line}`);
    for (const line of about(gained)) console.error(`+ ${line}`);
  }
  process.exit(1);
}
if (process.env.FREEZE) {
  writeFileSync(frozenFile, [...present].join("\n") + "\n");
} else if (frozen.size === 0) {
  throw new Error(`${frozenFile} is empty.`);
}
console.log(`The API passes against ${frozen.size} frozen entries, and has ${gained.length} new ones.`);

/** A library's cargo features, and which of its other features each turns on. */
function listFeatures({ name, features }) {
  return Object.entries(features).flatMap(([feature, enabled]) => [
    `${name}: feature ${feature}`,
    ...enabled.filter((other) => other in features).map((other) => `${name}: feature ${feature} enables ${other}`),
  ]);
}
