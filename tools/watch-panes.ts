import * as z from "zod";
import { DEFAULT_WAIT_SECONDS, waitSeconds } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { llmFallback, sessionFilter } from "../src/panes/arguments.js";
import { renderVerdict } from "../src/panes/render.js";
import { EVENTS } from "../src/workflows/events/index.js";
import { eventLine } from "../src/workflows/events/render.js";
import { awaitEvents, lastWait } from "../src/workflows/events/wait.js";

const MAX_DETAILED = 2;
const MAX_LISTED = 40;

const DEFAULT_UNTIL = ["blocked", "idle", "error", "gone", "question"] as const;

export const watchPanes = defineTool({
  name: "watch_panes",
  effect: "read",
  openWorld: true,
  description:
    "Wait until an agent is blocked, idle, in error or gone, or asks a question. Use this rather than polling. Pass the returned cursor to hear only of what is new.",
  input: {
    panes: z.array(z.string().min(1).max(500)).max(1000).optional().describe("Default: every other agent"),
    filter: sessionFilter,
    until: z.array(z.enum(EVENTS)).min(1).optional().describe("Default: blocked, idle, error, gone, question"),
    llm: llmFallback,
    cursor: z.string().max(100).optional(),
    wait_seconds: waitSeconds.describe("Default 45"),
  },
  command: {
    name: "watch",
    positional: ["panes"],
    examples: ["watch", "watch %3 --until idle --once", "watch --filter '^api' --json"],
  },
  async run({ panes, filter, until, llm, cursor, wait_seconds = DEFAULT_WAIT_SECONDS }, context) {
    const scope = { panes, filter, llm, until: until ?? DEFAULT_UNTIL };
    const result = await awaitEvents(scope, { cursor, seconds: wait_seconds }, context);
    const request = { panes, filter, until, llm };
    Object.assign(lastWait(context), { tool: "watch_panes", args: { ...request, cursor: result.cursor } });
    return { ...result, request };
  },
  render({ events, others, cursor, request }, view) {
    const wait = view.suggest("watch_panes", { ...request, cursor });
    const detailed = events.length <= MAX_DETAILED;
    const lines = events.map((event) =>
      detailed &&
      event.event !== "question" &&
      event.verdict &&
      ["blocked", "idle", "error", "changed"].includes(event.event)
        ? [renderVerdict(event.verdict, view, wait), event.reply && `Its reply starts: ${JSON.stringify(event.reply)}`]
            .filter(Boolean)
            .join("\n")
        : eventLine(event, view),
    );
    const rest = others.map(({ pane, state }) => `${pane} ${state}`);
    const capped = (items: string[]): string[] =>
      items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `and ${items.length - MAX_LISTED} more`] : items;
    return [
      events.length === 0 &&
        (others.length > 0 ? "Nothing new happened in the time." : "No agent's pane is there to watch."),
      capped(lines).join(detailed ? "\n\n" : "\n"),
      rest.length > 0 && `${events.length > 0 ? "Also watched" : "Now"}: ${capped(rest).join(", ")}`,
      `To go on waiting: ${wait}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
});
