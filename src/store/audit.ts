// The audit log is history: a line before anything is sent, and one with the outcome. Nothing is decided by it.
import fs from "node:fs";
import path from "node:path";
import { isatty } from "node:tty";
import type { Context } from "../core/context.js";
import { withLock } from "../system/lock.js";
import { clip } from "../text/format.js";
import { mapStrings, redact } from "../text/redact.js";
import type { AuditEntry } from "./audit-entry.js";
import { runsInTypedShell } from "./typed-shells.js";

export const MAX_AUDIT_BYTES = 5 * 1024 * 1024;
const KEEP_MS = 90 * 86_400_000;
const MAX_FIELD_CHARS = 2000;
const CURRENT = "audit.jsonl";

/** It does not obey the call's signal, because a cancelled call is recorded too. */
export async function appendAudit(entry: AuditEntry, { stateDir }: Pick<Context, "stateDir">): Promise<void> {
  const line = JSON.stringify(mapStrings(entry, (text) => clip(redact(text), MAX_FIELD_CHARS)));
  const file = path.join(stateDir, CURRENT);
  fs.mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  if (isFull(file)) await rotate(file);
  // The system appends each write whole, so writers need no lock.
  const handle = fs.openSync(file, "a+", 0o600);
  try {
    const last = Buffer.from("\n");
    fs.readSync(handle, last, 0, 1, Math.max(0, fs.fstatSync(handle).size - 1));
    // A full disk may have left half a line, which must not swallow this one.
    fs.writeFileSync(handle, `${last.toString() === "\n" ? "" : "\n"}${line}\n`);
    if (entry.outcome === "intended") fs.fdatasyncSync(handle);
  } finally {
    fs.closeSync(handle);
  }
}

/** The log's files, oldest first, each with the time of its last line. */
export function auditFiles(stateDir: string): { file: string; writtenMs: number }[] {
  return (fs.existsSync(stateDir) ? fs.readdirSync(stateDir) : [])
    .filter((name) => /^audit\.(?:\d+\.)?jsonl$/.test(name))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap((name) => {
      const file = path.join(stateDir, name);
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ file, writtenMs: stats.mtimeMs }] : [];
    });
}

function isFull(file: string): boolean {
  return (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= MAX_AUDIT_BYTES;
}

/** A full file gets the next number, and a file goes once all of its lines are 90 days old. */
function rotate(current: string): Promise<void> {
  const stateDir = path.dirname(current);
  const lock = { signal: new AbortController().signal, what: "the audit log" };
  return withLock(path.join(stateDir, "locks", "audit"), lock, async () => {
    if (!isFull(current)) return;
    const older = auditFiles(stateDir).filter(({ file }) => file !== current);
    const number = Number(/(\d+)\.jsonl$/.exec(older.at(-1)?.file ?? "")?.[1] ?? 0) + 1;
    fs.renameSync(current, path.join(stateDir, `audit.${number}.jsonl`));
    for (const { file, writtenMs } of older) if (Date.now() - writtenMs > KEEP_MS) fs.rmSync(file, { force: true });
  });
}

export function callerFieldsOf(
  context: Pick<Context, "now" | "surface" | "caller" | "cwd" | "stateDir">,
): Pick<AuditEntry, "time" | "caller"> {
  const { now, surface, caller, cwd } = context;
  const terminal = (surface === "cli" && isatty(0) && !runsInTypedShell(context)) || undefined;
  return {
    time: new Date(now()).toISOString(),
    caller: { surface, client: caller.client, pid: process.pid, cwd, terminal },
  };
}
