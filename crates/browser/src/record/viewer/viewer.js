// Steps through a trace. The calls and pictures follow as blocks of JSON, and all their text is shown as text.

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ file: string, width: number, height: number, element: Box | null }} Picture
 * @typedef {{ name: string, step: string | null, element: string | null, picture: Picture | null,
 * point?: Point, failed?: boolean }} Acted
 * @typedef {{ session: number, call: number, time: string, took_ms: number, by: string, name: string,
 * arguments: any, error: string | null, reply: string, url: string | null, picture: Picture | null,
 * actions: Acted[], note?: string }} Call
 * @typedef {{ label: string, caption: string, picture: Picture | null, point?: Point, failed?: boolean }} View
 */

export {};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Call[]} */
const calls = blocks("step");
/** @type {Map<string, string>} */
const pictures = new Map(blocks("picture").map(({ file, url }) => [file, url]));
const shown = { call: 0, view: 0 };

/**
 * The data of one kind. A host that was killed may have left the last block unfinished.
 * @param {string} kind
 */
function blocks(kind) {
  return [...document.querySelectorAll(`script.${kind}`)].flatMap((block) => {
    try {
      return [JSON.parse(block.textContent ?? "")];
    } catch {
      return [];
    }
  });
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} content
 */
function make(tag, className, ...content) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/**
 * A few words on what a call was about.
 * @param {Call} call
 */
function subjectOf({ error, actions, arguments: given }) {
  if (error) return error;
  if (actions.some(({ step }) => step)) return `${actions.length} ${actions.length === 1 ? "step" : "steps"}`;
  const words = actions[0]?.element?.replace(/^\[\d+\] /, "") ?? given?.url ?? given?.text ?? given?.selector;
  return String(words ?? given?.key ?? given?.name ?? given?.find ?? "");
}

/**
 * The page before each input, and after the call. A step that failed before its input is shown as it left the page.
 * @param {Call} call
 * @returns {View[]}
 */
function viewsOf(call) {
  const before = call.actions.filter(({ picture, failed }) => picture || failed);
  return [
    ...before.map(({ name, step, element, picture, point, failed }) => ({
      label: step ?? "Target",
      caption: [name, element, failed && `failed: ${call.error}`].filter(Boolean).join(" "),
      picture: picture ?? call.picture,
      point,
      failed,
    })),
    { label: "After", caption: "The page after the call", picture: call.picture },
  ];
}

/** @param {View} view */
function showView({ caption, picture, point, failed }) {
  const url = picture && pictures.get(picture.file);
  byId("frame").hidden = !url;
  byId("no-picture").hidden = Boolean(url);
  byId("caption").textContent = url || failed ? caption : "";
  if (!picture || !url) return;
  const { width, height, element } = picture;
  /** @type {HTMLImageElement} */ (byId("picture")).src = url;
  byId("frame").style.setProperty("--ratio", String(width / height));
  byId("point").hidden = !point;
  if (point)
    Object.assign(byId("point").style, { left: `${(point.x / width) * 100}%`, top: `${(point.y / height) * 100}%` });
  byId("mark").hidden = !element;
  if (!element) return;
  Object.assign(byId("mark").style, {
    left: `${(element.x / width) * 100}%`,
    top: `${(element.y / height) * 100}%`,
    width: `${(element.width / width) * 100}%`,
    height: `${(element.height / height) * 100}%`,
  });
}

/**
 * @param {number} index
 * @param {number} [viewIndex] By default the step that failed, or else the first.
 */
function show(index, viewIndex) {
  const call = calls[index];
  const views = call ? viewsOf(call) : [];
  const failure = views.findIndex(({ failed }) => failed);
  viewIndex ??= Math.max(failure, 0);
  if (!views[viewIndex]) return;
  const rows = byId("calls").querySelectorAll("button");
  rows[shown.call].ariaCurrent = null;
  rows[index].ariaCurrent = "true";
  rows[index].scrollIntoView({ block: "nearest" });
  Object.assign(shown, { call: index, view: viewIndex });

  byId("title").textContent = call.error ? `${call.name}: ${call.error}` : call.name;
  byId("title").className = call.error ? "failed" : "";
  const facts = [`Call ${call.call}`, `by the ${call.by}`, new Date(call.time).toLocaleTimeString()];
  byId("facts").textContent = [...facts, duration(call.took_ms)].join(" · ");
  byId("note").textContent = call.note ?? "";
  byId("note").hidden = !call.note;
  byId("arguments").textContent = JSON.stringify(call.arguments, null, 2);
  byId("reply").textContent = call.reply;
  // The address is that of the page after the call, which need not be the target's.
  byId("url").textContent =
    (viewIndex === views.length - 1 ? call.url : views.length === 2 && calls[index - 1]?.url) || "";
  const buttons = views.map(({ label, failed }, each) =>
    Object.assign(make("button", failed ? "failed" : "", label), {
      ariaPressed: String(each === viewIndex),
      onclick: () => show(index, each),
    }),
  );
  byId("views").replaceChildren(...buttons);
  byId("views").scrollTop = buttons[viewIndex].offsetTop - buttons[0].offsetTop;
  byId("previous").toggleAttribute("disabled", index === 0 && viewIndex === 0);
  byId("next").toggleAttribute("disabled", index === calls.length - 1 && viewIndex === views.length - 1);
  showView(views[viewIndex]);
}

function start() {
  calls.forEach((call, index) => {
    const row = make(
      "button",
      call.error ? "failed" : "",
      make("span", "number", String(call.call)),
      make("span", "name", call.name),
      make("span", "took", duration(call.took_ms)),
      make("span", "subject", subjectOf(call)),
    );
    row.onclick = () => show(index);
    byId("calls").append(make("li", "", row));
  });
  const failed = calls.filter(({ error }) => error).length;
  const total = calls.reduce((sum, call) => sum + call.took_ms, 0);
  const counts = [`${calls.length} ${calls.length === 1 ? "call" : "calls"}`, `${failed} failed`, duration(total)];
  const began = new Date(calls[0].time).toLocaleString();
  byId("summary").textContent = [`Session ${calls[0].session}`, began, ...counts].join(" · ");

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowUp: () => show(shown.call - 1),
    ArrowDown: () => show(shown.call + 1),
    ArrowLeft: () => (shown.view > 0 ? show(shown.call, shown.view - 1) : show(shown.call - 1)),
    ArrowRight: () =>
      shown.view < viewsOf(calls[shown.call]).length - 1 ? show(shown.call, shown.view + 1) : show(shown.call + 1),
  };
  byId("previous").onclick = keys.ArrowLeft;
  byId("next").onclick = keys.ArrowRight;
  addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  show(0);
}

if (calls.length) start();
