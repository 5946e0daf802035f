// Bundles the page scripts. The bundles are committed, so that building the crates needs no Node.
// Usage: node .ci/bundle.js [--check]

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { findCycles } from "./lib/cycles.js";

const BUNDLES = {
  "crates/dom-reader/generated/collector.js": "crates/dom-reader/collector/main.js",
  "crates/browser/generated/realm.js": "crates/browser/script/realm.js",
};

for (const [file, entry] of Object.entries(BUNDLES)) {
  // Names are kept, since a script's fault is reported with its stack.
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    globalName: "bundle",
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 2000,
    metafile: true,
    write: false,
  });
  const imports = Object.entries(metafile.inputs).map(([path, input]) => [
    path,
    new Set(input.imports.map(({ path }) => path)),
  ]);
  for (const cycle of findCycles(new Map(imports))) fail(`Cycle among the scripts: ${cycle.join(" -> ")}`);

  // One function expression, so that each document gets state of its own, and no global.
  const text = `(options) => { // Made by \`npm run bundle\`. Do not edit.\n${outputFiles[0].text}return bundle.start(options) }\n`;
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8") !== text) fail(`${file} is out of date. Run \`npm run bundle\`.`);
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}
