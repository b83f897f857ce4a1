// The screen is one witness. The title, the status file and the log do not change with the paint.
import type { ScreenDriver } from "../../agents/kit/screen-driver.js";
import { type ScreenReading, unrecognised } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import { turnErrorOf } from "../../agents/kit/turn-error.js";

/** `screen` is the agent's own parser, and `layout` the general reader. */
export type Evidence = "screen" | "layout" | "title" | "status_file" | "log" | "channel";

export interface WeighedReading extends ScreenReading {
  /** The witnesses on which the state rests. */
  evidence: Evidence[];
  /** The screen alone would have given another state. */
  overruled?: true;
  /** The id of the dialog as the screen alone draws it. */
  drawnId?: string;
}

type Claim = "working" | "idle" | "blocked";

interface Testimony {
  witness: Exclude<Evidence, "screen" | "layout" | "channel">;
  says: Claim;
}

const STATUSES: Record<string, Claim> = { busy: "working", idle: "idle", waiting: "blocked" };
const NAMES = { title: "the title", status_file: "the status file", log: "the log" };
/** An agent that was killed and resumed leaves a turn open in its log for good. */
const ABANDONED_AFTER_MS = 120_000;

/** Where the witnesses disagree, the state is the one in which a wrong key does the least harm. */
export function weigh(seen: WeighedReading, snapshot: Snapshot, driver: ScreenDriver | undefined): WeighedReading {
  const heard = testimonies(seen, snapshot, driver);
  const saying = (claim: Claim): Testimony["witness"][] =>
    heard.filter(({ says }) => says === claim).map(({ witness }) => witness);
  const [working, idle, blocked] = [saying("working"), saying("idle"), saying("blocked")];
  const { log, agent_status } = snapshot;
  const agreed = (witnesses: readonly Evidence[]): WeighedReading => ({
    ...seen,
    evidence: [...seen.evidence, ...witnesses],
  });
  const overruled = (
    reading: Partial<ScreenReading>,
    witnesses: Testimony["witness"][],
    claim: string,
  ): WeighedReading => ({
    ...agreed(witnesses),
    ...reading,
    overruled: true,
    reasoning: `${seen.reasoning} But ${witnesses.map((name) => NAMES[name]).join(" and ")} ${witnesses.length > 1 ? "say" : "says"} that ${claim}.`,
  });

  if (seen.dialog) {
    const asks = seen.dialog.call !== undefined || (log?.pending.length ?? 0) > 0;
    return agreed([...blocked, ...(asks ? (["log"] as const) : [])]);
  }
  if (blocked.includes("status_file") || (blocked.length > 0 && seen.state !== "working" && seen.state !== "error")) {
    const waitingFor = agent_status?.waitingFor ?? "input";
    const reading = seen.state === "unknown" ? { state: "blocked" as const, waitingFor } : unrecognised();
    return overruled(reading, blocked, `it waits for ${waitingFor}`);
  }
  if (seen.state === "error") return log?.error ? withLoggedError(agreed(["log"]), log.error) : seen;
  if (seen.state === "working")
    return seen.tentative && idle.length > 0 && working.length === 0
      ? ended(overruled({ state: "idle" }, idle, "no turn runs"), snapshot)
      : agreed(working);

  if (seen.tentative && snapshot.changing)
    return {
      ...agreed(working),
      state: "working",
      reasoning: "The input is open, but the conversation above it keeps changing.",
    };
  if (seen.tentative && heard.length === 0 && snapshot.changing === undefined && seen.evidence.includes("layout"))
    return {
      ...seen,
      state: "unknown",
      reasoning: "An input line is open, but one look cannot tell whether a turn runs.",
    };
  const pending = log?.running === true && log.pending.length > 0;
  // The log alone does not outvote two that say idle: an interrupted turn may never be closed in it.
  const outvoted = working.length === 1 && working[0] === "log" && idle.length > 0 && seen.state === "idle";
  if (working.length === 0 || outvoted) return seen.state === "idle" ? ended(agreed(idle), snapshot) : seen;
  if (pending && working.length === 1 && working[0] === "log")
    return overruled(unrecognised(), working, "a call has no result yet, so a dialog may be hidden");
  return overruled(
    { state: "working", inputHidden: seen.state === "unknown" || seen.inputHidden },
    working,
    "a turn runs",
  );
}

function testimonies(seen: WeighedReading, snapshot: Snapshot, driver: ScreenDriver | undefined): Testimony[] {
  const { title, agent_status, log, taken_ms } = snapshot;
  const silentMs = log && taken_ms !== undefined ? taken_ms - log.updated_ms : 0;
  const abandoned = seen.state === "idle" && seen.evidence.includes("screen") && silentMs > ABANDONED_AFTER_MS;
  const claims: [Testimony["witness"], Claim | undefined][] = [
    ["title", seen.titleMisleads ? undefined : driver?.titleSays?.(title)],
    ["status_file", STATUSES[agent_status?.status ?? ""]],
    ["log", log && (!log.running ? "idle" : abandoned ? undefined : "working")],
  ];
  return claims.flatMap(([witness, says]) => (says ? [{ witness, says }] : []));
}

/** A screen may leave out an error's status, or cut off its reset time. */
function withLoggedError(reading: WeighedReading, logged: string): WeighedReading {
  const { error } = reading;
  if (!error) return reading;
  const { kind, transient, resetsAt } = turnErrorOf(error.message, error.retrying, logged);
  const known = error.kind === "rate_limit" ? {} : { kind, transient };
  return { ...reading, error: { ...error, ...known, resetsAt } };
}

/** An idle agent whose log ends in an error is in error, even when the message has left the screen. */
function ended(reading: WeighedReading, { log }: Snapshot): WeighedReading {
  if (log?.running || log?.ended !== "failed") return reading;
  const error = turnErrorOf(log.error ?? "The turn failed", false);
  return {
    ...reading,
    state: "error",
    error,
    overruled: true,
    reasoning: `${reading.reasoning} But the log says that the last turn ended in an error.`,
  };
}
