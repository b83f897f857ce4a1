import * as z from "zod";
import { maxChars } from "../src/core/arguments.js";
import { defineTool, plainStyle, suggestCall, type View } from "../src/core/tool.js";
import { extractContext, type SessionContext } from "../src/sessions/context/extract.js";
import { callerSession } from "../src/sessions/discovery/caller.js";
import { type Chosen, referenceTo } from "../src/sessions/discovery/chosen.js";
import { DEFAULT_MIN_MESSAGES, DEFAULT_MINUTES_BACK, handoff } from "../src/sessions/handoff.js";
import { renderContext } from "../src/sessions/render/context.js";
import { parseTime } from "../src/sessions/time.js";
import { rememberWorker } from "../src/workflows/asker.js";
import { relayTest } from "../src/workflows/relayed.js";
import { paneArgument, sessionArgument, targetSession, timeArgument } from "../src/workflows/target-session.js";

export const extractSessionContext = defineTool({
  name: "extract_session_context",
  effect: "read",
  openWorld: true,
  description:
    "Get where an agent session's work stands (todos, tests, commits) and its goals, decisions, constraints, files and recent messages, quoted with log lines. With task, returns a prompt for a background agent.",
  input: {
    session: sessionArgument,
    pane: paneArgument,
    minutes_back: z.number().min(0).max(50_000_000).default(DEFAULT_MINUTES_BACK),
    min_messages: z
      .int()
      .min(0)
      .max(10_000)
      .default(DEFAULT_MIN_MESSAGES)
      .describe("Widen the window to hold this many"),
    until: timeArgument.describe("ISO time or a span ago (5m); default now"),
    task: z.string().trim().min(1).max(50_000).optional().describe("What the background agent is to do"),
    llm: z.boolean().optional().describe("A model picks the quotes, in any language"),
    max_chars: maxChars,
  },
  asGiven: ["prompt"],
  command: {
    name: "session context",
    positional: ["session"],
    examples: [
      "session context",
      "session context --pane %3 --minutes-back 60",
      'session context --task "Write tests for the coupons"',
    ],
  },
  async run(args, context) {
    const { session, chosen } = await targetSession(args, context, "extract_session_context");
    const untilMs = parseTime(args.until ?? "now", "until", context.now(), session.updatedMs);
    const { maxChars } = context;
    const request = {
      fromMs: untilMs - args.minutes_back * 60_000,
      untilMs,
      minMessages: args.min_messages,
      llm: args.llm,
      isRelayed: await relayTest(session, context),
    };
    if (args.task) {
      // A prompt is for a model even when the data is wanted whole, so it always has a size.
      const size = Number.isFinite(maxChars) ? { maxChars } : {};
      const parent = (await callerSession(context, "extract_session_context"))?.id;
      const { prompt, agentId, extracted } = await handoff(session, args.task, context, {
        ...request,
        ...size,
        chosen,
        parent,
      });
      rememberWorker(agentId, context);
      return { ...chosen, ...extracted, prompt, worker_id: agentId };
    }
    const render = (extracted: SessionContext): string =>
      renderWithNextCall({ ...chosen, ...extracted }, { style: plainStyle, suggest: suggestCall });
    return {
      ...chosen,
      ...(await extractContext(session, { ...request, maxChars, render }, context)),
      prompt: undefined,
    };
  },
  render: (data, view) => data.prompt ?? renderWithNextCall(data, view),
});

function renderWithNextCall(data: Chosen & SessionContext, view: Omit<View, "maxChars">): string {
  const from = data.window.messages > 0 ? data.window.from : undefined;
  return `${renderContext(data, view)}\nIn full: ${view.suggest("read_session", { session: referenceTo(data), from })}`;
}
