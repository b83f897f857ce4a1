import { askingOf, tailOf } from "../../panes/identity.js";
import type { Inspection } from "../../panes/inspect.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import type { Verdict } from "../../panes/verdict.js";
import { type AuditEntry, readNudges } from "../../store/audit.js";
import type { Round, WatchEvent } from "../events/index.js";
import { awaitsResume } from "./limits.js";
import { type Need, quoted, whoIs } from "./report.js";

export function dialogNeed(need: "dialog" | "loop", seen: Inspection, why: string): Need {
  const { verdict } = seen;
  const { waiting_for = "input", dialog } = verdict;
  const what = dialog ? `${waiting_for.split(":", 1)[0]}: ${quoted(dialog.subject)}` : quoted(waiting_for);
  return {
    need,
    pane: verdict.pane,
    summary: `${whoIs(verdict)} ${need === "loop" ? "is in a loop, and " : ""}waits for ${what}${why && ` (${why})`}`,
    verdict,
    identity: { key: `${dialog?.id} ${askingOf(seen)}`, sinceMs: seen.shownSinceMs ?? 0, seen },
  };
}

/** What an event asks of someone. Dialogs and limits are left out, since the chores see to them first. */
export async function needOf(event: WatchEvent, { watched, context }: Round): Promise<Need | undefined> {
  if (event.event === "question") {
    const { request_id, agent_id, pane, text } = event;
    const summary = `Agent ${quoted(agent_id, 60)}${pane ? ` in ${pane}` : ""} asks ${quoted(text)} (${request_id})`;
    return { need: "question", pane, summary, request_id, identity: { key: `${request_id} ${text}`, sinceMs: 0 } };
  }
  const seen = watched.find(({ pane }) => pane.id === event.pane);
  if (event.event === "exited") {
    const { pane, agent = "", session, cwd } = event;
    return {
      need: "exited",
      pane,
      summary: `${pane}: ${agent} has exited${session ? `; its session ${session} can be resumed` : ""}`,
      resume: session ? { agent, resume: session, cwd } : undefined,
      identity: { key: `exited ${pane} ${agent} ${session}`, sinceMs: context.now() - 60_000 },
    };
  }
  if (!seen || seen.verdict.dialog || awaitsResume(seen, context)) return undefined;
  if (seen.verdict.resolves_itself && event.event !== "stalled") return undefined;
  if (event.event === "blocked") return dialogNeed("dialog", seen, "no dialog is recognised");

  const { verdict } = seen;
  const found = (need: Need["need"], what: string, key = tailOf(seen)): Need => ({
    need,
    pane: verdict.pane,
    summary: `${whoIs(verdict)} ${what}`,
    verdict,
    identity: { key: `${need} ${key}`, sinceMs: seen.shownSinceMs ?? 0, seen },
  });
  if (event.event === "stalled")
    return found(
      "stalled",
      `has shown no progress since ${event.last_progress}${verdict.error ? `, and retries after ${quoted(verdict.error)}` : ""}`,
      event.last_progress,
    );
  if (event.event === "error") return found("error", `stopped with an error: ${quoted(verdict.error)}`);
  const reply = event.reply ? `: ${quoted(event.reply, 300)}` : "";
  if (verdict.ended === "asked") return found("asked", `ended its turn with a question${reply}`);
  if (wasCutShort(verdict) && stoppedAtDenial(verdict, await readNudges(paneKey(seen.pane), context)))
    return found("denied", "stopped at a denial by rule, and waits to be told what to do instead");
  if (verdict.ended === "background" || !event.after_work) return undefined;
  return found("finished", wasCutShort(verdict) ? `was ${verdict.ended}, and is idle` : `has finished${reply}`);
}

/** Most agents give up their task at a denial that has no message, and then nobody is there to tell them more. */
export function stoppedAtDenial(verdict: Verdict, entries: readonly AuditEntry[]): boolean {
  const last = entries.findLast(({ sent }) => sent.length > 0);
  return wasCutShort(verdict) && last?.by === "supervisor" && last.effect === "deny";
}

function wasCutShort({ ended }: Verdict): boolean {
  return ended === "denied" || ended === "interrupted";
}
