import * as z from "zod";
import { maxChars } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { showMessage } from "../src/sessions/model.js";
import { parseLines, readRange } from "../src/sessions/reading/range.js";
import { withLog } from "../src/sessions/reading/reader.js";
import { renderRange, renderTopic } from "../src/sessions/render/messages.js";
import { cursorAt, parseCursor, roomBeside, takePage } from "../src/sessions/render/page.js";
import { isoTime, parseRange } from "../src/sessions/time.js";
import { topicsOn } from "../src/sessions/topics/links.js";
import { readTopic } from "../src/sessions/topics/read.js";
import { WatchmateError } from "../src/text/errors.js";
import {
  linesArgument,
  paneArgument,
  sessionArgument,
  targetSession,
  timeArgument,
  topicArgument,
} from "../src/workflows/target-session.js";

export const readSession = defineTool({
  name: "read_session",
  effect: "read",
  description:
    "Read a session's conversation by time range or line range, or the conversation linked to a topic. Paged.",
  input: {
    session: sessionArgument,
    pane: paneArgument,
    from: timeArgument.describe("ISO time, 10:30 (UTC) or a span ago (10m)"),
    to: timeArgument,
    lines: linesArgument,
    topic: topicArgument.optional(),
    tools: z.boolean().optional().describe("Include tool calls, errors and summaries"),
    cursor: z.string().max(40).optional(),
    max_chars: maxChars,
  },
  asGiven: ["topic"],
  command: {
    name: "session read",
    positional: ["session"],
    examples: [
      "session read --from 10m",
      "session read 53a950c1 --lines 120-180 --tools",
      "session read --topic coupons",
    ],
  },
  async run(args, context) {
    const cursor = parseCursor(args.cursor);
    if (args.topic) {
      if ([args.session, args.pane, args.from, args.to, args.lines].some((given) => given !== undefined)) {
        throw new WatchmateError(
          "usage",
          "A topic has its own sessions and lines.",
          "Give topic alone, or leave it out.",
        );
      }
      return readTopic(args.topic, cursor, context);
    }
    const { session, chosen } = await targetSession(args, context, "read_session");
    const { fromMs, toMs } = parseRange(args, context.now(), session.updatedMs);
    const [first, last] = parseLines(args.lines ?? "1-");
    const lines = [Math.max(first, cursor.place), last] as const;
    const linked = await topicsOn(session, lines, context);
    const { steps, unreadFromLine, warnings, endLine } = await withLog(session, context, async (log) => ({
      ...(await readRange(log, { lines, fromMs, toMs, tools: args.tools, enoughChars: context.maxChars })),
      endLine: log.blocks.at(-1)?.lastLine ?? 0,
    }));
    const [from, to] = [fromMs, toMs].map((timeMs) => (timeMs === undefined ? undefined : isoTime(timeMs)));
    const frame = {
      ...chosen,
      range: { from, to, lines: args.lines, tools: args.tools },
      total_lines: endLine,
      warnings,
    };
    const room = roomBeside(context.maxChars, (messages, next_cursor, view) =>
      renderRange({ ...frame, messages, topics: linked, next_cursor }, view),
    );
    const { page, next } = takePage(steps.map(showMessage), ({ line }) => line, cursor, room);
    return {
      ...frame,
      messages: page,
      topics: linked.length > 0 ? await topicsOn(session, [page[0]?.line ?? 0, page.at(-1)?.line ?? 0], context) : [],
      next_cursor: next ?? (unreadFromLine ? cursorAt(unreadFromLine) : undefined),
    };
  },
  render: (data, view) => ("topic" in data ? renderTopic(data, view) : renderRange(data, view)),
});
