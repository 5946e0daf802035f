// The live view's page: what it says of the session, and its buttons.

import { cardOfChooser, cardOfDialog, showCard } from "./dialog.js";
import { byId, create, toast } from "./elements.js";
import { cardOfFileChooser, showDownloads } from "./files.js";
import { copyOut, focusPage, press } from "./input.js";
import { send, stayConnected } from "./link.js";
import { showRecording, showRefusal } from "./recorder.js";
import { canvas, clear, draw, zoom } from "./screen.js";

/**
 * @typedef {object} Status
 * @property {"agent" | "person" | "picker" | "away" | "ended"} holder
 * @property {string | null} reason
 * @property {string | null} url
 * @property {boolean} [has_crashed]
 * @property {string[]} actions
 * @property {string[]} outcomes For each action: `running`, `done`, or the code of its error.
 * @property {import("./dialog.js").PageDialog | null} dialog
 * @property {{ id: number, text: string } | null} question
 */

/** Two taps this close in time are a double tap, in milliseconds. */
const DOUBLE_TAP_MS = 400;
const STATUS_TEXTS = {
  agent: ["The agent has the page", "You are watching. Take over to use the page yourself."],
  person: ["You have the page", "The agent waits. Your keys go to the page and are not recorded."],
  picker: [
    "You are picking",
    matchMedia("(pointer: coarse)").matches
      ? "Tap the elements to show to the agent, and then finish."
      : "Click an element to show it to the agent. Shift-click adds more, Backspace undoes, and Esc finishes.",
  ],
  recording: ["Recording", "Do the task once. What you type becomes a parameter, and a password a placeholder."],
  review: ["Check the steps", "Remove any that do not belong, and give the procedure a name."],
  stored: ["The procedure is stored", "The session has ended. You can close this tab."],
  crashed: ["The page has crashed", "The page or its browser has gone. The agent can open another."],
  away: ["Not connected", "The session cannot be reached, and may have ended. Trying again…"],
  ended: ["The session has ended", "You can close this tab."],
};
const NOTHING = { reason: null, dialog: null, question: null };

/** @type {Status} */
let current = { holder: "away", url: null, actions: [], outcomes: [], ...NOTHING };
/** @type {import("./recorder.js").Recording["stage"]} */
let stage = "off";
/** Whether a procedure was stored while this view was open, and the agent has not had the page since. */
let isJustStored = false;
let lastTap = -Infinity;

/** @param {Status} status */
function show(status) {
  const { holder, reason, url, actions, outcomes, dialog, question } = status;
  const before = current;
  current = status;
  const isLive = holder !== "away" && holder !== "ended";
  const recorder = isLive && (stage === "recording" || stage === "review") ? stage : null;
  const crash = isLive && status.has_crashed ? "crashed" : null;
  const [title, advice] = STATUS_TEXTS[crash ?? recorder ?? (holder === "ended" && isJustStored ? "stored" : holder)];
  const hasPage = holder === "person" || holder === "picker";
  isJustStored &&= holder !== "agent";
  Object.assign(document.body.dataset, { holder, recorder: recorder ?? "" });
  document.title = `${question ? "Your approval is needed" : title} · pagehand`;
  const blocked = dialog && !hasPage ? `The page waits for an answer: ${dialog.message}` : "";
  const curtain = !isLive || crash ? title : url === null ? "No page is open" : blocked;
  const texts = { holder: title, advice, reason, curtain, question: question?.text };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text ?? "";
  const [, scheme = "", host = "", rest = url ?? "No address"] = /^(\w+:\/\/)([^/]*)(.*)/.exec(url ?? "") ?? [];
  byId("address").replaceChildren(scheme, create("b", {}, host), rest);
  byId("actions").replaceChildren(...actions.map((action, index) => actionItem(action, outcomes[index])).reverse());
  if (url === null && before.url !== null) clear();

  const mayBegin = (holder === "agent" || holder === "person") && !recorder;
  const shown = {
    request: reason,
    approval: question,
    take: holder === "agent" && !recorder,
    give: holder === "person" && !recorder,
    stop: recorder === "recording",
    pick: mayBegin,
    record: mayBegin,
    recording: recorder,
    history: !recorder,
    finish: holder === "picker",
    undo: holder === "picker",
    cancel: holder === "picker",
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  for (const id of ["back", "reload", "keyboard"]) byId(id).toggleAttribute("disabled", holder !== "person");
  for (const id of ["take", "pick", "record"]) byId(id).toggleAttribute("disabled", url === null);
  if (!isLive) showDownloads([]);
  if (!isLive || actions.join() !== before.actions.join()) showPicked(0);

  if (holder === before.holder && JSON.stringify(dialog) === JSON.stringify(before.dialog)) return;
  showCard(dialog && hasPage ? cardOfDialog(dialog) : null);
  if (!dialog && hasPage && recorder !== "review") returnToPage();
}

/** On a touch screen the focus would open a keyboard over the page, so there it waits for the Keyboard button. */
function returnToPage() {
  if (!matchMedia("(pointer: coarse)").matches) focusPage();
}

function closeChooser() {
  if (current.dialog) return;
  showCard(null);
  returnToPage();
}

/**
 * @param {string} action
 * @param {string} outcome
 */
function actionItem(action, outcome) {
  const [name] = action.split(" ");
  const hasFailed = outcome !== "running" && outcome !== "done";
  const properties = { title: action, className: hasFailed ? "failed" : outcome };
  const item = create("li", properties, create("b", {}, name), action.slice(name.length));
  if (hasFailed) item.append(create("strong", {}, `Failed: ${outcome.replaceAll("_", " ")}`));
  return item;
}

/** @param {number} count How many picked elements wait for the agent's next reply. */
function showPicked(count) {
  byId("picked").hidden = count === 0;
  byId("count").textContent = `${count} picked, for the agent's next reply.`;
}

/** @param {"back" | "reload"} kind */
function navigate(kind) {
  send({ input: { kind } });
  returnToPage();
}

/** @type {Record<string, () => void>} */
const buttons = {
  take: () => send("take_over"),
  give: () => send("hand_back"),
  pick: () => send("pick"),
  record: () => (send("record"), returnToPage()),
  stop: () => send("stop_recording"),
  finish: () => press("Escape", 27),
  undo: () => (press("Backspace", 8), returnToPage()),
  cancel: () => send("cancel_pick"),
  withdraw: () => send("withdraw_picks"),
  allow: () => send({ answer: { id: current.question?.id, allow: true } }),
  refuse: () => send({ answer: { id: current.question?.id, allow: false } }),
  back: () => navigate("back"),
  reload: () => navigate("reload"),
  keyboard: focusPage,
  smaller: () => (zoom(1 / 1.25), returnToPage()),
  larger: () => (zoom(1.25), returnToPage()),
};
for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);

// The first click of two may have put another button, or another question, under the pointer.
addEventListener(
  "click",
  (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("aside button, #answers, option")) return;
    const isTap = /** @type {PointerEvent} */ (event).pointerType === "touch";
    const isSecond = event.detail > 1 || (isTap && event.timeStamp - lastTap < DOUBLE_TAP_MS);
    if (isTap) lastTap = event.timeStamp;
    if (!isSecond || event.target.id === "undo") return;
    event.stopPropagation();
    if (byId("dialog").hidden) returnToPage();
  },
  true,
);
// A key that was pressed for the page may still be down when a button gets the focus.
addEventListener(
  "keydown",
  (event) => {
    const isButtonKey = event.key === "Enter" || event.key === " ";
    if (event.repeat && isButtonKey && event.target instanceof HTMLButtonElement) event.preventDefault();
  },
  true,
);
canvas.addEventListener("pointerdown", closeChooser);

stayConnected({
  frame: draw,
  message(message) {
    if (message.status) show(message.status);
    if (message.recording) {
      isJustStored ||= stage === "review" && message.recording.stage === "stored";
      stage = message.recording.stage;
      show(current);
      showRecording(message.recording);
    }
    if (message.notStored) showRefusal(message.notStored);
    if (message.downloads) showDownloads(message.downloads);
    if (message.ended) show({ ...current, ...NOTHING, holder: "ended", url: null });
    if (message.copied) copyOut(message.copied);
    if (message.toast) toast(message.toast);
    if (message.picked !== undefined) showPicked(message.picked);
    if (message.chooser && current.holder === "person" && !current.dialog)
      showCard(cardOfChooser(message.chooser, closeChooser));
    if (message.fileChooser && !current.dialog) showCard(cardOfFileChooser(message.fileChooser, closeChooser));
  },
  dropped: () => show({ ...current, ...NOTHING, holder: "away" }),
});
