// How Rust calls the scripts. Every call answers in an envelope, so that no answer, not even `false`, can be mistaken
// for a missing script.

import { internalsBridge } from "./internals.js";
import { CallError, findElement, keys } from "./keys.js";
import { hostInfo } from "./tree.js";
import { watch } from "./watch.js";

/** What Rust can call. Each script adds its own entries. */
export const calls = /** @type {Protocol.Calls} */ ({});

/**
 * @param {{ firstKey: number, entersClosedRoots: boolean, sensitiveFields?: string[], ordinaryFields?: string[],
 * internalsChannel?: string, timerChannel?: string }} options
 * @returns {(name: keyof Protocol.Calls | "handle", ...input: unknown[]) => string | Promise<string> | Element | null}
 */
export function start({ firstKey, internalsChannel = "", ...info }) {
  internalsBridge.channel = internalsChannel;
  Object.assign(hostInfo, info);
  keys.last = firstKey;
  watch(document);
  const answer = (/** @type {unknown} */ value) => JSON.stringify({ ok: value ?? null });
  const fail = (/** @type {unknown} */ error) => {
    const stack = /** @type {Error | undefined} */ (error)?.stack;
    const [kind, message] = error instanceof CallError ? [error.kind, error.message] : ["fault", stack ?? error];
    return JSON.stringify({ [kind]: String(message).slice(0, 500) });
  };
  return (name, ...input) => {
    // Only this call returns an element and not JSON, for the host to pass on to the browser.
    if (name === "handle") return findElement(/** @type {number} */ (input[0]));
    try {
      const value = /** @type {(...input: unknown[]) => unknown} */ (calls[name])(...input);
      return value instanceof Promise ? value.then(answer, fail) : answer(value);
    } catch (error) {
      return fail(error);
    }
  };
}
