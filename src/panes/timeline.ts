// Since when each pane has been as it is. Every look adds to one record for each server, which all processes share.
import path from "node:path";
import type { Context } from "../core/context.js";
import { DiskCache } from "../system/cache.js";
import { sha256 } from "../text/format.js";
import { progressOf, tailOf } from "./identity.js";
import type { Inspection } from "./inspection.js";
import { waitEndOf } from "./reset-time.js";

interface Moment {
  situation: string;
  /** When a look first found it, and when it is thought to have begun. */
  seenMs: number;
  sinceMs: number;
  progress: string;
  progressMs: number;
}

type Timeline = Map<string, Moment>;

const MAX_PANES = 2000;
/** A working pane changes at every look, and its progress need not be written that often. */
const PROGRESS_STEP_MS = 15_000;

/** How far another process's look may be ahead of one that is still being judged. */
const OVERTAKEN_MS = 10_000;

/** Gives each inspection its `since`, and the time of its last progress. */
export async function placeInTime(inspections: readonly Inspection[], context: Context): Promise<void> {
  const cache = new DiskCache<Timeline>(path.join(context.cacheDir, "timelines"), {
    maxBytes: 10_000_000,
    maxFiles: 50,
  });
  const agents = inspections.filter(({ program }) => program.role === "agent");
  const stepMs = Math.min(PROGRESS_STEP_MS, context.config.supervise.stall_minutes * 15_000);
  for (const server of new Set(agents.map(({ pane }) => pane.server))) {
    const timeline = (await cache.get(sha256(server))) ?? new Map<string, Moment>();
    let changed = false;
    for (const seen of agents.filter(({ pane }) => pane.server === server)) {
      const before = timeline.get(seen.pane.id);
      const now = momentOf(seen, before);
      stamp(seen, now);
      if (before && now.seenMs === before.seenMs && now.progressMs - before.progressMs < stepMs) continue;
      timeline.delete(seen.pane.id);
      timeline.set(seen.pane.id, now);
      changed = true;
    }
    if (changed) await cache.set(sha256(server), new Map([...timeline].slice(-MAX_PANES)));
  }
}

/** When an agent that should be getting on last did. Retrying is no progress, but waiting for a stated time is no stall. */
export function lastProgressMs({ pane, verdict, progressMs }: Inspection): number | undefined {
  const { state, resolves_itself, resets_at, since } = verdict;
  if (state === "error") return resolves_itself && !resets_at && since ? Date.parse(since) : undefined;
  return (state === "working" || state === "unknown") && !pane.unreadable ? progressMs : undefined;
}

function momentOf(seen: Inspection, recorded: Moment | undefined): Moment {
  const { verdict, reading, snapshot, pane } = seen;
  const { taken_ms: takenMs = 0, log, agent_status } = snapshot;
  // A record from far ahead was made before the clock was set back.
  const before = recorded && recorded.seenMs - takenMs < OVERTAKEN_MS ? recorded : undefined;
  // A frame caught in the middle of a redraw, or a look older than the record, changes nothing.
  if (before && (verdict.state === "unknown" || takenMs < before.seenMs)) return before;
  const ended = (verdict.state === "idle" || verdict.state === "error") && !verdict.resolves_itself;
  const situation = [verdict.state, seen.agentPid, reading.drawnId, ended && tailOf(seen)].join(" ");
  const progress = progressOf(seen);
  // The pane's last output bounds what cannot have been seen to begin.
  const lastOutputMs = Math.min(takenMs, pane.activeAtMs ?? takenMs);
  if (before?.situation === situation)
    return before.progress === progress ? before : { ...before, progress, progressMs: lastOutputMs };
  const witnessMs = agent_status?.since_ms ?? (verdict.state === "working" ? undefined : log?.updated_ms);
  const sinceMs = Math.max(before?.sinceMs ?? 0, Math.min(lastOutputMs, witnessMs ?? lastOutputMs));
  return {
    situation,
    seenMs: before ? takenMs : Math.min(takenMs, sinceMs),
    sinceMs,
    progress,
    progressMs: lastOutputMs,
  };
}

function stamp(seen: Inspection, { seenMs, sinceMs, progressMs }: Moment): void {
  const { verdict, snapshot } = seen;
  seen.shownSinceMs = seenMs;
  seen.progressMs = Math.max(progressMs, snapshot.log?.updated_ms ?? 0);
  verdict.since = new Date(sinceMs).toISOString();
  verdict.resets_at_time = waitEndOf(
    verdict,
    snapshot.log?.ended === "failed" ? snapshot.log.updated_ms : sinceMs,
    Math.min(snapshot.taken_ms ?? sinceMs, seen.pane.activeAtMs ?? Number.POSITIVE_INFINITY),
  );
}
