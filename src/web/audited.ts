import { randomUUID } from "node:crypto";
import type { Context } from "../core/context.js";
import { appendAudit, callerFieldsOf } from "../store/audit.js";
import type { AuditEntry } from "../store/audit-entry.js";
import { cannotWrite, errorCode, errorMessage } from "../text/errors.js";

/** Logs an act of the owner's that sends no key: its intent, without which it is not done, and then its outcome. */
export async function audited<Result>(
  facts: Pick<AuditEntry, "request" | "outcome" | "cwd" | "checkpoint">,
  act: () => Promise<Result>,
  context: Context,
): Promise<Result> {
  const common = { version: 2 as const, id: randomUUID().slice(0, 13), by: "owner" as const, pane: "", sent: [] };
  const log = (ending: Partial<AuditEntry>) =>
    appendAudit({ ...common, ...callerFieldsOf(context), ...facts, ...ending }, context);
  await log({ outcome: "intended" });
  const result = await act().catch(async (error: unknown) => {
    await log({ outcome: "failed", code: errorCode(error), reason: errorMessage(error) });
    throw error;
  });
  // What has been done is reported even if the disk has filled meanwhile.
  await log({}).catch((error: unknown) => (cannotWrite(error) ? undefined : Promise.reject(error)));
  return result;
}
