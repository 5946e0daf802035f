// The person pairs the extension here, gives the agent a tab, and stops it.

import { give, readSettings, readTabs } from "./store.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const activeTab = async () => (await chrome.tabs.query({ active: true, lastFocusedWindow: true }))[0]?.id ?? -1;

async function show() {
  const [{ pairing, isStopped }, { tabs, busy }, tabId] = await Promise.all([readSettings(), readTabs(), activeTab()]);
  byId("pairing").hidden = Boolean(pairing);
  byId("paired").hidden = !pairing;
  byId("give").textContent = tabs.includes(tabId) ? "Take this tab back" : "Give this tab to the agent";
  byId("stop").textContent = isStopped ? "Allow the agent again" : "Stop the agent";
  let status = "Ready. An agent can open tabs of its own, with your logins, and use those that you give it.";
  if (busy.length > 0) status = `An agent is working in ${busy.length === 1 ? "one tab" : `${busy.length} tabs`}.`;
  if (isStopped) status = "Stopped. No agent can use this browser.";
  byId("status").textContent = pairing ? status : "Not connected.";
}

/**
 * @param {string} id
 * @param {"click" | "submit"} type
 * @param {() => Promise<unknown>} act
 */
function on(id, type, act) {
  byId(id).addEventListener(type, (event) => {
    event.preventDefault();
    byId("error").textContent = "";
    act().catch((error) => (byId("error").textContent = error.message));
  });
}

on("pairing", "submit", async () => {
  const [, port, key] = byId("code").value.match(/^\s*(\d{4,5})\.([\w-]{32})\s*$/) ?? [];
  if (!key) throw new Error("That is not a whole code. Copy all of its line.");
  byId("code").value = "";
  await chrome.storage.local.set({ pairing: { port: Number(port), key }, isStopped: false });
});
on("give", "click", async () => {
  const tabId = await activeTab();
  await ((await readTabs()).tabs.includes(tabId) ? chrome.tabs.ungroup(tabId) : give(tabId));
});
on("stop", "click", async () => chrome.storage.local.set({ isStopped: !(await readSettings()).isStopped }));
on("forget", "click", () => chrome.storage.local.clear());

chrome.storage.onChanged.addListener(show);
await show();
