// Runs in the page's own world before its scripts, since no other world and no cheap CDP call can see
// a timer, or the browser's own work for a page. It only takes notes: callbacks, ids and timing are left as they are.

/** @typedef {{ rounds: number, idleRounds: number, last: number, habitual: boolean }} TimerStats */
/** @typedef {{ due: number, delay: number, stats: TimerStats, fromAction: boolean, round: number, animates: boolean }} Timer */

/** @param {string} channel The name of the event by which the collector asks. */
export function trackTimers(channel) {
  const { apply } = Reflect;
  const { dispatchEvent } = EventTarget.prototype;
  const { toString } = Function.prototype;
  const Reply = CustomEvent;
  const now = performance.now.bind(performance);
  const MAX_TRACKED = 1000;
  /** @type {Map<number, Timer>} Frame requests are under the negative of their id. */
  const timers = new Map();
  /** @type {Map<string, TimerStats>} */
  const statsByKind = new Map();
  let phase = "loading";
  let swept = 0;
  /** @type {Set<number>} */
  const intervals = new Set();
  /** @type {Set<{ fromAction: boolean }>} Calls of WebCrypto and IndexedDB that have not ended. */
  const jobs = new Set();
  let hasWorker = false;

  /** Counts the timers whose time has come as fired. */
  function sweep() {
    swept = now();
    for (const [id, timer] of timers) {
      const { due, stats, fromAction } = timer;
      if (due > swept) continue;
      if (timer.animates && fromAction) timer.due = swept + timer.delay;
      else timers.delete(id);
      stats.rounds++;
      if (!fromAction || phase !== "acting") stats.idleRounds++;
      stats.last = due;
    }
  }

  /**
   * @param {number} id
   * @param {unknown} callback
   * @param {number} delay
   * @param {boolean} repeats
   */
  function track(id, callback, delay, repeats) {
    if (repeats && intervals.size < MAX_TRACKED) intervals.add(id);
    if (timers.size < 20 || now() - swept > 50) sweep();
    if (timers.size >= MAX_TRACKED || !(delay < 10_000) || (repeats && phase === "loading")) return;
    const source = typeof callback === "function" ? apply(toString, callback, []) : "";
    const kind = `${delay} ${source.length} ${source.slice(0, 80)}`;
    if (statsByKind.size >= MAX_TRACKED) statsByKind.clear();
    const stats = statsByKind.get(kind) ?? { rounds: 0, idleRounds: 0, last: 0, habitual: false };
    statsByKind.set(kind, stats);
    timers.set(id, {
      due: now() + delay,
      delay,
      stats,
      round: stats.rounds,
      fromAction: phase !== "idle",
      animates: repeats && delay < 50,
    });
  }

  /**
   * @param {string} name
   * @param {(result: any, args: any[]) => any} after What it returns stands for the result.
   * @param {any} [scope]
   */
  function observe(name, after, scope = window) {
    scope[name] = new Proxy(scope[name], {
      apply(target, self, args) {
        const result = apply(target, self, args);
        return after(result, args) ?? result;
      },
    });
  }

  /** Returns the function that ends the job. */
  function beginJob() {
    const job = { fromAction: phase !== "idle" };
    if (jobs.size < MAX_TRACKED) jobs.add(job);
    return () => void jobs.delete(job);
  }

  /** @param {string[]} endings */
  const jobUntil = (endings) => (/** @type {EventTarget} */ target) => {
    const end = beginJob();
    for (const type of endings) target.addEventListener(type, end);
  };
  observe("transaction", jobUntil(["complete", "abort"]), IDBDatabase.prototype);
  observe("open", jobUntil(["success", "error", "blocked"]), IDBFactory.prototype);
  for (const name of window.SubtleCrypto ? Object.keys(SubtleCrypto.prototype) : []) {
    observe(name, (promise) => promise.finally(beginJob()), SubtleCrypto.prototype);
  }
  observe("postMessage", () => void (hasWorker = true), Worker.prototype);

  const delayOf = (/** @type {unknown} */ delay) =>
    typeof delay === "object" || typeof delay === "symbol" ? 0 : Number(delay) || 0;
  observe("setTimeout", (id, args) => track(id, args[0], delayOf(args[1]), false));
  observe("setInterval", (id, args) => track(id, args[0], delayOf(args[1]), true));
  observe("requestAnimationFrame", (id, args) => track(-id, args[0], 17, false));
  observe("clearTimeout", (_, args) => forget(args[0], 1));
  observe("clearInterval", (_, args) => forget(args[0], 1));
  observe("cancelAnimationFrame", (_, args) => forget(args[0], -1));

  /**
   * @param {unknown} id
   * @param {number} sign
   */
  function forget(id, sign) {
    if (typeof id === "number" && sign > 0) intervals.delete(id);
    const timer = typeof id === "number" ? timers.get(id * sign) : undefined;
    if (timer && (timer.animates || timer.due > now())) timers.delete(Number(id) * sign);
  }

  /** @param {Event} event */
  function report(event) {
    const { detail } = /** @type {CustomEvent} */ (event);
    sweep();
    if (detail === "acting" || detail === "idle") phase = detail;
    if (detail === "acting") {
      for (const stats of statsByKind.values()) {
        if (swept - stats.last > 3000) stats.idleRounds = 0;
        Object.assign(stats, { rounds: 0, habitual: stats.idleRounds > 2 });
      }
      for (const job of jobs) job.fromAction = false;
      for (const timer of timers.values()) {
        timer.fromAction = false;
        timer.stats.habitual ||= timer.stats.idleRounds > 0;
      }
    }
    if (detail === "pending") reply([String(timers.size + intervals.size + jobs.size + +hasWorker)]);
    if (detail !== "timers") return;
    const started = [...timers.values()].filter((timer) => timer.fromAction);
    const lines = started.map(({ due, delay, round, animates, stats: { rounds, habitual } }) =>
      [delay, due - swept, animates ? rounds : round, +habitual].join(),
    );
    // A job is told as a timer that is always about to fire.
    reply([...jobs].some((job) => job.fromAction) ? ["0,10,0,0", ...lines] : lines);
  }

  /** @param {string[]} lines */
  function reply(lines) {
    apply(dispatchEvent, window, [new Reply(`${channel}-report`, { detail: lines.join(";") })]);
  }

  /** A timer that each key of a text sets anew is no loop. */
  function restartRounds() {
    sweep();
    for (const stats of statsByKind.values()) stats.rounds = 0;
  }

  const addListener = addEventListener.bind(window);
  const listen = () => {
    addListener(channel, report);
    addListener("keydown", restartRounds, true);
  };
  listen();
  // `document.open()` removes every listener, and leaves observers.
  new MutationObserver(() => listen()).observe(document, { childList: true });
}
