import * as z from "zod";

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
  /** What was saved before an approval. */
  checkpoint: z.string().optional(),
  /** Why a supervisor denied or sent something, where no rule says so. */
  purpose: z.enum(["set_aside", "limit", "server_error", "keep_going", "denial", "grant"]).optional().catch(undefined),
  /** Why a request was left to the owner. It completes "it ...". */
  why: z.string().optional(),
  /** The dialog on screen to which a deciding key goes. */
  decides: z.object({ screen: z.string(), call: z.string().optional() }).optional(),
  /** The pane was seen to take in what it was sent. */
  reacted: z.boolean().optional(),
  outcome: z.enum([
    "intended",
    "started",
    "stopped",
    "noticed",
    "undone",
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
