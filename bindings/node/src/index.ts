// A real Chromium browser for AI agents.

import { type Approver, type CallOptions, Connection } from "./connection.js";
import { type Debugger, connect } from "./debugger.js";
import type { Send } from "./host.js";
import { Session } from "./session.js";
import type { BrowserSettings, Settings } from "./settings.js";

export type { Arguments, Step } from "./actions.js";
export { type Approver, type CallOptions, PagehandError } from "./connection.js";
export type { Debugger } from "./debugger.js";
export type { Host } from "./host.js";
export type * from "./results.js";
export type { Session, Shape } from "./session.js";
export type { Browser };

/** Which tools a session offers to a model. `browse` folds the `browser_*` tools into one. */
export interface ToolOptions {
  only_tools?: string[];
  without_tools?: string[];
  browse?: boolean;
}

/** With no approver, what needs one is `denied`. */
export type BrowserOptions = BrowserSettings & { approver?: Approver };
export type ContextOptions = Settings & ToolOptions & { approver?: Approver };

/** Launches a browser, or attaches to the one that the options name. */
export function launch(options: BrowserOptions = {}, call?: CallOptions): Promise<Browser> {
  return start(new Connection(), options, call);
}

/** Works in a view of your own application, such as Electron's `webContents.debugger`. The view is left open. */
export function attach(page: Debugger, options: BrowserOptions = {}, call?: CallOptions): Promise<Browser> {
  return start(connect(page), options, call);
}

async function start(connection: Connection, { approver, ...settings }: BrowserOptions, call?: CallOptions) {
  const request = { op: "launch", options: { ...settings, ask: Boolean(approver) } };
  const { browser } = await connection.send<{ browser: number }>(request, undefined, call);
  return new Browser(connection, browser, approver);
}

class Browser {
  readonly #connection: Connection;
  readonly #number: number;
  readonly #approver?: Approver;
  #closed?: Promise<unknown>;

  constructor(connection: Connection, number: number, approver?: Approver) {
    this.#connection = connection;
    this.#number = number;
    this.#approver = approver;
  }

  /** A session in the browser's profile, or a `private` one with cookies and storage of its own. */
  session({ only_tools, without_tools, ...rest }: ToolOptions & { private?: boolean } = {}): Promise<Session> {
    return this.#open({ ...rest, only: only_tools, without: without_tools }, this.#approver);
  }

  /** A private session with settings of its own. What it does not set comes from the browser. */
  context(options: ContextOptions = {}): Promise<Session> {
    const { approver = this.#approver, only_tools, without_tools, browse, ...settings } = options;
    const tools = { only: only_tools, without: without_tools, browse };
    return this.#open({ ...tools, options: { ...settings, ask: Boolean(approver) } }, approver);
  }

  /** Ends the browser once logins and records are written, or leaves one that was attached to. */
  async close(): Promise<void> {
    await (this.#closed ??= this.#connection.send({ op: "close", browser: this.#number }));
  }

  async #open(keys: object, approver?: Approver): Promise<Session> {
    const request = { ...keys, op: "session", browser: this.#number };
    const { session } = await this.#connection.send<{ session: number }>(request);
    const send: Send = (request, options) => this.#connection.send({ ...request, session }, approver, options);
    let closed: Promise<unknown> | undefined;
    return new Session(session, send, async () => void (await (closed ??= this.#closed ?? send({ op: "close" }))));
  }
}
