import { z } from "zod";
import { DEFAULT_WAIT_SECONDS, waitSeconds } from "../src/core/arguments.js";
import { defineTool, type View } from "../src/core/tool.js";
import { llmFallback, sessionFilter } from "../src/panes/arguments.js";
import { headline, questionLine, renderVerdict, summary } from "../src/panes/render.js";
import { loadCursor, saveCursor } from "../src/panes/watch/cursor.js";
import { EVENTS, type PaneEvent, watch } from "../src/panes/watch/index.js";
import { plural } from "../src/text/format.js";
import { type QuestionEvent, questionWatch } from "../src/workflows/events/questions.js";

/** How far past its time a wait may run, to let a change that it has seen settle. */
const SETTLE_GRACE_MS = 2000;
const MAX_DETAILED = 2;
const MAX_LISTED = 40;

const DEFAULT_UNTIL = ["blocked", "idle", "error", "gone", "question"] as const;

export type WatchEvent = PaneEvent | QuestionEvent;

export const watchPanes = defineTool({
  name: "watch_panes",
  effect: "read",
  openWorld: true,
  description:
    "Wait until an agent is blocked, idle, in error or gone, or asks a question. Use this rather than polling. Pass the returned cursor to hear only of what is new.",
  input: {
    panes: z.array(z.string().min(1).max(500)).max(1000).optional().describe("Default: every other agent"),
    filter: sessionFilter,
    until: z
      .array(z.enum([...EVENTS, "question"]))
      .min(1)
      .optional()
      .describe("Default: all but changed"),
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
    const known = cursor ? await loadCursor(cursor, context) : new Map<string, string>();
    const wanted = until ?? DEFAULT_UNTIL;
    const questions = questionWatch(known, context);
    // A model that is still being asked when the wait ends is stopped.
    const ended = new AbortController();
    const options = {
      panes: panes?.length ? panes : undefined,
      filter,
      llm,
      known,
      until: wanted.filter((name) => name !== "question"),
    };
    const rounds = watch(options, { ...context, signal: AbortSignal.any([context.signal, ended.signal]) });
    const started = performance.now();
    try {
      for (;;) {
        const { events: seen, verdicts, settling } = (await rounds.next()).value;
        const watched = options.panes || filter ? verdicts.map(({ pane }) => pane) : undefined;
        const events: WatchEvent[] = [...seen, ...(wanted.includes("question") ? await questions.fresh(watched) : [])];
        const waitedMs = performance.now() - started;
        const late = waitedMs >= wait_seconds * 1000 + (settling ? SETTLE_GRACE_MS : 0);
        if (events.length > 0 || late) {
          const status = events.length > 0 ? "event" : "timeout";
          const others = verdicts.filter(({ pane }) => !seen.some((event) => event.pane === pane));
          return {
            status,
            events,
            others,
            cursor: await saveCursor(questions.addedTo(known), context),
            request: { panes, filter, until, llm },
          };
        }
        context.progress({
          done: waitedMs / 1000,
          total: wait_seconds,
          message: `Watching ${plural(verdicts.length, "pane")}`,
        });
      }
    } finally {
      ended.abort();
    }
  },
  render({ events, others, cursor, request }, view) {
    const detailed = events.length <= MAX_DETAILED;
    const lines = events.map((event) =>
      detailed && event.event !== "question" && event.verdict && event.event !== "gone"
        ? renderVerdict(event.verdict, view)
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
      `To go on waiting: ${view.suggest("watch_panes", { ...request, cursor })}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
});

export function eventLine(happened: WatchEvent, view: View): string {
  if (happened.event === "question") return questionLine(happened, view);
  const { event, pane, verdict } = happened;
  if (!verdict) return `${pane}: the pane has closed`;
  if (event === "gone") return `${pane} (${verdict.location}): its program has exited`;
  return [headline(verdict, view.style), summary(verdict)].filter(Boolean).join(": ");
}
