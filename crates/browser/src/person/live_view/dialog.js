// The card that stands in for what no frame shows: the page's dialogs, HTTP sign-in, and native lists and pickers.

import { byId, create } from "./elements.js";
import { send } from "./link.js";

/**
 * @typedef {{ kind: string, message: string, default_text: string }} PageDialog
 * @typedef {{ label: string, group: string, isDisabled: boolean, isSelected: boolean }} ChooserOption
 * @typedef {object} Chooser
 * @property {string} type `list`, or the type of an input.
 * @property {string} label
 * @property {Record<string, string>} attributes
 * @property {ChooserOption[]} options
 *
 * @typedef {object} Card
 * @property {string} caption
 * @property {string} message
 * @property {HTMLElement[]} fields
 * @property {boolean} [isAlert] Whether it has nothing to cancel.
 * @property {(accept: boolean) => void} answer
 */

const MAX_ROWS = 12;

/** @type {Card | null} */
let shown = null;

/** @param {PageDialog} dialog */
export function cardOfDialog({ kind, message, default_text }) {
  if (kind === "sign_in") return cardOfSignIn(message);
  const field = create("input", { value: default_text, ariaLabel: "Answer", autocomplete: "off" });
  return {
    caption: "The page says",
    message: kind === "beforeunload" ? "Leave this page? Changes may be lost." : message,
    fields: kind === "prompt" ? [field] : [],
    isAlert: kind === "alert",
    answer: (/** @type {boolean} */ accept) => send({ input: { kind: "dialog", accept, text: field.value } }),
  };
}

/**
 * @param {string} message
 * @returns {Card}
 */
function cardOfSignIn(message) {
  const user = create("input", { autocomplete: "off", autocapitalize: "off" });
  const password = create("input", { type: "password", autocomplete: "off" });
  const credentials = () => ({ kind: "credentials", user: user.value, password: password.value });
  return {
    caption: "Sign in",
    message,
    fields: [create("label", {}, "User name", user), create("label", {}, "Password", password)],
    answer: (accept) => send({ input: accept ? credentials() : { kind: "dialog", accept } }),
  };
}

/**
 * @param {Chooser} chooser
 * @param {() => void} close
 * @returns {Card}
 */
export function cardOfChooser({ type, label, attributes, options }, close) {
  const field = type === "list" ? listOf(options) : create("input", { type });
  for (const [name, value] of Object.entries(attributes)) field.setAttribute(name, value);
  field.ariaLabel = label || "Choice";
  const answer = (/** @type {boolean} */ accept) => {
    if (accept && !field.reportValidity()) return;
    if (accept) send({ choose: field.value });
    close();
  };
  field.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLOptionElement && target.selected) answer(true);
  });
  return { caption: "Choose", message: label, fields: [field], answer };
}

/**
 * Each option's value is its place in the list.
 * @param {ChooserOption[]} options
 */
function listOf(options) {
  const list = create("select", {});
  let optgroup = /** @type {HTMLOptGroupElement | null} */ (null);
  for (const [index, { label, group, isDisabled, isSelected }] of options.entries()) {
    if (group !== (optgroup?.label ?? ""))
      optgroup = group ? list.appendChild(create("optgroup", { label: group })) : null;
    const option = create("option", { value: String(index), disabled: isDisabled, defaultSelected: isSelected }, label);
    (optgroup ?? list).append(option);
  }
  list.size = Math.max(2, Math.min(list.querySelectorAll("*").length, MAX_ROWS));
  return list;
}

/** @param {Card | null} card */
export function showCard(card) {
  shown = card;
  byId("dialog").hidden = !card;
  byId("fields").replaceChildren(...(card?.fields ?? []));
  if (!card) return;
  byId("caption").textContent = card.caption;
  byId("message").textContent = card.message;
  byId("decline").hidden = card.isAlert === true;
  const first = /** @type {HTMLElement | null} */ (byId("fields").querySelector("input, select"));
  (first ?? byId("accept")).focus();
  if (first instanceof HTMLInputElement) first.select();
}

byId("accept").addEventListener("click", () => shown?.answer(true));
byId("decline").addEventListener("click", () => shown?.answer(false));
addEventListener(
  "keydown",
  (event) => {
    // In a file field with no file yet, Enter opens the browser's chooser.
    const isInField = event.target instanceof Element && event.target.matches("#fields :not([type=file]:invalid)");
    if (!shown || event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && isInField))) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) shown.answer(event.key === "Enter");
  },
  true,
);
