// Copies of the style sheets that come from other origins. A script can neither read such a sheet nor change it, so
// a copy that the host has once given stays true.

import { hostInfo } from "./tree.js";

/** On a smaller page, asking each element costs less than fetching a sheet. */
const MIN_ELEMENTS_FOR_COPIES = 1000;
/** With more sheets of other origins, calls on the page are slower. */
const MAX_FOREIGN_SHEETS = 16;

/** @type {WeakMap<CSSStyleSheet, CSSStyleSheet>} */
const sheetCopies = new WeakMap();

/**
 * @param {CSSStyleSheet} sheet
 * @throws If it has another origin, and no copy.
 */
export function rulesOf(sheet) {
  return (sheetCopies.get(sheet) ?? sheet).cssRules;
}

function unreadSheets() {
  return [...document.styleSheets].filter((sheet) => {
    try {
      return !rulesOf(sheet);
    } catch {
      return true;
    }
  });
}

/** The addresses of the sheets that are worth copying. */
export function sheetsToCopy() {
  if (!hostInfo.seesAllSheets || document.getElementsByTagName("*").length < MIN_ELEMENTS_FOR_COPIES) return [];
  const addresses = unreadSheets().map((sheet) => sheet.href ?? "");
  // Two sheets with one address may differ.
  return addresses.length <= MAX_FOREIGN_SHEETS && new Set(addresses).size === addresses.length ? addresses : [];
}

/** @type {Protocol.Calls["addForeignSheet"]} */
export function addForeignSheet(address, text) {
  const sheet = unreadSheets().find(({ href }) => href === address);
  // A constructed sheet drops its imports.
  if (!sheet || /@(import|\\)/i.test(text)) return;
  const copy = new CSSStyleSheet();
  copy.replaceSync(text);
  sheetCopies.set(sheet, copy);
}
