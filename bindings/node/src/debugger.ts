// Connects the native page channel to a debugger of Electron's shape.

import { Connection } from "./connection.js";

type OnMessage = (event: unknown, method: string, params: unknown, sessionId?: string) => void;
type OnDetach = (event: unknown, reason: string) => void;

/** What pagehand uses of Electron's `webContents.debugger`. */
export interface Debugger {
  attach(protocolVersion?: string): void | Promise<void>;
  detach(): void;
  sendCommand(method: string, params?: object, sessionId?: string): Promise<unknown>;
  on(event: "message", listener: OnMessage): unknown;
  on(event: "detach", listener: OnDetach): unknown;
  off(event: "message", listener: OnMessage): unknown;
  off(event: "detach", listener: OnDetach): unknown;
}

export function connect(page: Debugger): Connection {
  let isAttached = false;
  const onMessage: OnMessage = (_, method, params, sessionId) =>
    connection.bridge.emit(method, JSON.stringify(params ?? {}), sessionId);
  const onDetach: OnDetach = (_, reason) => {
    stopListening();
    connection.bridge.detached(reason);
  };

  function stopListening() {
    isAttached = false;
    page.off("message", onMessage);
    page.off("detach", onDetach);
  }

  async function attach() {
    await page.attach("1.3");
    isAttached = true;
    page.on("message", onMessage);
    page.on("detach", onDetach);
  }

  // A debugger that we failed to attach may be the application's own.
  async function detach() {
    if (!isAttached) return;
    stopListening();
    page.detach();
  }

  const connection: Connection = new Connection(async (id, method, params, sessionId) => {
    try {
      const own = method === "attach" ? attach : method === "detach" ? detach : undefined;
      const result = await (own ? own() : page.sendCommand(method, JSON.parse(params), sessionId ?? undefined));
      connection.bridge.answer(id, true, JSON.stringify(result ?? {}));
    } catch (error) {
      connection.bridge.answer(id, false, error instanceof Error ? error.message : String(error));
    }
  });
  return connection;
}
