import { ANSWER_ARROW } from "../../agents/kit/human-text.js";
import type { Signal } from "../../agents/kit/log-entry.js";
import {
  isMessage,
  isSpeech,
  type LogEntry,
  type LogMessage,
  type LogStep,
  type Position,
  type Session,
} from "../model.js";
import { abandonedLineTest } from "./branches.js";
import { CallResults } from "./call-results.js";
import { resumes, withdraws } from "./follow-ups.js";
import { supersededQueueEntries } from "./queued-prompts.js";

/** An event is written within moments of the model's copy of it. */
const ECHO_MS = 2000;
/** Records that are copied in one go are stamped closer together than this. */
const COPY_GAP_MS = 250;

/** Turns decoded entries, in file order, into what happened: each thing once, with what was undone marked. */
export function settle(entries: readonly LogEntry[], session: Pick<Session, "parent">): LogStep[] {
  const steps: LogStep[] = [];
  const byKey = new Map<string, number>();
  const byFollows = new Map<string, number>();
  const prompts: number[] = [];
  const rewinds: [from: number, to: number][] = [];
  const isEcho = echoTest(entries);
  const results = new CallResults();
  let copy: { signal: Signal; lastMs: number } | undefined;
  let branch: string | undefined;

  const callWithId = (id: string) => {
    // A call that has no key is followed at once by its result.
    const step = steps[byKey.get(`call:${id}`) ?? -1] ?? (steps.at(-1)?.key ? undefined : steps.at(-1));
    return step?.role === "tool" ? step : undefined;
  };

  const obey = (signal: Signal & Position): void => {
    if (signal.kind === "turn_end" && signal.ending === "interrupted" && !signal.sidechain) {
      const [prompt, cutOff] = [steps[prompts.at(-1) ?? -1], steps.at(-1)];
      if (prompt) prompt.mark ??= "interrupted";
      if (cutOff?.role === "assistant") cutOff.mark ??= "interrupted";
    }
    if (signal.kind === "result") {
      const plan = steps[byKey.get(`call:${signal.id}`) ?? -1];
      if (plan?.role === "assistant") plan.outcome = signal.outcome;
      else results.record(callWithId(signal.id), signal);
    }
    if (signal.kind === "branch") branch = signal.branch;
    if (signal.kind === "rewind_to") rewinds.push([byKey.get(signal.target) ?? steps.length, steps.length]);
    if (signal.kind === "rollback" && signal.turns >= 1)
      rewinds.push([prompts.splice(-signal.turns)[0] ?? steps.length, steps.length]);
    // The prompt that a later interrupt or withdrawal is about may lie in the part that was not read.
    if (signal.kind === "gap") prompts.length = 0;
    if (signal.kind === "fork" || signal.kind === "replay") copy ??= { signal, lastMs: signal.timeMs };
    // Ids that begin with their time tell the fork's own first turn.
    if (signal.kind === "turn_start" && copy?.signal.kind === "fork" && (signal.id ?? "") > copy.signal.id)
      copy = undefined;
  };

  const notePrompt = (prompt: LogMessage): void => {
    const sibling = prompt.follows ? byFollows.get(prompt.follows) : undefined;
    if (sibling !== undefined) rewinds.push([sibling, steps.length]);
    if (prompt.follows) byFollows.set(prompt.follows, steps.length);
    const previous = steps[prompts.at(-1) ?? -1];
    if (previous && withdraws(prompt, previous)) previous.mark = "withdrawn";
    else if (previous?.mark === "interrupted" && resumes(prompt)) previous.mark = undefined;
    prompts.push(steps.length);
  };

  const obeyed = new Set<string>();
  for (const entry of entries) {
    if (copy && Math.abs(entry.timeMs - copy.lastMs) > COPY_GAP_MS) copy = undefined;
    if (copy) copy.lastMs = entry.timeMs;
    if (entry.role === "signal") {
      if (!entry.key || !obeyed.has(entry.key)) obey(entry);
      if (entry.key) obeyed.add(entry.key);
      continue;
    }
    if (isEcho(entry) || copy?.signal.kind === "replay") continue;
    const first = steps[entry.key ? (byKey.get(entry.key) ?? -1) : -1];
    // A record that is written again keeps its first place and takes its newest words.
    if (first) {
      first.text = entry.text;
      continue;
    }
    const step = attribute(entry, session.parent !== undefined, copy !== undefined);
    step.branch ||= branch;
    branch = undefined;
    if (isSpeech(step) && step.answersCall) {
      const call = callWithId(step.answersCall);
      // Another tool's output may read like an answer.
      if (call && !call.questions) continue;
      step.text = withQuestions(step.text, call?.questions);
    }
    if (step.key) byKey.set(step.key, steps.length);
    if (isPrompt(step)) notePrompt(step);
    steps.push(step);
  }
  const isAbandoned = abandonedLineTest(entries);
  for (const step of steps) if (isAbandoned(step.line)) step.mark = "rewound";
  return markRewound(steps, rewinds);
}

/** Some agents write most messages twice. The model's copy counts only where the log has no events of its kind. */
function echoTest(entries: readonly LogEntry[]): (step: LogStep) => boolean {
  const kindOf = (step: LogStep): string =>
    isSpeech(step) && (step.via === "answer" || step.via === "summary") ? step.via : step.role;
  const firstEventMs = new Map<string, number>();
  for (const entry of entries) {
    if (isSpeech(entry) && !entry.fallback && !firstEventMs.has(kindOf(entry)))
      firstEventMs.set(kindOf(entry), entry.timeMs);
  }
  const superseded = supersededQueueEntries(entries);
  return (step) => {
    if (!step.fallback) return false;
    if (isSpeech(step) && step.via === "queued") return superseded.has(step);
    return (firstEventMs.get(kindOf(step)) ?? Number.NaN) <= step.timeMs + ECHO_MS;
  };
}

function withQuestions(answers: string, questions: Record<string, string> = {}): string {
  const byId = new Map(Object.entries(questions));
  return answers.replace(new RegExp(`^.*?(?=${ANSWER_ARROW})`, "gm"), (id) => byId.get(id) || id);
}

/** Gives a copy, since decoded entries are cached and marks depend on what else was read. */
function attribute(step: LogStep, inSubagent: boolean, inherited: boolean): LogStep {
  const own = { ...step, sidechain: step.sidechain && !inSubagent };
  if (inherited) return { ...own, mark: "inherited" };
  // The human can still turn down a subagent's tool call, or answer its question.
  return own.role === "user" && !own.via && (inSubagent || step.sidechain) ? { ...own, role: "parent" } : own;
}

export function isPrompt(step: LogStep): step is LogMessage {
  return isMessage(step) && step.role !== "assistant" && step.via !== "answer" && step.via !== "rejection";
}

function markRewound(steps: LogStep[], rewinds: [from: number, to: number][]): LogStep[] {
  let done = 0;
  for (const [from, to] of rewinds.sort((a, b) => a[0] - b[0])) {
    for (const step of steps.slice(Math.max(from, done), to)) step.mark = "rewound";
    done = Math.max(done, to);
  }
  // A prompt that was only sent again is one prompt.
  return steps.filter((step, index) => step.mark !== "rewound" || steps[index + 1]?.text !== step.text);
}
