import type { View } from "../../core/tool.js";
import { headline, summary } from "../../panes/render.js";
import { questionLine } from "../pane-questions.js";
import type { WatchEvent } from "./index.js";

export function eventLine(happened: WatchEvent, view: View): string {
  if (happened.event === "question") return questionLine(happened, view);
  const { event, pane, verdict } = happened;
  if (!verdict) return `${pane}: the pane has closed`;
  if (event === "gone") return `${pane} (${verdict.location}): its program has exited`;
  return [headline(verdict, view.style), summary(verdict)].filter(Boolean).join(": ");
}
