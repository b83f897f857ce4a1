import type { View } from "../../core/tool.js";
import { headline, summary } from "../../panes/render.js";
import { questionLine } from "../pane-questions.js";
import type { WatchEvent } from "./index.js";

export function eventLine(happened: WatchEvent, view: View): string {
  if (happened.event === "question") return questionLine(happened, view);
  const { event, pane, verdict } = happened;
  if (event === "exited") {
    const { agent, session, cwd } = happened;
    return `${pane}: ${agent} has exited${session ? `. To resume it: ${view.suggest("start_agent", { agent, resume: session, cwd })}` : ""}`;
  }
  if (!verdict) return `${pane}: the pane has closed`;
  if (event === "gone") return `${pane} (${verdict.location}): its program has exited`;
  const note = {
    stalled: `no progress since ${happened.last_progress}`,
    limit_reset: "its limit has reset",
    idle: [verdict.ended, happened.reply && JSON.stringify(happened.reply)].filter(Boolean).join(", "),
  }[event as string];
  return [headline(verdict, view.style), note, summary(verdict)].filter(Boolean).join(": ");
}
