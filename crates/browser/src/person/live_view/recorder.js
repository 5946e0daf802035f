// The steps of a recording, and the form that stores them.

import { byId, create } from "./elements.js";
import { send } from "./link.js";

/**
 * @typedef {{ id: number, text: string, is_gap: boolean }} Step
 * @typedef {{ stage: "off" | "recording" | "review" | "stored", steps?: Step[] }} Recording
 */

const form = /** @type {HTMLFormElement} */ (byId("review"));
const [name, description] = ["name", "description"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));

/** @param {Recording} recording */
export function showRecording({ stage, steps }) {
  const isRecording = stage === "recording";
  const hasStopped = stage === "review" && form.hidden;
  form.hidden = stage !== "review";
  if (form.hidden) form.reset();
  showRefusal("");
  byId("steps").replaceChildren(...(steps ?? []).map(stepItem));
  if (isRecording) byId("steps").lastElementChild?.scrollIntoView({ block: "nearest" });
  if (hasStopped) byId("steps").scrollTop = 0;
  if (hasStopped && !matchMedia("(pointer: coarse)").matches) name.focus();
}

/** @param {string} words Why the recording was not stored. */
export function showRefusal(words) {
  byId("refusal").textContent = words;
  if (words) form.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Step} step
 * @param {number} index
 */
function stepItem({ id, text, is_gap }, index) {
  const label = `Remove step ${index + 1}`;
  const remove = create("button", { ariaLabel: label, title: label, onclick: () => send({ remove_step: id }) }, "×");
  // The keys stay with the page.
  remove.onmousedown = (event) => event.preventDefault();
  // Every second part is a parameter or a placeholder.
  const parts = text.split(/(<<[^<>]+>>|\$\w+$)/).map((part, place) => (place % 2 ? create("code", {}, part) : part));
  return create("li", { className: is_gap ? "gap" : "" }, create("span", {}, ...parts), remove);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send({ store_recording: { name: name.value, description: description.value } });
});
byId("discard").addEventListener("click", () => send("discard_recording"));
