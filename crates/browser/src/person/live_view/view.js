// The live view's page. All that it shows comes from a page or a model, and is only ever set as text.

/**
 * @typedef {object} Status
 * @property {"agent" | "person" | "picker" | "away"} holder
 * @property {string | null} reason
 * @property {string | null} url
 * @property {string[]} actions
 * @property {{ kind: string, message: string } | null} dialog
 */

const STATUS_TEXTS = {
  agent: ["The agent has the page", "You are watching. Take over to use the page yourself."],
  person: ["You have the page", "The agent waits. Your keys go to the page and are not recorded."],
  picker: ["You are picking", "Click an element to show it to the agent. Shift-click adds more, and Esc finishes."],
  away: ["Not connected", "The session has ended, or cannot be reached."],
};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (byId("screen"));
const keyboard = /** @type {HTMLTextAreaElement} */ (byId("keys"));
const answer = /** @type {HTMLInputElement} */ (byId("answer"));

/** @type {Status} */
let current = { holder: "away", reason: null, url: null, actions: [], dialog: null };
/** @type {WebSocket | null} */
let socket = null;
let viewport = { width: canvas.width, height: canvas.height };
let toastTimer = 0;
/** @type {Map<string, object>} The input that releases each key and button that is down. */
const held = new Map();

/** @param {unknown} request */
function send(request) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/** A hidden view has no socket, so that the browser takes no pictures for it. */
function connect() {
  releaseAll();
  socket?.close();
  socket = null;
  if (document.hidden) return;
  const opened = (socket = new WebSocket(`ws://${location.host}${location.pathname}socket`));
  opened.binaryType = "arraybuffer";
  opened.onclose = () => socket === opened && show({ ...current, holder: "away", reason: null, dialog: null });
  opened.onmessage = ({ data }) => {
    if (data instanceof ArrayBuffer) return draw(data).finally(() => send("drawn"));
    const message = JSON.parse(data);
    if (message.status) show(message.status);
    if (message.toast) toast(message.toast);
  };
}

/** @param {ArrayBuffer} data */
async function draw(data) {
  const picture = await createImageBitmap(new Blob([data.slice(8)], { type: "image/jpeg" }));
  const sizes = new DataView(data);
  viewport = { width: sizes.getFloat32(0), height: sizes.getFloat32(4) };
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

/** @param {Status} status */
function show(status) {
  const { holder, reason, url, actions, dialog } = status;
  const before = current;
  current = status;
  document.body.dataset.holder = holder;
  [byId("holder").textContent, byId("advice").textContent] = STATUS_TEXTS[holder];
  document.title = `${STATUS_TEXTS[holder][0]} · pagehand`;
  byId("reason").textContent = reason;
  const [, scheme = "", host = "", rest = url ?? "No page is open"] = /^(\w+:\/\/)([^/]*)(.*)/.exec(url ?? "") ?? [];
  byId("address").replaceChildren(scheme, bold(host), rest);
  byId("actions").replaceChildren(...actions.toReversed().map(actionItem));
  byId("question").textContent =
    dialog?.kind === "beforeunload" ? "Leave this page? Changes may be lost." : (dialog?.message ?? "");
  const shown = {
    request: reason,
    take: holder === "agent",
    give: holder === "person",
    pick: holder === "agent" || holder === "person",
    finish: holder === "picker",
    dialog: dialog && holder !== "agent",
    answer: dialog?.kind === "prompt",
    decline: dialog?.kind !== "alert",
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  for (const id of ["back", "reload"]) byId(id).toggleAttribute("disabled", holder !== "person");
  for (const id of ["take", "pick"]) byId(id).toggleAttribute("disabled", url === null);
  if (holder === before.holder && !dialog === !before.dialog) return;
  answer.value = "";
  if (holder === "person" || holder === "picker") (shown.answer ? answer : dialog ? byId("accept") : keyboard).focus();
}

/** @param {string} textContent */
function bold(textContent) {
  return Object.assign(document.createElement("b"), { textContent });
}

/** @param {string} action */
function actionItem(action) {
  const [name] = action.split(" ");
  const item = Object.assign(document.createElement("li"), { title: action });
  item.append(bold(name), action.slice(name.length));
  return item;
}

/** @param {string} text */
function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 5000);
}

/** @param {MouseEvent | KeyboardEvent} event */
function modifiersOf(event) {
  return { alt: event.altKey, control: event.ctrlKey, meta: event.metaKey, shift: event.shiftKey };
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return { x: ((event.clientX - x) / width) * viewport.width, y: ((event.clientY - y) / height) * viewport.height };
}

/**
 * @param {"move" | "down" | "up"} phase
 * @param {MouseEvent} event
 */
function mouseInput(phase, event) {
  const { button, buttons, detail } = event;
  return {
    kind: "mouse",
    phase,
    ...pointOf(event),
    button,
    buttons,
    clicks: Math.min(detail, 3),
    modifiers: modifiersOf(event),
  };
}

/**
 * @param {boolean} down
 * @param {KeyboardEvent} event
 */
function keyInput(down, event) {
  return {
    kind: "key",
    down,
    key: event.key,
    code: event.code,
    key_code: event.keyCode & 255,
    modifiers: modifiersOf(event),
  };
}

function releaseAll() {
  for (const input of held.values()) send({ input });
  held.clear();
}

/** Passes on what a paste, a dead key or an input method has left in the text area. */
function flushText() {
  if (keyboard.value) send({ input: { kind: "text", text: keyboard.value } });
  keyboard.value = "";
}

canvas.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (current.holder === "agent") return toast("The agent has the page. Take over to use it.");
  keyboard.focus({ preventScroll: true });
  held.set(`button ${event.button}`, { ...mouseInput("up", event), buttons: 0 });
  send({ input: mouseInput("down", event) });
});
addEventListener(
  "mouseup",
  (event) => held.delete(`button ${event.button}`) && send({ input: mouseInput("up", event) }),
);
addEventListener("mousemove", (event) => {
  if (current.holder !== "agent" && (event.target === canvas || held.has("button 0")))
    send({ input: mouseInput("move", event) });
});
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const unit = [1, 40, viewport.height][event.deltaMode];
    send({ input: { kind: "wheel", ...pointOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit } });
  },
  { passive: false },
);

keyboard.addEventListener("keydown", (event) => {
  const isPaste =
    ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "v") ||
    (event.shiftKey && event.key === "Insert");
  if (isPaste || event.isComposing || ["Dead", "Process", "Unidentified"].includes(event.key)) return;
  event.preventDefault();
  // Tab belongs to the page, so the keyboard needs another way out.
  if (event.shiftKey && event.key === "Escape" && current.holder === "person") return byId("give").focus();
  held.set(event.code, keyInput(false, event));
  send({ input: keyInput(true, event) });
});
keyboard.addEventListener("keyup", (event) => held.delete(event.code) && send({ input: keyInput(false, event) }));
keyboard.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || flushText());
keyboard.addEventListener("compositionend", flushText);
keyboard.addEventListener("blur", releaseAll);
answer.addEventListener("keydown", (event) => event.key === "Enter" && byId("accept").click());

const escapeKey = { kind: "key", key: "Escape", code: "Escape", key_code: 27 };
/** @type {Record<string, () => unknown[]>} */
const buttons = {
  take: () => ["take_over"],
  give: () => ["hand_back"],
  pick: () => ["pick"],
  finish: () => [true, false].map((down) => ({ input: { ...escapeKey, down } })),
  back: () => [{ input: { kind: "back" } }],
  reload: () => [{ input: { kind: "reload" } }],
  accept: () => [{ input: { kind: "dialog", accept: true, text: answer.value } }],
  decline: () => [{ input: { kind: "dialog", accept: false } }],
};
for (const [id, requests] of Object.entries(buttons))
  byId(id).addEventListener("click", () => requests().forEach(send));

document.addEventListener("visibilitychange", connect);
connect();

export {};
