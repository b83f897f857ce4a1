import { z } from "zod";
import handoff from "../prompts/handoff.md";
import { maxChars } from "../src/core/arguments.js";
import { DEFAULT_MAX_CHARS, defineTool, plainStyle } from "../src/core/tool.js";
import { extractContext } from "../src/sessions/context/extract.js";
import { renderContext } from "../src/sessions/render/context.js";
import { renderChosen } from "../src/sessions/render/session.js";
import { parseTime } from "../src/sessions/time.js";
import { WatchmateError } from "../src/text/errors.js";
import { fillTemplate } from "../src/text/format.js";
import {
  paneArgument,
  referenceTo,
  sessionArgument,
  targetSession,
  timeArgument,
} from "../src/workflows/target-session.js";

/** The line about the window, the headings, the fence and the next call. */
const FRAME_CHARS = 520;
const MIN_CONTEXT_CHARS = 200;

export const extractSessionContext = defineTool({
  name: "extract_session_context",
  effect: "read",
  description:
    "Get the goals, decisions, constraints, patterns, active files and recent messages of an agent session's last minutes, quoted with log lines. With task, returns a ready prompt for a background agent.",
  input: {
    session: sessionArgument,
    pane: paneArgument,
    minutes_back: z.number().min(0).max(50_000_000).default(30),
    min_messages: z.int().min(0).max(10_000).default(20).describe("Widen the window to hold this many"),
    until: timeArgument.describe("ISO time or a span ago (5m); default now"),
    task: z.string().trim().min(1).max(50_000).optional().describe("What the background agent is to do"),
    max_chars: maxChars,
  },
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
    const { task } = args;
    const untilMs = parseTime(args.until ?? "now", "until", context.now());
    const { session, chosen } = await targetSession(args, context, "extract_session_context");
    const reference = referenceTo(chosen);
    // A prompt is for a model even when the data is wanted whole, so it always has a size.
    const size = task && !Number.isFinite(context.maxChars) ? DEFAULT_MAX_CHARS : context.maxChars;
    const around = FRAME_CHARS + renderChosen(chosen, { style: plainStyle }).length + reference.length;
    const room = size - around - (task ? task.length + handoff.length : 0);
    if (task && room < MIN_CONTEXT_CHARS) {
      throw new WatchmateError(
        "usage",
        `A prompt of ${size} characters leaves no room for context beside this task.`,
        `Set max_chars to ${size - room + 4000} or more.`,
      );
    }
    const request = {
      fromMs: untilMs - args.minutes_back * 60_000,
      untilMs,
      minMessages: args.min_messages,
      task,
      maxChars: room,
    };
    const data = { ...chosen, ...(await extractContext(session, request, context)) };
    const prompt =
      task &&
      fillTemplate(handoff, {
        task,
        session: JSON.stringify(reference),
        context: renderContext(data, { style: plainStyle }),
      });
    return { ...data, prompt };
  },
  render(data, view) {
    if (data.prompt) return data.prompt;
    const from = data.window.messages > 0 ? data.window.from : undefined;
    return `${renderContext(data, view)}\nIn full: ${view.suggest("read_session", { session: referenceTo(data), from })}`;
  },
});
