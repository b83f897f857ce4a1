// The audit log: one line before a nudge's first key, one before the key that decides a dialog, and one with the outcome.

import fs from "node:fs/promises";
import path from "node:path";
import { isatty } from "node:tty";
import { z } from "zod";
import type { Context } from "../core/context.js";
import { makePrivateFolder, unlessMissing } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { decodeText } from "../text/decode.js";
import { clip } from "../text/format.js";
import { parseJson } from "../text/json.js";
import { mapStrings, redact } from "../text/redact.js";

export const MAX_AUDIT_BYTES = 5 * 1024 * 1024;
/** Enough for several hundred nudges. */
export const RECENT_AUDIT_BYTES = 512 * 1024;
const MAX_FIELD_CHARS = 2000;

/** One line of audit.jsonl. A nudge's outcome has version 1, to which fields may be added; an intent, a start and a notice have version 2. */
export const auditEntry = z.object({
  version: z.union([z.literal(1), z.literal(2)]),
  time: z.iso.datetime(),
  /** Joins the lines of one nudge. */
  id: z.string().optional(),
  caller: z.object({
    surface: z.string(),
    client: z.string().optional(),
    pid: z.int(),
    cwd: z.string(),
    /** It came from a command line with a terminal, and so from a person. */
    terminal: z.boolean().optional(),
  }),
  /** `caller` is whoever called nudge_pane, `supervisor` the unattended loop, and `owner` a person who approved. */
  by: z.enum(["caller", "supervisor", "owner"]).optional(),
  pane: z.string(),
  /** Tells this pane from one with the same id on another server, or after a restart. */
  pane_key: z.string().optional(),
  location: z.string().optional(),
  agent: z.string().optional(),
  session: z.string().optional(),
  cwd: z.string().optional(),
  /** For a start: the caller's session, or else its pane. */
  parent: z.string().optional(),
  /** The pane's state before anything was sent. */
  state: z.string().optional(),
  dialog: z.object({ id: z.string(), subject: z.string(), risk: z.string(), action: z.string().optional() }).optional(),
  /** The arguments, with the caller's own `reason`. */
  request: z.record(z.string(), z.unknown()),
  /** The keys that were sent, or may have been. */
  sent: z.array(z.string()),
  /** What the answer grants, and the setting that let it pass or refused it. */
  effect: z.string().optional(),
  rule: z.string().optional(),
  /** The dialog on screen to which a deciding key goes. */
  decides: z.object({ screen: z.string(), call: z.string().optional() }).optional(),
  /** The pane was seen to take in what it was sent. */
  reacted: z.boolean().optional(),
  outcome: z.enum([
    "intended",
    "started",
    "stopped",
    "noticed",
    "submitted",
    "queued",
    "answered",
    "sent",
    "unconfirmed",
    "refused",
    "failed",
  ]),
  code: z.string().optional(),
  /** Why it was refused, or what was not confirmed. */
  reason: z.string().optional(),
});

export type AuditEntry = z.output<typeof auditEntry>;

type AuditFolder = Pick<Context, "stateDir">;

const filesIn = ({ stateDir }: AuditFolder): [older: string, current: string] => [
  path.join(stateDir, "audit.1.jsonl"),
  path.join(stateDir, "audit.jsonl"),
];

/** It does not obey the call's signal, because a cancelled call is recorded too. */
export async function appendAudit(entry: AuditEntry, context: AuditFolder): Promise<void> {
  const line = JSON.stringify(mapStrings(entry, (text) => clip(redact(text), MAX_FIELD_CHARS)));
  const [older, current] = filesIn(context);
  await makePrivateFolder(context.stateDir);
  const lock = { signal: new AbortController().signal, what: "the audit log" };
  await withLock(path.join(context.stateDir, "locks", "audit"), lock, async () => {
    if (((await unlessMissing(fs.stat(current)))?.size ?? 0) >= MAX_AUDIT_BYTES) await fs.rename(current, older);
    // A full disk may have left half a line, which must not swallow this one.
    const torn = !/^\n?$/.test(await tailOf(current, 1));
    await fs.appendFile(current, `${torn ? "\n" : ""}${line}\n`, { mode: 0o600, flush: entry.outcome === "intended" });
  });
}

/** The entries whose line holds `word`, oldest first, from the last `maxBytes` of the log. */
export async function readAudit(
  context: AuditFolder,
  { word = "", maxBytes = 3 * MAX_AUDIT_BYTES } = {},
): Promise<{ entries: AuditEntry[]; skipped: number }> {
  const [older, current] = filesIn(context);
  const recent = await tailOf(current, maxBytes);
  const text = `${await tailOf(older, maxBytes - Buffer.byteLength(recent))}\n${recent}`;
  const lines = text.split("\n").filter((line) => line.trim() !== "" && line.includes(word));
  const entries = lines.flatMap((line) => auditEntry.safeParse(parseJson(line)).data ?? []);
  return { entries, skipped: lines.length - entries.length };
}

/** The recent nudges of one pane that were not refused, each by its last line. */
export async function readNudges(key: string, context: AuditFolder): Promise<AuditEntry[]> {
  const { entries } = await readAudit(context, { word: key, maxBytes: RECENT_AUDIT_BYTES });
  return lastOfEach(entries).filter(({ outcome }) => !["refused", "noticed", "started"].includes(outcome));
}

/** An outcome replaces its intent. An intent that stands alone is from a process that was killed. */
export function lastOfEach(entries: readonly AuditEntry[]): AuditEntry[] {
  const keyOf = (entry: AuditEntry, at: number): string | number =>
    entry.outcome === "noticed" ? at : (entry.id ?? at);
  return [...new Map(entries.map((entry, at) => [keyOf(entry, at), entry])).values()];
}

export function callerFieldsOf({ now, surface, caller, cwd }: Context): Pick<AuditEntry, "time" | "caller"> {
  const terminal = (surface === "cli" && isatty(0)) || undefined;
  return {
    time: new Date(now()).toISOString(),
    caller: { surface, client: caller.client, pid: process.pid, cwd, terminal },
  };
}

async function tailOf(file: string, maxBytes: number): Promise<string> {
  const handle = maxBytes > 0 ? await unlessMissing(fs.open(file)) : undefined;
  if (!handle) return "";
  try {
    const { size } = await handle.stat();
    const length = Math.min(size, maxBytes);
    return decodeText((await handle.read(Buffer.alloc(length), 0, length, size - length)).buffer);
  } finally {
    await handle.close();
  }
}
