import type { DirectSession } from "../agents/kit/direct.js";
import type { TurnEnding } from "../agents/kit/logged-turn.js";
import type { DialogKind, ErrorKind, ScreenReading, State } from "../agents/kit/screen-reading.js";
import type { Snapshot } from "../agents/kit/snapshot.js";
import type { Usage } from "../llm/model.js";
import type { OwnerFolders } from "../project/place.js";
import { redact, redactedLine } from "../text/redact.js";
import { type Dialog, describeDialog } from "./dialog/describe.js";
import type { Judgement } from "./dialog/judge.js";
import type { DirectLink } from "./direct/reading.js";
import { type PaneReading, programOf } from "./reading/index.js";
import { readRemembered } from "./reading/remembered.js";
import type { Evidence } from "./reading/witnesses.js";
import { waitEndOf } from "./reset-time.js";

export interface Verdict {
  pane: string;
  /** Where a person finds the pane: `session:window.pane`. */
  location?: string | undefined;
  /** This is the caller's own pane. */
  own?: true | undefined;
  /** `none` for a program that is not a coding agent; `program` then names it. */
  agent: string;
  program?: string | undefined;
  state: State;
  kind?: DialogKind | ErrorKind | undefined;
  /** When the agent came into this state, as an ISO time. */
  since?: string | undefined;
  mode?: string | undefined;
  draft?: string | undefined;
  waiting_for?: string | undefined;
  activity?: string | undefined;
  subagents?: number | undefined;
  error?: string | undefined;
  /** The agent will carry on without help, as when it counts down to a retry. */
  resolves_itself?: true | undefined;
  /** The error is the server's or the network's, and worth another try. */
  transient?: true | undefined;
  retry_in_seconds?: number | undefined;
  /** When a limit ends, in the agent's words. */
  resets_at?: string | undefined;
  /** The same as an ISO time. With `resolves_itself`, it is when the agent says that it will go on. */
  resets_at_time?: string | undefined;
  /** How the last turn ended, from the log. */
  ended?: TurnEnding | undefined;
  /** How much of the model's context window is used. */
  context_percent?: number | undefined;
  dialog?: Dialog | undefined;
  /** The witnesses on which the state rests. */
  evidence?: Evidence[] | undefined;
  /** The screen alone would have given another state. */
  overruled?: true | undefined;
  reasoning: string;
  source: "parser" | "llm" | "cache";
  /** Given when the source is `llm`. */
  backend?: string;
  usage?: Usage;
}

export interface Evaluation extends PaneReading {
  /** Given when there is a dialog. */
  judgement: Judgement | undefined;
  direct?: DirectLink | undefined;
  verdict: Verdict;
}

const MAX_LINE_CHARS = 400;

export const WAITS: Record<DialogKind, string> = {
  permission: "permission",
  question: "an answer",
  plan: "approval of a plan",
  trust: "a decision on trust",
  login: "a login",
  menu: "a choice in a menu",
};

/** The parsers' verdict on a snapshot. `known` replaces the parser where the pane itself cannot be read. */
export async function evaluate(
  pane: string,
  snapshot: Snapshot,
  surroundings: OwnerFolders,
  known?: ScreenReading,
  session?: DirectSession,
): Promise<Evaluation> {
  const shown: PaneReading = known
    ? { program: programOf(snapshot), driver: undefined, reading: { ...known, evidence: [] } }
    : await readRemembered(pane, snapshot);
  const screen = known || shown.program.headless ? undefined : shown.reading;
  const joined = session && (await import("./direct/reading.js")).joinChannel(screen, session, snapshot);
  const read = { ...shown, ...joined };
  const { dialog } = read.reading;
  // The folder of an agent on another machine is not known.
  const where = { cols: snapshot.cols, cwd: read.program.relays ? undefined : snapshot.cwd, log: snapshot.log };
  const judgement =
    dialog &&
    (await import("./dialog/judge.js")).judgeDialog(dialog, { ...where, agent: read.program.name }, surroundings);
  return { ...read, judgement, verdict: verdictOn(pane, read, snapshot, judgement) };
}

export function verdictOn(
  pane: string,
  { program, reading }: PaneReading,
  { log, taken_ms }: Snapshot,
  judgement?: Judgement,
): Verdict {
  const { state, error, reasoning } = reading;
  const dialog = reading.dialog && judgement && describeDialog(reading.dialog, judgement);
  const waitingFor = reading.dialog
    ? `${WAITS[reading.dialog.kind]}: ${redact(reading.dialog.subject)}`
    : reading.waitingFor;
  const wait = { retry_in_seconds: error?.retryInSeconds, resets_at: error?.resetsAt };
  const nowMs = taken_ms ?? Date.now();
  return {
    pane,
    agent: program.role === "agent" ? program.name : "none",
    program: program.role === "agent" ? undefined : program.name || undefined,
    state,
    kind: error?.kind ?? reading.dialog?.kind,
    mode: reading.mode,
    draft: reading.draft,
    waiting_for: brief(waitingFor),
    activity: brief(reading.activity),
    subagents: reading.subagents,
    error: brief(error?.message),
    resolves_itself: error?.retrying || dialog?.resolves_in_seconds !== undefined || undefined,
    transient: (state === "error" && error?.transient) || undefined,
    ...wait,
    resets_at_time: waitEndOf({ ...wait, dialog }, log?.updated_ms ?? nowMs, nowMs),
    ended: state === "idle" || state === "error" ? log?.ended : undefined,
    context_percent: reading.contextPercent ?? log?.context_percent,
    dialog,
    evidence: reading.evidence,
    overruled: reading.overruled,
    reasoning,
    source: "parser",
  };
}

function brief(text: string | undefined): string | undefined {
  return text ? redactedLine(text, MAX_LINE_CHARS) : undefined;
}
