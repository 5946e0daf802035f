// Playwright's side of the tests. It talks in lines of JSON, and waits for a line whenever it is pagehand's turn.

/* global process */

import { createInterface } from "node:readline";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const { chrome, flags, folder, account, task } = JSON.parse(process.argv[2]);
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
/** @param {unknown} said */
const handOver = async (said) => {
  console.log(JSON.stringify(said));
  await lines.next();
};

const args = [...flags, "--remote-debugging-port=0"];
const own = await chromium.launchPersistentContext(`${folder}/profile`, { executablePath: chrome, args });
const browser = own.browser();

const context = await browser.newContext({ viewport: { width: 700, height: 500 } });
const page = await context.newPage();
await page.goto(`${account}?as=ada`, { waitUntil: "commit" });
await page.waitForURL(account);
await page.evaluate(async () => {
  document.cookie = "chip=1; Secure; SameSite=None; Partitioned; Max-Age=3600";
  const opening = indexedDB.open("notes");
  opening.onupgradeneeded = () => opening.result.createObjectStore("all").put("text", "key");
  await new Promise((resolve) => (opening.onsuccess = resolve));
});
await context.storageState({ path: `${folder}/theirs.json`, indexedDB: true });

const answered = [];
page.on("dialog", (dialog) =>
  dialog.accept().then(
    () => answered.push(dialog.message()),
    (error) => answered.push(error.message),
  ),
);
await page.goto(task);
const { targetInfo } = await (await context.newCDPSession(page)).send("Target.getTargetInfo");
const [port, path] = readFileSync(`${folder}/profile/DevToolsActivePort`, "utf8").split("\n");
await handOver({ socket: `ws://127.0.0.1:${port}${path}`, target: targetInfo.targetId });

const imported = await (await browser.newContext({ storageState: `${folder}/ours.json` })).newPage();
await imported.goto(account);
await page.reload();
console.log(JSON.stringify({ answered, task: await page.innerText("button"), account: await imported.innerText("p") }));
await own.close();
process.exit();
