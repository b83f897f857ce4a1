// An agent that a usage limit has stopped is told to go on once the limit has reset.
import path from "node:path";
import type { PaneContext } from "../../panes/context.js";
import type { Inspection } from "../../panes/inspect.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { nudge } from "../../panes/nudge/index.js";
import { readNudges } from "../../store/audit.js";
import { withLock } from "../../system/lock.js";
import { type Deed, type Need, quoted, whoIs } from "./report.js";

const MESSAGE = "The usage limit should have reset by now. Please continue where you stopped.";
const REASON = "resume after a limit";
/** The provider's clock may be a little behind ours. */
const AFTER_RESET_MS = 2000;
const FIRST_PAUSE_MS = 30_000;
const MAX_PAUSE_MS = 3_600_000;
/** An error that comes later than this after a resumption is a new limit, since the agent worked in between. */
const SAME_LIMIT_MS = 120_000;
const TRIES_BEFORE_TELLING = 3;
/** A session's limit ends sooner than this. A weekly one is not worth waiting for in silence. */
const LONG_WAIT_MS = 6 * 3_600_000;

export function awaitsResume({ verdict, reading }: Inspection, { config }: PaneContext): boolean {
  const stopped = verdict.state === "error" && verdict.kind === "rate_limit" && !verdict.resolves_itself;
  return stopped && config.supervise.resume_after_limit && !verdict.draft && !verdict.dialog && !reading.inputHidden;
}

interface Resumption {
  /** What would be said of it now: that it waits, or that it is resumed. */
  deed: Deed;
  /** Given once several tries have come to nothing, or when the reset is far off. */
  need?: Need | undefined;
  /** Given when the time has come. */
  resume?: () => Promise<Deed[]>;
}

export async function resumeAfterLimit(seen: Inspection, context: PaneContext): Promise<Resumption> {
  const { pane, verdict } = seen;
  const { dueMs, tries, reason } = await scheduleOf(seen, context);
  if (context.now() < dueMs) {
    const summary = `${whoIs(verdict)}: limited, and will be resumed at ${new Date(dueMs).toISOString()}`;
    const isFar = dueMs - context.now() > LONG_WAIT_MS;
    const how = isFar ? `limited until ${new Date(dueMs).toISOString()}` : `still limited after ${tries} tries`;
    const need: Need = {
      need: "error",
      pane: pane.id,
      summary: `${whoIs(verdict)} is ${how}: ${quoted(verdict.error)}`,
      verdict,
      identity: { key: "limit", sinceMs: Date.parse(verdict.since ?? ""), seen },
    };
    return {
      deed: { did: "waits", pane: pane.id, summary },
      need: isFar || tries === TRIES_BEFORE_TELLING ? need : undefined,
    };
  }
  const deed: Deed = {
    did: "resumed",
    pane: pane.id,
    summary: `${whoIs(verdict)}: after ${quoted(verdict.error, 80)}`,
  };
  const lock = path.join(context.stateDir, "locks", `resume-${paneKey(pane)}`);
  const resume = (): Promise<Deed[]> =>
    withLock(lock, { signal: context.signal, what: `pane ${pane.id}` }, async () => {
      // Another supervisor may have come first.
      if (context.now() < (await scheduleOf(seen, context)).dueMs) return [];
      await nudge({ pane: pane.id, text: MESSAGE, reason, by: "supervisor" }, context);
      return [deed];
    });
  return { deed, resume };
}

/** The tries so far are counted in the audit log, so they outlast a restart and are shared by all supervisors. */
async function scheduleOf(
  { pane, verdict }: Inspection,
  context: PaneContext,
): Promise<{ dueMs: number; tries: number; reason: string }> {
  const reason = verdict.resets_at ? `${REASON} that resets ${verdict.resets_at}` : REASON;
  const sinceMs = Date.parse(verdict.since ?? "") || context.now();
  const nudges = await readNudges(paneKey(pane), context);
  const chain = nudges.slice(nudges.findLastIndex(({ request }) => !String(request.reason).startsWith(REASON)) + 1);
  const last = chain.at(-1);
  const lastMs = Date.parse(last?.time ?? "");
  const tries =
    sinceMs - lastMs < SAME_LIMIT_MS
      ? chain.filter(({ time }) => lastMs - Date.parse(time) < 24 * MAX_PAUSE_MS).length
      : 0;
  const pausedMs =
    (tries > 0 ? Math.max(lastMs, sinceMs) : sinceMs) + Math.min(MAX_PAUSE_MS, FIRST_PAUSE_MS * 2 ** tries);
  // The same clock time said again after it has passed would be read as tomorrow's.
  const isRepeat = tries > 0 && last?.request.reason === reason;
  if (!verdict.resets_at_time || isRepeat) return { dueMs: pausedMs, tries, reason };
  const resetMs = Date.parse(verdict.resets_at_time) + AFTER_RESET_MS;
  return { dueMs: tries > 0 ? Math.max(resetMs, pausedMs) : resetMs, tries, reason };
}
