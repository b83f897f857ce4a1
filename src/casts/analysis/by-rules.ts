import { setImmediate as nextTurn } from "node:timers/promises";
import { toLabel } from "../markers.js";
import { type LineRange, linesOf, slicesOf, type Transcript } from "../transcript/store.js";
import type { Candidate } from "./curate.js";
import { actionRules } from "./rules/actions.js";
import { findInProse, proseOf } from "./rules/prose.js";
import { resultRules } from "./rules/results.js";
import type { Finding } from "./rules/rule.js";

/** No pattern sees more of a line, which bounds the time that any can take. */
const MAX_LINE_CHARS = 300;
/** A tool call is shown when it is proposed and again when it has run. */
const ECHO_SECONDS = 10;
/** One failure prints many errors. */
const BURST_SECONDS = 2;
const PROMPT_LINE_SECONDS = 5;

/** Finds markers with no model: prompts, plans, edits, commands, results, errors and commits. */
export async function findByRules(transcript: Transcript, range: LineRange, signal: AbortSignal): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for (const slice of slicesOf(range)) {
    const lines = [...linesOf(transcript, slice)];
    const texts = lines.map(({ text }) => text.trimStart().slice(0, MAX_LINE_CHARS));
    for (const [at, { line, time }] of lines.entries()) {
      // Each line of a prompt to OpenCode has the sign, and only the first is an event.
      const bothPrompts = texts[at]?.startsWith("> ") && texts[at - 1]?.startsWith("> ");
      if (bothPrompts && time - (lines[at - 1]?.time ?? 0) < PROMPT_LINE_SECONDS) continue;
      const finding = classify(texts[at] ?? "", texts[at + 1] ?? "");
      if (finding) add(found, { ...finding, line, timestamp: time });
    }
    await nextTurn(undefined, { signal });
  }
  return found;
}

function classify(text: string, next: string): Finding | undefined {
  // Claude Code and Codex hang a tool's output under its call.
  const output = text.startsWith("⎿") ? text.slice(1).trimStart() : text;
  for (const [pattern, find] of actionRules) {
    const match = pattern.exec(text);
    if (match) return find(match);
  }
  for (const [pattern, find] of resultRules) {
    const match = pattern.exec(output);
    if (match) return find(match);
  }
  const continuation = /^\p{Ll}/u.test(next) ? next : "";
  const prose = proseOf(text, continuation);
  return prose === undefined ? undefined : findInProse(`${prose} ${continuation}`.trimEnd(), prose.length);
}

function add(found: Candidate[], candidate: Candidate): void {
  const { category, timestamp, weight } = candidate;
  const last = found.at(-1);
  const isOutcome = category === "failure" || category === "success";
  if (isOutcome && last?.category === category && timestamp - last.timestamp <= BURST_SECONDS) {
    if (weight <= last.weight) return;
    found.pop();
  }
  const label = toLabel(candidate.label);
  const echoes =
    !isOutcome && found.slice(-3).some((other) => other.label === label && timestamp - other.timestamp <= ECHO_SECONDS);
  if (!echoes) found.push({ ...candidate, label });
}
