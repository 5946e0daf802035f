// For each name on standard input, makes that call, and prints its time in milliseconds.

import { createInterface } from "node:readline";

import { launch } from "pagehand";

const browser = await launch({ policy: "trusted", isolated: true });
const session = await browser.session();
await session.open(process.argv[1]);
for await (const name of createInterface(process.stdin)) {
  const start = performance.now();
  await (name === "evaluate" ? session.host.evaluate("1 + 1") : session[name]());
  console.log(JSON.stringify([performance.now() - start]));
}
await browser.close();
