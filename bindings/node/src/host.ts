// The host's own handle on a session.

import type { CallOptions } from "./connection.js";
import type { Logins, Match, Table } from "./results.js";

/** Sends a request in a session. */
export type Send = <T>(request: object, options?: CallOptions) => Promise<T>;

const bytes = ({ data }: { data: string }): Uint8Array => Buffer.from(data, "base64");

/** What your program may do and a model may not. No policy is asked, and nothing is masked or inside a boundary. */
export class Host {
  readonly #send: Send;

  constructor(send: Send) {
    this.#send = (request, options) => send({ op: "host", ...request }, options);
  }

  /** A script's value. A promise is awaited, and a function is called with the argument. */
  evaluate<T = unknown>(script: string, argument?: unknown, options?: CallOptions): Promise<T> {
    return this.#send({ method: "evaluate", script, argument }, options);
  }

  /** Runs a script before the page's own, in every new document. */
  async addInitScript(script: string): Promise<void> {
    await this.#send({ method: "add_init_script", script });
  }

  /** The result of a DevTools command in the current tab. */
  cdp(command: string, params?: object, options?: CallOptions): Promise<Record<string, unknown>> {
    return this.#send({ method: "cdp", command, params }, options);
  }

  /** The true address, with nothing masked. */
  url(options?: CallOptions): Promise<string> {
    return this.#send({ method: "url" }, options);
  }

  /** A PNG, with nothing blanked. */
  async screenshot(args: { full_page?: boolean } = {}, options?: CallOptions): Promise<Uint8Array> {
    return bytes(await this.#send({ ...args, method: "screenshot" }, options));
  }

  /** The printed page. */
  async pdf(options?: CallOptions): Promise<Uint8Array> {
    return bytes(await this.#send({ method: "pdf" }, options));
  }

  /** Adds a secret such as a one-time code, or gives one a new value, in this session alone. */
  async addSecret(name: string, value: string, hosts: string[]): Promise<void> {
    await this.#send({ method: "add_secret", name, value, hosts });
  }

  /** The cookies and the local storage. */
  state(options?: CallOptions): Promise<Logins> {
    return this.#send({ method: "state" }, options);
  }

  /** An HTML or ARIA table, with its spans filled in. */
  table(selector: string, options?: CallOptions): Promise<Table> {
    return this.#send({ method: "table", selector }, options);
  }

  /** Every match of a selector, with its text, its links and these attributes. */
  matches(selector: string, attributes: string[] = [], options?: CallOptions): Promise<Match[]> {
    return this.#send({ method: "matches", selector, attributes }, options);
  }

  /** The path of the next download, once it has ended. Click first, and ask afterwards. `timeout` is in seconds. */
  download(timeout?: number, options?: CallOptions): Promise<string> {
    return this.#send({ method: "download", timeout }, options);
  }

  /** Goes on in an open tab of an attached browser, by its CDP target id. */
  async adopt(target: string, options?: CallOptions): Promise<void> {
    await this.#send({ method: "adopt", target }, options);
  }
}
