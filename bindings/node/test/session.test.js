import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { PagehandError, launch } from "pagehand";

import { FORM, serve } from "./support.js";

const browser = await launch({ policy: "trusted", isolated: true });
after(() => browser.close());

test("the manual's first sample runs, and Node ends after it", async (t) => {
  const [, sample] = readFileSync(process.env.PAGEHAND_MANUAL, "utf8").match(/```js\n(.*?)```/s);
  const code = `const url = "${await serve(t, FORM)}";\n${sample}console.log(reward)`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", code], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const output = (await child.stdout.toArray()).join("");
  assert.match(output, /<untrusted-page.*Thanks.*\nAcme\n$/s);
});

test("results are data, and their text is for a model", async (t) => {
  const session = await browser.session();
  const opened = await session.open(await serve(t, FORM));
  assert.deepEqual([opened.kind, opened.status, opened.entries[0].name], ["outcome", 200, "Name"]);
  assert.match(String(opened), /untrusted-page/);
  assert.deepEqual((await session.rows({ where: { Price: ">5" } })).rows, [{ Tea: "Sencha", Price: "7" }]);
  assert.deepEqual(await session.host.evaluate("given => given", { none: null }), { none: null });
  assert.equal(Buffer.from(await session.host.screenshot()).toString("latin1", 1, 4), "PNG");
  await session.close();
  await session.close();
  await assert.rejects(session.read(), { code: "invalid_input" });
});

test("a failure has its code and its facts", async (t) => {
  const session = await browser.session();
  const steps = [{ action: "open", url: await serve(t, FORM) }, { action: "read" }];
  steps.push({ action: "open", url: await serve(t, "Gone", 503) });
  const error = await session.batch({ steps }).catch((error) => error);
  assert.ok(error instanceof PagehandError && error instanceof Error);
  assert.deepEqual([error.code, error.status, error.readings.length], ["navigation_failed", 503, 1]);
  await assert.rejects(session.click({ text: 1n }), { code: "invalid_input" });
  await assert.rejects(launch({ headless: true }), { code: "invalid_input" });
});

test("a signal cancels a call, and the session goes on", async (t) => {
  const session = await browser.session();
  await session.open(await serve(t, FORM));
  const controller = new AbortController();
  const waiting = session.wait({ text: "Never" }, controller);
  controller.abort();
  await assert.rejects(waiting, { code: "cancelled" });
  await assert.rejects(session.click({ text: "Go" }, controller), { code: "cancelled" });
  assert.doesNotMatch((await session.read()).markdown, /Thanks/);
});

test("the approver decides, and no mistake of its leaves a question open", async (t) => {
  const [url, controller] = [await serve(t, FORM), new AbortController()];
  const answers = [
    () => false,
    () => "yes",
    () => Promise.reject(new RangeError("no dialog")),
    () => new Promise(() => controller.abort()),
    async (question) => question.url === url,
  ];
  const session = await browser.context({ policy: "standard", approver: (question) => answers.shift()(question) });
  await assert.rejects(session.open(url), { code: "denied" });
  await assert.rejects(session.open(url), { code: "invalid_input" });
  await assert.rejects(session.open(url), RangeError);
  await assert.rejects(session.open(url, controller), { code: "cancelled" });
  assert.equal((await session.open(url)).status, 200);
});

test("a model's tools run, and its refs can be forgotten", async (t) => {
  const session = await browser.session({ only_tools: ["open", "click"] });
  assert.deepEqual(
    (await session.tools("anthropic")).map(({ name }) => name),
    ["browser_open", "browser_click"],
  );
  const content = [{ type: "tool_use", id: "1", name: "browser_open", input: { url: await serve(t, FORM) } }];
  const [, ref] = JSON.stringify(await session.answer("anthropic", { content })).match(/\[(\d+)\] button/);
  assert.match(String(await session.call("browser_click", { ref: Number(ref) })), /Thanks/);
  await session.forget();
  assert.equal((await session.call("browser_click", { ref: Number(ref) })).error, "not_found");
  assert.ok((await session.events()).some(({ kind }) => kind === "navigation"));
});

test("each request and host method of the bridge has a method", async () => {
  const [{ Connection }, session] = [
    await import("./node_modules/pagehand/dist/connection.js"),
    await browser.session(),
  ];
  const connection = new Connection();
  const launched = await connection.send({ op: "launch", options: { isolated: true } });
  const opened = await connection.send({ op: "session", ...launched });
  // The bridge names its choices when it refuses one.
  for (const [request, owner, byOthers] of [
    [{ op: "?" }, session, ["launch", "session", "decide"]],
    [{ op: "host", method: "?", session: opened.session }, session.host, []],
  ]) {
    const { message } = await connection.send(request).catch((error) => error);
    const names = message
      .split("must be ")[1]
      .match(/\w+/g)
      .filter((name) => name !== "or");
    const isOffered = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()) in owner;
    assert.deepEqual(
      names.filter((name) => !isOffered(name)),
      byOthers,
    );
  }
  await connection.send({ op: "close", ...launched });
});

test("npx runs the program, of the package's version", async (t) => {
  const { version } = JSON.parse(readFileSync("node_modules/pagehand/package.json"));
  assert.equal(
    execFileSync("npx", ["--no", "--", "pagehand", "--version"], { encoding: "utf8" }),
    `pagehand ${version}\n`,
  );
  const server = spawn("npx", ["--no", "--", "pagehand", "mcp", "--isolated", "--policy", "trusted"]);
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const ask = async (id, method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return (await lines.next()).value;
  };
  await ask(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "t", version: "1" },
  });
  assert.match(await ask(2, "tools/call", { name: "browser_open", arguments: { url: await serve(t, FORM) } }), /Assam/);
  server.stdin.end();
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
