import { paneSession } from "../../channels/pane-session.js";
import type { View } from "../../core/tool.js";
import type { PaneContext } from "../../panes/context.js";
import { inspectPane } from "../../panes/inspect.js";
import { renderReply, renderVerdict } from "../../panes/render.js";
import type { Verdict } from "../../panes/verdict.js";
import { awaitEvents } from "../events/wait.js";
import { type OpenQuestion, questionLine } from "../pane-questions.js";

export interface Awaited {
  /** What ended the wait. */
  waited: "idle" | "blocked" | "error" | "gone" | "question" | "timeout";
  /** Absent when the pane has closed. */
  verdict: Verdict | undefined;
  session?: string | undefined;
  /** Whole, from the log. */
  reply?: string | undefined;
  question?: OpenQuestion | undefined;
}

/** Waits for the end of the turn in a pane, or for whatever stops it first. */
export async function awaitReply(pane: string, seconds: number, context: PaneContext): Promise<Awaited> {
  const until = ["idle", "blocked", "error", "gone", "question"] as const;
  const endMs = performance.now() + seconds * 1000;
  for (let cursor: string | undefined; ; ) {
    const result = await awaitEvents(
      { panes: [pane], until },
      { cursor, seconds: Math.max(0, endMs - performance.now()) / 1000 },
      context,
    );
    // An error that the agent retries by itself ends nothing, and neither does the question of an asker that is not known.
    const event = result.events.find(
      (each) => each.pane === pane && (each.event === "question" || !each.verdict?.resolves_itself),
    );
    cursor = result.cursor;
    if (!event && performance.now() < endMs) continue;
    if (event?.event === "gone") return { waited: "gone", verdict: event.verdict };
    const seen = await inspectPane(pane, context);
    const { session, last_reply } = await paneSession(seen, context);
    const waited = until.find((name) => name === event?.event) ?? "timeout";
    const question = event?.event === "question" ? event : undefined;
    return {
      waited,
      verdict: seen.verdict,
      session,
      reply: waited === "idle" ? last_reply?.text : undefined,
      question,
    };
  }
}

/** `used` is the length of what the result says before this. */
export function renderAwaited({ waited, verdict, reply, question }: Awaited, used: number, view: View): string {
  if (!verdict) return "The pane has closed.";
  const lead = { timeout: "The turn has not ended yet.", gone: "The agent has exited." }[waited as string];
  const head = [lead, renderVerdict(verdict, view), question && questionLine(question, view)]
    .filter(Boolean)
    .join("\n");
  if (waited !== "idle") return head;
  if (!reply)
    return `${head}\nNo log holds its reply. To read it: ${view.suggest("capture_pane", { pane: verdict.pane })}`;
  return `${head}\n${renderReply(reply, view.maxChars - used - head.length)}`;
}
