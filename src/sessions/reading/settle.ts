import { type Entry, isSpeech, type Message, type Position, type Session, type Signal, type Step } from "../model.js";

/** An event is written within moments of the model's copy of it. */
const ECHO_MS = 2000;
/** Records that are copied in one go are stamped closer together than this. */
const COPY_GAP_MS = 250;
const WITHDRAWAL =
  /^.{0,40}?\b(?:never ?mind|nvm|(?:forget|scrap|scratch|cancel|disregard) (?:about |the |my )?([\p{L}-]+)|ignore (that|my last))\b/iu;

/** Turns decoded entries, in file order, into what happened: each thing once, with what was undone marked. */
export function settle(entries: readonly Entry[], session: Pick<Session, "parent">): Step[] {
  const steps: Step[] = [];
  const byKey = new Map<string, number>();
  const byFollows = new Map<string, number>();
  const prompts: number[] = [];
  const rewinds: [from: number, to: number][] = [];
  const isEcho = echoTest(entries);
  let copy: { signal: Signal; lastMs: number } | undefined;

  const obey = (signal: Signal & Position): void => {
    const { kind, ref = "" } = signal;
    const prompt = steps[prompts.at(-1) ?? -1];
    const call = steps[byKey.get(`call:${ref}`) ?? -1];
    if (kind === "interrupt" && !signal.sidechain) {
      const cutOff = steps.at(-1);
      if (prompt) prompt.mark ??= "interrupted";
      if (cutOff?.role === "assistant") cutOff.mark ??= "interrupted";
    }
    if (kind === "tool_failed" && call?.role === "tool") call.status = "failed";
    if (kind === "rewind_to") rewinds.push([byKey.get(ref) ?? steps.length, steps.length]);
    if (kind === "rollback" && Number(ref) >= 1)
      rewinds.push([prompts.splice(-Number(ref))[0] ?? steps.length, steps.length]);
    // The prompt that a later interrupt or withdrawal is about may lie in the part that was not read.
    if (kind === "gap") prompts.length = 0;
    if (kind === "fork" || kind === "replay") copy ??= { signal, lastMs: signal.timeMs };
    // Codex's ids begin with their time, so a turn with a later id than the fork's is its own.
    if (kind === "turn" && copy?.signal.ref && ref > copy.signal.ref && ref.charAt(14) === "7") copy = undefined;
  };

  const notePrompt = (prompt: Message): void => {
    const sibling = prompt.follows ? byFollows.get(prompt.follows) : undefined;
    if (sibling !== undefined) rewinds.push([sibling, steps.length]);
    if (prompt.follows) byFollows.set(prompt.follows, steps.length);
    const previous = steps[prompts.at(-1) ?? -1];
    if (previous && withdraws(prompt, previous)) previous.mark = "withdrawn";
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
    if (first) {
      updateInPlace(first, entry);
      continue;
    }
    const step = attribute(entry, session.parent !== undefined, copy !== undefined);
    if (step.key) byKey.set(step.key, steps.length);
    if (isPrompt(step)) notePrompt(step);
    steps.push(step);
  }
  return markRewound(steps, rewinds);
}

/** Codex writes most messages twice. The model's copy counts only where the log has no events of its kind. */
function echoTest(entries: readonly Entry[]): (step: Step) => boolean {
  const kindOf = (step: Step): string => (isSpeech(step) && step.via === "answer" ? "answer" : step.role);
  const firstEventMs = new Map<string, number>();
  for (const entry of entries) {
    if (isSpeech(entry) && !entry.fallback && !firstEventMs.has(kindOf(entry)))
      firstEventMs.set(kindOf(entry), entry.timeMs);
  }
  return (step) => step.fallback === true && (firstEventMs.get(kindOf(step)) ?? Number.NaN) <= step.timeMs + ECHO_MS;
}

/** A record written again keeps its first place and takes its newest content. */
function updateInPlace(first: Step, again: Step): void {
  first.text = again.text;
  if (first.role === "tool" && again.role === "tool" && first.status !== "failed") first.status = again.status;
}

/** Gives a copy, since decoded entries are cached and marks depend on what else was read. */
function attribute(step: Step, inSubagent: boolean, inherited: boolean): Step {
  const own = { ...step, sidechain: step.sidechain && !inSubagent };
  if (inherited) return { ...own, mark: "inherited" };
  // The human can still turn down a subagent's tool call, or answer its question.
  return own.role === "user" && !own.via && (inSubagent || step.sidechain) ? { ...own, role: "parent" } : own;
}

function isPrompt(step: Step): step is Message {
  return (
    isSpeech(step) && step.role !== "assistant" && !step.sidechain && step.via !== "answer" && step.via !== "rejection"
  );
}

/** "Never mind" takes back the last request. "Forget Redis" does so when that request named Redis. */
function withdraws(prompt: Message, previous: Step): boolean {
  const match = WITHDRAWAL.exec(prompt.text);
  if (!match || previous.mark === "inherited" || /(?:n't|n’t|dont|not|never) forget/i.test(match[0])) return false;
  const subject = (match[1] ?? "that").toLowerCase();
  if (/^(?:that|it|this|last|previous)$/.test(subject)) return true;
  return previous.mark === "interrupted" && previous.text.toLowerCase().includes(subject);
}

function markRewound(steps: Step[], rewinds: [from: number, to: number][]): Step[] {
  let done = 0;
  for (const [from, to] of rewinds.sort((a, b) => a[0] - b[0])) {
    for (const step of steps.slice(Math.max(from, done), to)) step.mark = "rewound";
    done = Math.max(done, to);
  }
  // A prompt that was only sent again is one prompt.
  return steps.filter((step, index) => step.mark !== "rewound" || steps[index + 1]?.text !== step.text);
}
