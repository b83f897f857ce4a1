import fs from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import type { Context } from "../../core/context.js";
import { makePrivateFolder, unlessMissing } from "../../system/files.js";
import { withLock } from "../../system/lock.js";
import { clip } from "../../text/format.js";
import { mapStrings, redact } from "../../text/redact.js";
import type { PaneControl } from "./pane-control.js";
import type { NudgeRequest } from "./request.js";

export const MAX_AUDIT_BYTES = 5 * 1024 * 1024;
const MAX_FIELD_CHARS = 2000;

/** One line of audit.jsonl. Later versions may add fields. */
export const auditEntry = z.object({
  version: z.literal(1),
  time: z.iso.datetime(),
  caller: z.object({ surface: z.string(), client: z.string().optional(), pid: z.int(), cwd: z.string() }),
  pane: z.string(),
  location: z.string().optional(),
  agent: z.string().optional(),
  /** The pane's state before anything was sent. */
  state: z.string().optional(),
  dialog: z.object({ id: z.string(), subject: z.string(), risk: z.string() }).optional(),
  request: z.record(z.string(), z.unknown()),
  sent: z.array(z.string()),
  outcome: z.enum(["submitted", "queued", "answered", "sent", "unconfirmed", "refused", "failed"]),
  code: z.string().optional(),
  reason: z.string().optional(),
});

export type AuditEntry = z.output<typeof auditEntry>;

function auditFile({ stateDir }: Context): string {
  return path.join(stateDir, "audit.jsonl");
}

/** Fails before anything is sent when the log cannot be written. */
export async function prepareAudit(context: Context): Promise<void> {
  await makePrivateFolder(context.stateDir);
  await fs.appendFile(auditFile(context), "", { mode: 0o600 });
}

export async function appendAudit(
  { pane, ...request }: NudgeRequest,
  control: PaneControl | undefined,
  ending: Pick<AuditEntry, "outcome" | "code" | "reason">,
  context: Context,
): Promise<void> {
  const { verdict } = control?.first ?? {};
  const entry: AuditEntry = {
    version: 1,
    time: new Date(context.now()).toISOString(),
    caller: { surface: context.surface, client: context.caller.client, pid: process.pid, cwd: context.cwd },
    pane: verdict?.pane ?? pane,
    location: verdict?.location,
    agent: verdict?.agent,
    state: verdict?.state,
    dialog: verdict?.dialog && { id: verdict.dialog.id, subject: verdict.dialog.subject, risk: verdict.dialog.risk },
    request,
    sent: control?.sent ?? [],
    ...ending,
  };
  const line = JSON.stringify(mapStrings(entry, (text) => clip(redact(text), MAX_FIELD_CHARS)));
  const file = auditFile(context);
  // A cancelled call is recorded too, so this does not obey the call's signal.
  const lock = { signal: new AbortController().signal, what: "the audit log" };
  await withLock(path.join(context.stateDir, "locks", "audit"), lock, async () => {
    const size = (await unlessMissing(fs.stat(file)))?.size ?? 0;
    if (size >= MAX_AUDIT_BYTES) await fs.rename(file, path.join(context.stateDir, "audit.1.jsonl"));
    await fs.appendFile(file, `${line}\n`, { mode: 0o600 });
  });
}
