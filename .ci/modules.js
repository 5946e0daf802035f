// Prints which modules of a crate, or of one of its modules, use which, and fails if they form a cycle.
// Usage: node .ci/modules.js [SOURCE_FOLDER…]

import { readdirSync, readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { findCycles } from "./lib/cycles.js";

const CHECKED = ["crates/cli/src", "crates/browser/src", "crates/browser/src/driver"];

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?\*\/|\bb?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

const folders = process.argv.length > 2 ? process.argv.slice(2) : CHECKED;
for (const folder of folders.map((folder) => folder.replace(/\/$/, ""))) {
  const graph = readGraph(folder);
  console.log(folder);
  for (const [module, uses] of graph) console.log(`  ${module} -> ${[...uses.keys()].sort().join(", ") || "(none)"}`);
  for (const cycle of findCycles(graph)) {
    const steps = cycle.slice(1).map((to, index) => `${cycle[index]} uses ${to} in ${graph.get(cycle[index]).get(to)}`);
    console.error(`Cycle in ${folder}: ${cycle.join(" -> ")}\n  ${steps.join("\n  ")}`);
    process.exitCode = 1;
  }
}

/** Maps each module in a folder to the modules that it uses, each with one file that does so. */
function readGraph(source) {
  const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith(".rs"));
  const code = (file) => readFileSync(join(source, file), "utf8").replace(COMMENT_OR_LITERAL, " ");
  const name = basename(source);
  const root = files.find((file) => file === "lib.rs" || file === "main.rs") ?? join("..", `${name}.rs`);
  const prefix = name === "src" ? "crate::" : `crate::${name}::`;
  const moduleOf = (file) => file.split(sep)[0].replace(/\.rs$/, "");
  const members = files.filter((file) => file !== root).sort();
  const graph = new Map(members.map((file) => [moduleOf(file), new Map()]));

  // `crate::Session` is a use of the module from which the crate's root takes that name.
  const homes = new Map([...graph.keys()].map((module) => [module, module]));
  for (const [, tree] of code(root).matchAll(/\buse\s+([^;]+);/g)) {
    for (const path of expand(tree)) {
      const module = path.find((segment) => segment !== "self" && segment !== "crate");
      if (graph.has(module) && !graph.has(path.at(-1))) homes.set(path.at(-1), module);
    }
  }

  for (const file of members) {
    const uses = graph.get(moduleOf(file));
    for (const used of namesFromRoot(code(file), prefix, file.replace(/.mod\.rs$/, "").split(sep).length)) {
      const home = homes.get(used);
      if (home && home !== moduleOf(file) && !uses.has(home)) uses.set(home, file);
    }
  }
  return graph;
}

/** The names that a file takes from the root, by its `prefix` or by as many `super::` as the file is deep. */
function namesFromRoot(code, prefix, depth) {
  const start = new RegExp(String.raw`\b(?:${prefix}|(?:super::){${depth},})`, "g");
  return [...code.matchAll(start)].flatMap((match) => {
    const rest = code.slice(match.index + match[0].length);
    return rest.startsWith("{") ? expand(rest.split(";")[0]).map(([name]) => name) : (rest.match(/^\w+/) ?? []);
  });
}

/** The paths of a `use` tree, as lists of segments. The name after `as` counts as a last segment. */
function expand(tree) {
  const [paths, prefixes] = [[], [[]]];
  let path = [];
  for (const token of [...tree.match(/\w+|[{},]/g), ","]) {
    if (token === "{") {
      prefixes.push([...prefixes.at(-1), ...path.splice(0)]);
    } else if (token === "," || token === "}") {
      if (path.length > 0) paths.push([...prefixes.at(-1), ...path]);
      path = [];
      if (token === "}") prefixes.pop();
    } else if (token !== "as") {
      path.push(token);
    }
  }
  return paths;
}
