// What the worker and the popup both know: the pairing, and which tabs are the agent's.

/** @typedef {{ port: number, key: string }} Pairing */

/** @returns {Promise<{ pairing?: Pairing, isStopped?: boolean }>} What outlasts the browser. */
export const readSettings = () => chrome.storage.local.get(null);

/**
 * `tabs` are those that the agent opened or was given, the latest last, and `busy` those that it is working in.
 * @returns {Promise<{ tabs: number[], busy: number[], group?: number }>}
 */
export const readTabs = async () => Object.assign({ tabs: [], busy: [] }, await chrome.storage.session.get(null));

/**
 * Lets the agent use a tab, and moves it into the agent's group.
 * @param {number} tabId
 */
export function give(tabId) {
  return navigator.locks.request("tabs", async () => {
    const { tabs, group: groupId } = await readTabs();
    // A group ends with its last tab.
    const { windowId } = await chrome.tabs.get(tabId);
    const newGroup = () => chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
    const group = await (groupId ? chrome.tabs.group({ tabIds: tabId, groupId }).catch(newGroup) : newGroup());
    await chrome.tabGroups.update(group, { title: "pagehand", color: "blue" });
    await chrome.storage.session.set({ group, tabs: [...tabs.filter((id) => id !== tabId), tabId] });
  });
}

/** Forgets the tabs that have been closed or have left the group, and gives the others. */
export function prune() {
  return navigator.locks.request("tabs", async () => {
    const { tabs, group } = await readTabs();
    const grouped = group === undefined ? [] : await chrome.tabs.query({ groupId: group });
    const kept = tabs.filter((id) => grouped.some((tab) => tab.id === id));
    await chrome.storage.session.set({ tabs: kept });
    return kept;
  });
}
