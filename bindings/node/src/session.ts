// One agent's page: its actions, and its tools for a model.

import { Actions, type Step } from "./actions.js";
import type { CallOptions } from "./connection.js";
import { Host, type Send } from "./host.js";
import type { Event, Reply, Result } from "./results.js";

export type Shape = "mcp" | "anthropic" | "openai" | "openai_responses" | "gemini";

/** Makes `String(value)` give what a model is shown. */
const shownAs = <T>(text: string, value: T): T => Object.defineProperty(value, "toString", { value: () => text });

/** One agent's page, with its refs and its history. Its calls run in turn. */
export class Session extends Actions {
  /** What questions and events give as their `session`. */
  readonly number: number;
  readonly host: Host;
  readonly #send: Send;
  readonly #close: () => Promise<void>;

  constructor(number: number, send: Send, close: () => Promise<void>) {
    super();
    this.number = number;
    this.host = new Host(send);
    this.#send = send;
    this.#close = close;
  }

  async run(step: Step, options?: CallOptions): Promise<Result> {
    const { reply, ...result } = await this.#send<Result & { reply: string }>({ op: "run", step }, options);
    return shownAs(reply, result);
  }

  /** The tools' definitions, as that API takes them. */
  tools(shape: Shape): Promise<Record<string, unknown>[]> {
    return this.#send({ op: "tools", shape });
  }

  /** Runs every tool call in a model's response, and gives the messages to append. None means no tool was called. */
  answer(shape: Shape, said: object, options?: CallOptions): Promise<Record<string, unknown>[]> {
    return this.#send({ op: "answer", shape, said }, options);
  }

  /** Runs one tool call of a model's. A failure does not throw: it is a reply for the model. */
  async call(name: string, args?: object, options?: CallOptions): Promise<Reply> {
    const reply = await this.#send<Reply>({ op: "call", name, arguments: args }, options);
    return shownAs(reply.text, reply);
  }

  /** Forgets what the model has been shown, after you have trimmed its conversation. Its old refs are refused. */
  async forget(): Promise<void> {
    await this.#send({ op: "forget" });
  }

  /** The events since this was last called. If there are none, it waits up to `wait` seconds for the first. */
  events(wait = 0, options?: CallOptions): Promise<Event[]> {
    return this.#send({ op: "events", wait }, options);
  }

  /** Ends the calls that are under way in this session, and says how many. */
  async cancel(): Promise<number> {
    return (await this.#send<{ cancelled: number }>({ op: "cancel" })).cancelled;
  }

  /** The address at which a person watches this session and takes over. Keep it from the model. */
  async liveView(): Promise<string> {
    return (await this.#send<{ url: string }>({ op: "live_view" })).url;
  }

  /** Ends the session, and writes its logins and records. To do so again does nothing. */
  close(): Promise<void> {
    return this.#close();
  }
}
