// Sends requests over the native bridge, and puts their questions to the approver.

import { createRequire } from "node:module";

import type { Question } from "./results.js";

/** Decides a question. If it throws, the call is cancelled and fails with that. */
export type Approver = (question: Question) => boolean | Promise<boolean>;

export interface CallOptions {
  /** Cancels the call, which then fails with the code `cancelled`. Input that was already sent has its effect. */
  signal?: AbortSignal;
}

export type ToPage = (id: number, method: string, params: string, sessionId: string | null) => void;

/** The class of `native/lib.rs`. */
export interface Bridge {
  call(request: string): Promise<string>;
  answer(id: number, hasSucceeded: boolean, text: string): void;
  emit(method: string, params: string, sessionId?: string): void;
  detached(reason: string): void;
}

interface Failure {
  code: string;
  message: string;
  readings?: string[];
  status?: number;
  input_sent?: boolean;
}

type Response<T> = { ok: T } | { error: Failure } | { question: Question & { id: number } };

/** A call failed. `message` is the text for a model, which says what to do. */
export class PagehandError extends Error {
  override name = "PagehandError";
  /** The kind of failure, such as `not_found`, `stale_ref` or `denied`. Later releases may add codes. */
  readonly code: string;
  /** What the steps of a failed batch or procedure had read. */
  readonly readings: string[];
  /** The page's HTTP status, if a step failed since that was 400 or more. */
  readonly status?: number;
  /** Whether the call may have clicked or typed before it failed. If not, nothing is done twice by trying again. */
  readonly input_sent: boolean;

  constructor({ code, message, readings = [], status, input_sent = false }: Failure) {
    super(message);
    this.code = code;
    this.readings = readings;
    this.status = status;
    this.input_sent = input_sent;
  }
}

const failure = (code: string, words: string) => new PagehandError({ code, message: `error[${code}]: ${words}` });

const native: { Bridge: new (toPage?: ToPage) => Bridge } = createRequire(import.meta.url)("./pagehand.node");

/** One bridge, for one browser. */
export class Connection {
  readonly bridge: Bridge;
  #lastId = 0;

  constructor(toPage?: ToPage) {
    this.bridge = new native.Bridge(toPage);
  }

  async send<T>(request: object, approver?: Approver, { signal }: CallOptions = {}): Promise<T> {
    const id = ++this.#lastId;
    const cancelled = () => failure("cancelled", "The call was cancelled. Input that was already sent has its effect.");
    if (signal?.aborted) throw cancelled();
    let abort = () => {};
    const aborted = new Promise<never>((_, reject) => (abort = () => reject(cancelled())));
    signal?.addEventListener("abort", abort);
    let response: Response<T>;
    try {
      response = await Promise.race([aborted, this.#call<T>({ ...request, id })]);
      while ("question" in response) {
        const allow = await Promise.race([aborted, approver?.(response.question) ?? false]);
        response = await Promise.race([
          aborted,
          this.#call<T>({ op: "decide", question: response.question.id, allow }),
        ]);
        // An answer that is not true or false is refused, and the question stays open.
        if ("error" in response) throw new PagehandError(response.error);
      }
    } catch (error) {
      await this.#call({ op: "cancel", request: id });
      throw error;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
    if ("error" in response) throw new PagehandError(response.error);
    return response.ok;
  }

  async #call<T>(request: object): Promise<Response<T>> {
    let json;
    try {
      json = JSON.stringify(request);
    } catch (cause) {
      throw failure("invalid_input", `An argument cannot be written as JSON: ${(cause as Error).message}`);
    }
    return JSON.parse(await this.bridge.call(json));
  }
}
