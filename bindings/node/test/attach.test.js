import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { attach } from "pagehand";
import WebSocket from "ws";

import { FORM, serve } from "./support.js";

/** Electron's debugger as its manual describes it, over a page's socket. */
class Debugger extends EventEmitter {
  #waiting = new Map();
  #lastId = 0;

  constructor(address) {
    super();
    this.address = address;
  }

  attach() {
    if (this.socket) throw new Error("Debugger is already attached to the target");
    this.socket = new WebSocket(this.address).on("message", (data) => {
      const { id, result, error, method, params, sessionId = "" } = JSON.parse(data);
      if (method) this.emit("message", {}, method, params, sessionId);
      else this.#waiting.get(id)(error ? Promise.reject(new Error(error.message)) : result);
    });
    return once(this.socket, "open");
  }

  detach() {
    this.socket.removeAllListeners("message").close();
    this.socket = undefined;
    this.emit("detach", {}, "target closed");
  }

  sendCommand(method, params, sessionId) {
    this.socket.send(JSON.stringify({ id: ++this.#lastId, method, params, sessionId }));
    return new Promise((resolve) => this.#waiting.set(this.#lastId, resolve));
  }
}

const flags = ["--headless", "--no-first-run", "--disable-background-networking", "--remote-debugging-port=0"];
if (process.getuid() === 0) flags.push("--no-sandbox");
const application = spawn(process.env.PAGEHAND_CHROME, [...flags, `--user-data-dir=${mkdtempSync("profile-")}`]);
after(() => application.kill() && once(application, "exit"));
let endpoint;
for await (const [line] of on(createInterface(application.stderr), "line")) {
  if ((endpoint = line.match(/listening on ws(:\/\/[^/]+)/)?.[1])) break;
}

async function view(url) {
  const opened = await fetch(`http${endpoint}/json/new?${url}`, { method: "PUT" });
  return new Debugger((await opened.json()).webSocketDebuggerUrl);
}

test("the view is driven as it is, with its frames, and is given back", async (t) => {
  const frame = (await serve(t, "<p>In the frame")).replace("127.0.0.1", "localhost");
  const page = await view(await serve(t, `${FORM}<iframe src=${frame}></iframe>`));
  const browser = await attach(page, { policy: "trusted", reach: "all" });
  const session = await browser.session();
  await session.fill({ text: "Name", value: "Acme" });
  assert.match(String(await session.click({ text: "Go" })), /Thanks/);
  assert.equal(await session.host.evaluate("reward"), "Acme");
  await session.wait({ text: "In the frame" });
  const detached = once(page, "detach");
  await browser.close();
  await detached;
  assert.deepEqual([page.listenerCount("message"), page.listenerCount("detach")], [0, 0]);
});

test("when the application detaches, the next call says so and the one after attaches again", async (t) => {
  const page = await view(await serve(t, FORM));
  const browser = await attach(page, { policy: "trusted" });
  t.after(() => browser.close());
  const session = await browser.session();
  await session.read();
  page.detach();
  await assert.rejects(session.read(), { code: "browser_unavailable", message: /taken away \(target closed\)/ });
  assert.match((await session.read()).markdown, /Assam/);
});

test("a debugger that the application is using is refused, and left attached", async () => {
  const page = await view("about:blank");
  await page.attach();
  await assert.rejects(attach(page), { code: "browser_unavailable", message: /already attached/ });
  assert.equal((await page.sendCommand("Runtime.evaluate", { expression: "1" })).result.value, 1);
  page.detach();
});
