// Lends tabs to pagehand: each connection carries the DevTools messages of one tab, for as long as it lasts.

import { dial } from "./link.js";
import { give, prune, readSettings } from "./store.js";

const DIAL_INTERVAL_MS = 1000;
const STOPPED = "the person has stopped the agent in pagehand's extension";

/** @type {Map<number, { socket: WebSocket, opensTab: boolean }>} The tabs that are lent, by their ids. */
const lent = new Map();
let isDialling = false;

/** Looks for pagehand for as long as there is a pairing. Each call of Chrome's API keeps this worker running. */
async function keepDialling() {
  if (isDialling) return;
  isDialling = true;
  try {
    for (let { pairing } = await readSettings(); pairing; { pairing } = await readSettings()) {
      const link = await dial(pairing);
      if (link) await lend(link);
      else await new Promise((resolve) => setTimeout(resolve, DIAL_INTERVAL_MS));
    }
  } finally {
    isDialling = false;
  }
}

/** @param {{ socket: WebSocket, proof: string, opensTab: boolean }} link */
async function lend({ socket, proof, opensTab }) {
  try {
    if ((await readSettings()).isStopped) throw new Error(STOPPED);
    const free = opensTab ? undefined : (await prune()).findLast((id) => !lent.has(id));
    // A tab that shows what no extension may use is passed over, or the agent could never go on.
    const tabId = await (free === undefined ? attachToNewTab() : attachTo(free).catch(attachToNewTab));
    lent.set(tabId, { socket, opensTab });
    socket.onmessage = ({ data }) => forward(tabId, socket, JSON.parse(data));
    socket.onclose = () => lent.get(tabId)?.socket === socket && release(tabId);
    if (socket.readyState !== WebSocket.OPEN) return await release(tabId);
    socket.send(JSON.stringify({ proof }));
    await showBusy();
    await enforceSettings();
  } catch (error) {
    socket.send(JSON.stringify({ proof, refusal: /** @type {Error} */ (error).message }));
    socket.close();
  }
}

/** @param {number} tabId */
async function attachTo(tabId) {
  await chrome.debugger.attach({ tabId }, "1.3");
  return tabId;
}

async function attachToNewTab() {
  const url = "about:blank";
  // Chrome may be running with no window.
  const tab = await chrome.tabs
    .create({ url, active: false })
    .catch(async () => (await chrome.windows.create({ url }))?.tabs?.[0]);
  if (tab?.id === undefined) throw new Error("Chrome opened no tab");
  await give(tab.id);
  return attachTo(tab.id);
}

/**
 * @param {number} tabId
 * @param {WebSocket} socket
 * @param {{ id: number, method: string, params: Record<string, unknown>, sessionId?: string }} command
 */
async function forward(tabId, socket, { id, method, params, sessionId }) {
  try {
    const result =
      method === "Browser.getVersion"
        ? { product: navigator.userAgent.match(/Chrome\/\S+/)?.[0] ?? "", userAgent: navigator.userAgent }
        : await chrome.debugger.sendCommand({ tabId, sessionId }, method, params);
    socket.send(JSON.stringify({ id, result: result ?? {} }));
  } catch (error) {
    socket.send(JSON.stringify({ id, error: { message: /** @type {Error} */ (error).message } }));
  }
}

/**
 * Ends the loan of a tab. With a `reason`, that is not pagehand's wish, and the tab stays open.
 * @param {number} tabId
 * @param {string} [reason]
 */
async function release(tabId, reason) {
  const loan = lent.get(tabId);
  if (!loan) return;
  lent.delete(tabId);
  if (reason) loan.socket.send(JSON.stringify({ method: "Inspector.detached", params: { reason } }));
  loan.socket.close();
  // Either fails if the tab has gone.
  await chrome.debugger.detach({ tabId }).catch(() => {});
  if (loan.opensTab && !reason) await chrome.tabs.remove(tabId).catch(() => {});
  await showBusy();
}

async function showBusy() {
  await chrome.storage.session.set({ busy: [...lent.keys()] });
  await chrome.action.setBadgeText({ text: lent.size > 0 ? "on" : "" });
}

async function enforceSettings() {
  const { pairing, isStopped } = await readSettings();
  if (!pairing || isStopped) for (const tabId of [...lent.keys()]) await release(tabId, STOPPED);
}

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params = {}) =>
  lent.get(tabId)?.socket.send(JSON.stringify({ method, params, sessionId })),
);
chrome.debugger.onDetach.addListener(async ({ tabId = -1 }, reason) => {
  // The person has pressed Cancel on Chrome's own bar.
  const isCancelled = reason === "canceled_by_user";
  if (isCancelled) await chrome.storage.local.set({ isStopped: true });
  await release(tabId, isCancelled ? STOPPED : "the tab was closed, or shows a PDF or another extension's frame");
});
chrome.tabs.onUpdated.addListener(async (tabId, { groupId }) => {
  if (groupId !== undefined && !(await prune()).includes(tabId))
    await release(tabId, "the person has taken the tab out of the agent's group");
});
chrome.storage.local.onChanged.addListener(() => Promise.all([enforceSettings(), keepDialling()]));
// These start the worker again, if Chrome has ended it.
chrome.runtime.onStartup.addListener(keepDialling);
chrome.alarms.onAlarm.addListener(keepDialling);
chrome.alarms.create({ periodInMinutes: 0.5 });
keepDialling();
