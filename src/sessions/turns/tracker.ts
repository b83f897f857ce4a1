import type { Draft, Signal } from "../../agents/kit/log-entry.js";
import type { LoggedCall, TurnEnding } from "../../agents/kit/logged-turn.js";
import { isSpeech, type LogEntry } from "../model.js";
import { OpenCalls } from "./open-calls.js";

/** A record this much older than the newest is a copy of history, which some agents append again. */
const COPY_MS = 60_000;
const KEPT_CHARS = 1000;

/** Follows a log's items in file order, from any line on, and knows how the last turn stands. */
export class TurnTracker {
  running = false;
  ended: TurnEnding | undefined;
  error: string | undefined;
  /** The last record is a reply that may or may not have ended the turn. */
  unsure = false;
  /** The start or the end of a turn was among the items. */
  sawBoundary = false;
  /** A record said in so many words that a call waits. */
  sawPending = false;
  /** Since when the agent has worked without a rest, counting work in the background. */
  busySinceMs = 0;
  /** The time of the last item of a turn. */
  lastMs = 0;
  contextPercent: number | undefined;
  /** The ends of the turn's last prompt and of its last reply since then. */
  prompt = "";
  reply = "";
  /** The last call of the turn, whether it waits or not. */
  lastCall: LoggedCall | undefined;
  /** The plan that the turn proposed last, if no call came after it. */
  plan: string | undefined;
  planning = false;

  readonly #calls = new OpenCalls();
  #replyId = "";
  #refused = false;

  /** In a subagent's own log, what is marked as a side chain is the conversation itself. */
  constructor(private readonly isSubagent: boolean) {}

  pendingSince(timeMs: number): LoggedCall[] {
    return this.#calls.since(timeMs);
  }

  take(item: Draft | LogEntry, timeMs: number): void {
    const aside = item.sidechain && !this.isSubagent;
    if (item.role === "signal" && item.kind === "result") {
      this.#calls.close(item.id, item.cwd);
      if (!aside) this.#refused ||= item.outcome === "denied";
      return;
    }
    if (timeMs < this.lastMs - COPY_MS) return;
    if (item.role === "tool" && "call" in item) {
      this.sawPending ||= item.stage === "pending";
      this.lastCall = item.call;
      if (item.stage === "over") this.#calls.closeLike(item.call);
      else this.#calls.open(item.call, timeMs);
    }
    if (aside) return;
    if (item.role === "signal") this.#obey(item, timeMs);
    else if (!isSpeech(item)) {
      if (!("stage" in item && item.stage === "over")) this.#call(timeMs);
      this.plan = undefined;
    } else if (item.via === "plan") this.plan = item.text;
    else if (item.text && !item.fallback && item.via !== "summary") {
      const words = item.text.slice(-KEPT_CHARS);
      if (item.role === "assistant") this.reply = words;
      else if (item.via !== "answer") [this.prompt, this.reply] = [words, ""];
      this.#refused = false;
    }
  }

  #obey(signal: Signal, timeMs: number): void {
    switch (signal.kind) {
      case "turn_start":
        if (this.ended !== "background") this.busySinceMs = timeMs;
        this.#calls.clear();
        this.lastCall = undefined;
        [this.reply, this.plan, this.sawBoundary, this.#refused] = ["", undefined, true, false];
        this.#work(timeMs);
        break;
      case "reply_start":
        if (signal.id !== this.#replyId) {
          this.#calls.clear();
          [this.#replyId, this.#refused] = [signal.id, false];
        }
        this.#work(timeMs);
        break;
      case "script":
        this.#calls.openScript(signal.id, signal.calls, timeMs);
        this.#call(timeMs);
        break;
      case "maybe_end":
        this.unsure = true;
        break;
      case "end_if_denied":
        if (this.#refused) this.#end("denied", undefined, timeMs);
        break;
      case "turn_end":
        this.#end(signal.ending, signal.error, timeMs);
        break;
      case "retry":
        this.error = signal.error;
        break;
      case "planning":
        this.planning = signal.on;
        break;
      case "context":
        this.contextPercent = signal.percent;
        break;
    }
  }

  /** Where a log does not tell its replies apart, a new call shows that the turn went on after a refusal. */
  #call(timeMs: number): void {
    if (this.#replyId === "") this.#refused = false;
    this.#work(timeMs);
  }

  #work(timeMs: number): void {
    [this.running, this.unsure, this.ended, this.error] = [true, false, undefined, undefined];
    this.lastMs = Math.max(this.lastMs, timeMs);
  }

  #end(ending: TurnEnding, error: string | undefined, timeMs: number): void {
    // An end is often told twice, and the second telling adds at most a failure or work in the background.
    if (this.ended && ending !== "failed" && (ending !== "background" || this.ended === "failed")) return;
    if (ending === "interrupted" && this.#refused) this.ended = "denied";
    else if (ending === "finished" && this.error && !this.reply) this.ended = "failed";
    else this.ended = ending === "finished" && (this.plan || asks(this.reply)) ? "asked" : ending;
    this.error = this.ended === "failed" ? (error ?? this.error) : undefined;
    [this.running, this.unsure, this.sawBoundary] = [false, false, true];
    this.lastMs = Math.max(this.lastMs, timeMs);
    this.#calls.clear();
  }
}

/** A question in the last paragraph, or just before a closing list of options. */
function asks(reply: string): boolean {
  const prose = reply.replace(/(?:\n\s*(?:[-*•]|\**\w[.):])\**\s.*)+\s*$/, "").trimEnd();
  return /[?؟][*_)"”]*(?:\s|$)|？/.test(prose.slice(prose.lastIndexOf("\n") + 1).replace(/`[^`]*`/g, ""));
}
