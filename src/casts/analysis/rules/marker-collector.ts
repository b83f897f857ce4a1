import { toLabel } from "../../markers.js";
import type { TranscriptLine } from "../../transcript/store.js";
import type { MarkerCandidate } from "../curate.js";
import { Menus } from "./menus.js";
import { findInProse, isSentence } from "./prose.js";
import { findResult } from "./results.js";
import type { RuleMarker } from "./rule.js";
import { judgeResults, VERDICT_WEIGHT } from "./runs.js";
import { commandFailure, isCheck, markerOf } from "./step-markers.js";
import type { LineStep, StepReader } from "./steps.js";
import { type AgentWords, judgeTurn, type Turn } from "./turns.js";

/** No pattern sees more of a line or of a message, which bounds the time that any can take. */
const MAX_LINE_CHARS = 300;
const MAX_MESSAGE_CHARS = 600;
/** A prompt or a tool call may be shown twice, and routine steps this close to the last are part of it. */
const ECHO_SECONDS = 10;
const ROUTINE_WEIGHT = 3;

/** Follows the lines of one pane through prompts, tool calls, results and closing words, and collects its markers. */
export class MarkerCollector {
  private readonly found: MarkerCandidate[] = [];
  private turn: Turn = { toolCalls: 0, bulleted: false };
  /** What the latest command has printed. */
  private results: MarkerCandidate[] = [];
  private latest: { kind: LineStep["kind"] | "start"; time: number } = { kind: "start", time: 0 };
  private readonly menus = new Menus();
  private lastPrompt = "";
  private lastLineTime = -1;
  private unclear: AgentWords | undefined;

  constructor(private readonly readStep: StepReader) {}

  read(line: TranscriptLine): void {
    if (line.unsent) return;
    const text = line.text.trimStart().slice(0, MAX_LINE_CHARS);
    const step = this.readStep(text);
    if (this.menus.isRow(line, text, step === undefined && this.latest.kind !== "prompt" && !this.turn.message)) return;
    if (!step || this.isQuoted(step, line)) this.readOutput(text, line);
    else {
      this.endRun();
      this.settleInput(step);
      this.add(this.take(step, line), line);
      this.latest = { kind: step.kind, time: line.time };
    }
    this.lastLineTime = line.time;
  }

  finish(): MarkerCandidate[] {
    this.endRun();
    this.endTurn();
    return this.found;
  }

  /** What an agent's tool prints, or its message quotes, is indented and may look like a prompt or a message. */
  private isQuoted(step: LineStep, { text, time }: TranscriptLine): boolean {
    const { kind } = step;
    // A full-screen agent may pin the prompt above a long answer.
    if (step.kind === "prompt" && step.text === this.lastPrompt && time - this.lastLineTime < 1) return true;
    // Each row of one prompt may have the sign.
    if ((kind === "prompt" || kind === "input") && this.latest.kind === "prompt" && time - this.latest.time < 5)
      return true;
    // Output comes at once, and what is typed while an agent works waits in its queue.
    const isEcho = /^ *>/.test(text) && time - this.lastLineTime < 0.3;
    if (kind === "input" && (isEcho || (this.turn.toolCalls > 0 && !this.turn.message))) return true;
    if (kind === "message") return text.startsWith("    ") || (this.turn.message !== undefined && /^ +•/.test(text));
    return (
      this.turn.bulleted &&
      (kind === "shell" || kind === "input" ? text.startsWith("  ") : kind === "prompt" && text.startsWith("    "))
    );
  }

  /** Moves the turn on, and gives the step's own marker. */
  private take(step: LineStep, line: TranscriptLine): RuleMarker | undefined {
    // The end of a turn may be drawn after the next prompt has been typed.
    const hasBegun = this.turn.toolCalls > 0 || this.turn.message !== undefined;
    if (step.kind === "prompt" || (step.kind === "turn_end" && hasBegun)) this.endTurn();
    else if (step.kind === "shell" || step.kind === "input") return this.takeTyped(step, line);
    else if (step.kind !== "notice" && step.kind !== "thinking") this.endMessage();
    if (step.kind === "interrupted" || step.kind === "error") this.endTurn();
    if (step.kind === "prompt") this.turn.prompt = this.lastPrompt = step.text;
    if (/^ *[●⏺•✦◆]/.test(line.text)) this.turn.bulleted = true;
    if (step.kind === "message") this.turn.message = { at: line, text: step.text };
    if (step.kind === "command") this.turn.command = step.text;
    const { command = "a command" } = this.turn;
    const failed = "failed" in step ? step.failed : undefined;
    if (failed === false && isCheck(command)) this.turn.failingCheck = undefined;
    const failure = failed && commandFailure(command);
    if (failure) this.results.push(placed(failure, line));
    const found = failure ? undefined : markerOf(step);
    return step.kind === "command" || step.kind === "edit" || step.kind === "tool" ? this.countCall(found) : found;
  }

  private takeTyped(step: LineStep, line: TranscriptLine): RuleMarker | undefined {
    // An agent without bullets shows its commands as a shell does.
    if (this.turn.prompt && !this.turn.bulleted && /^ *\$ /.test(line.text)) {
      this.endMessage();
      return this.countCall(markerOf(step));
    }
    this.endTurn();
    if (step.kind === "input") this.unclear = { at: line, text: step.text };
    return markerOf(step);
  }

  /** What was typed after a sign that shells and agents share turns out to be a prompt when an agent answers it. */
  private settleInput({ kind }: LineStep): void {
    const { unclear } = this;
    this.unclear = undefined;
    if (!unclear || !["message", "thinking", "command", "edit", "tool"].includes(kind)) return;
    if (this.found.at(-1)?.line === unclear.at.line) this.found.pop();
    this.add(this.take({ kind: "prompt", text: unclear.text }, unclear.at), unclear.at);
  }

  private readOutput(text: string, line: TranscriptLine): void {
    const { turn, latest } = this;
    const inMessage = turn.message && latest.kind === "message" && (!turn.bulleted || line.text.startsWith(" "));
    if (!inMessage && latest.kind !== "prompt" && latest.kind !== "thinking") {
      const result = findResult(text);
      if (result) return void this.results.push(placed(result, line));
    }
    if (inMessage && turn.message && turn.message.text.length < MAX_MESSAGE_CHARS) turn.message.text += ` ${text}`;
    // Without bullets, a message is a sentence that comes a while after the prompt or the tool's call.
    const mayStart = !inMessage && turn.prompt && !turn.bulleted && line.time - latest.time > 0.2;
    if (!mayStart || !isSentence(text)) return;
    this.endRun();
    turn.message = { at: line, text };
    this.latest = { kind: "message", time: line.time };
  }

  /** The first call of a turn marks where the work began, even if it only looks around. */
  private countCall(found: RuleMarker | undefined): RuleMarker | undefined {
    const isFirst = this.turn.toolCalls++ === 0;
    return found && isFirst ? { ...found, weight: Math.max(found.weight, ROUTINE_WEIGHT + 1) } : found;
  }

  private endMessage(): void {
    const { message } = this.turn;
    if (message) this.add(findInProse(message.text), message.at);
    this.turn.message = undefined;
  }

  private endRun(): void {
    for (const result of this.results.length > 0 ? judgeResults(this.results) : []) {
      // Within a turn, a step that went well is routine.
      if (result.category === "success" && result.weight < VERDICT_WEIGHT && this.turn.bulleted) continue;
      const isVerdict = result.weight >= VERDICT_WEIGHT;
      this.found.push({ ...(isVerdict && { evidence: "check" }), ...result, label: toLabel(result.label) });
      if (isVerdict && result.evidence !== "commit")
        this.turn.failingCheck = result.category === "failure" ? result.label : undefined;
    }
    this.results = [];
  }

  private endTurn(): void {
    const { message } = this.turn;
    if (message) this.add(judgeTurn(this.turn), message.at);
    this.turn = { toolCalls: 0, bulleted: false };
  }

  private add(found: RuleMarker | undefined, line: TranscriptLine): void {
    if (!found || found.weight <= 1) return;
    const candidate = placed({ ...found, label: toLabel(found.label) }, line);
    const repeats = ({ category, label, timestamp }: MarkerCandidate): boolean =>
      line.time - timestamp <= ECHO_SECONDS &&
      category === found.category &&
      (label === candidate.label || found.weight <= ROUTINE_WEIGHT);
    // A command that is run again after a result is no echo.
    const recent = this.found.slice(-3);
    const since = recent.findLastIndex(({ category }) => category === "failure" || category === "success") + 1;
    if (!recent.slice(since).some(repeats)) this.found.push(candidate);
  }
}

function placed(found: RuleMarker, { line, time }: TranscriptLine): MarkerCandidate {
  return { ...found, line, timestamp: time };
}
