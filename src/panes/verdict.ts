import { agentNamed } from "../agents/index.js";
import { parseRows, sliceRow } from "../agents/kit/rows.js";
import type { ScreenDriver } from "../agents/kit/screen-driver.js";
import {
  type DialogKind,
  type ErrorKind,
  type ScreenReading,
  type State,
  unrecognised,
} from "../agents/kit/screen-reading.js";
import type { Snapshot } from "../agents/kit/snapshot.js";
import type { Surroundings } from "../core/place.js";
import type { Usage } from "../llm/model.js";
import { redact, redactedLine } from "../text/redact.js";
import { type Dialog, describeDialog } from "./dialog/describe.js";
import type { Judgement } from "./dialog/judge.js";
import { readOtherProgram } from "./other-program.js";
import { identify, type Program } from "./processes/identify.js";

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
  mode?: string | undefined;
  draft?: string | undefined;
  waiting_for?: string | undefined;
  activity?: string | undefined;
  subagents?: number | undefined;
  error?: string | undefined;
  /** The agent will carry on without help, as when it counts down to a retry. */
  resolves_itself?: true | undefined;
  retry_in_seconds?: number | undefined;
  /** When a limit ends, in the agent's words. */
  resets_at?: string | undefined;
  dialog?: Dialog | undefined;
  reasoning: string;
  source: "parser" | "llm" | "cache";
  /** Given when the source is `llm`. */
  backend?: string;
  usage?: Usage;
}

export interface Evaluation {
  program: Program;
  /** Absent for a program without a parser. */
  driver: ScreenDriver | undefined;
  reading: ScreenReading;
  /** Given when there is a dialog. */
  judgement: Judgement | undefined;
  verdict: Verdict;
}

/** No terminal is larger, and the bounds keep a made-up snapshot from costing more than a real one. */
const MAX_ROWS = 1000;
const MAX_COLUMNS = 2000;
const MAX_LINE_CHARS = 400;

const WAITS: Record<DialogKind, string> = {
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
  surroundings: Surroundings,
  known?: ScreenReading,
): Promise<Evaluation> {
  const program = programOf(snapshot);
  const driver = await driverOf(program);
  const reading = known ?? readScreen(snapshot, program, driver);
  const judgement =
    reading.dialog && (await import("./dialog/judge.js")).judgeDialog(reading.dialog, snapshot, surroundings);
  return { program, driver, reading, judgement, verdict: verdictOn(pane, program, reading, judgement) };
}

export function verdictOn(pane: string, program: Program, reading: ScreenReading, judgement?: Judgement): Verdict {
  const { state, error, reasoning } = reading;
  const dialog = reading.dialog && judgement && describeDialog(reading.dialog, judgement.assessment);
  const waitingFor = reading.dialog
    ? `${WAITS[reading.dialog.kind]}: ${redact(reading.dialog.subject)}`
    : reading.waitingFor;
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
    retry_in_seconds: error?.retryInSeconds,
    resets_at: error?.resetsAt,
    dialog,
    reasoning,
    source: "parser",
  };
}

export function programOf({ processes, command, title }: Snapshot): Program {
  return identify(processes, command, title);
}

export async function driverOf({ name, role }: Program): Promise<ScreenDriver | undefined> {
  return role === "agent" ? agentNamed(name)?.screen?.() : undefined;
}

export function readScreen(snapshot: Snapshot, program: Program, driver: ScreenDriver | undefined): ScreenReading {
  const rows = parseRows(snapshot.screen)
    .slice(-MAX_ROWS)
    .map((row) => (row.text.length > MAX_COLUMNS ? sliceRow(row, 0, MAX_COLUMNS) : row));
  if (program.role !== "agent") return readOtherProgram(rows, snapshot, program);
  if (program.headless)
    return unrecognised(`${program.name} runs headless here, so its screen says nothing of its state.`);
  return driver?.read(rows, snapshot) ?? unrecognised(`There is no parser for ${program.name}'s screens.`);
}

function brief(text: string | undefined): string | undefined {
  return text ? redactedLine(text, MAX_LINE_CHARS) : undefined;
}
