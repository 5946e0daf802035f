// Checked by tsc against the packed types and Electron's own, and never run.

import type { WebContents } from "electron";
import { type Outcome, attach, launch } from "pagehand";

export async function inElectron(webContents: WebContents): Promise<Outcome> {
  const session = await (await attach(webContents.debugger, { policy: "trusted" })).session();
  const cells: string[] = (await session.rows({ where: { Days: ">30" } })).rows.map((row) => row.No);
  return session.click({ text: "Close", in: cells[0], button: "left" }, { signal: AbortSignal.timeout(1000) });
}

export async function mistakes(): Promise<void> {
  // @ts-expect-error There is no such policy.
  const session = await (await launch({ policy: "lax" })).session();
  // @ts-expect-error The value is missing.
  await session.fill({ text: "Name" });
  // @ts-expect-error A ref is a number.
  await session.click({ ref: "12" });
  // @ts-expect-error It is no debugger.
  await attach({});
}
