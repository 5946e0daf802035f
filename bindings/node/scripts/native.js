// Builds the native module and the program, and puts them in dist/ with the licences.
// PAGEHAND_PROFILE names another of cargo's profiles.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { basename } from "node:path";

const profile = process.env.PAGEHAND_PROFILE ?? "release";
const build = ["build", "--locked", "--profile", profile, "--package=pagehand-node", "--package=pagehand-cli"];
const report = execFileSync("cargo", [...build, "--message-format=json-render-diagnostics"], {
  encoding: "utf8",
  maxBuffer: 64 << 20,
  stdio: ["ignore", "pipe", "inherit"],
});
for (const line of report.trim().split("\n")) {
  const { target, filenames, executable } = JSON.parse(line);
  if (target?.name === "pagehand_node") {
    const library = filenames.find((name) => /\.(so|dylib|dll)$/.test(name));
    copyFileSync(library, "dist/pagehand.node");
  } else if (executable) {
    copyFileSync(executable, `dist/${basename(executable)}`);
  }
}
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(`../../${name}`, `dist/${name}`);
