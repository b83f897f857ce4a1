import { z } from "zod";
import { maxChars } from "../src/core/arguments.js";
import { defineTool, plainStyle, type View } from "../src/core/tool.js";
import { type ShownMessage, showMessage } from "../src/sessions/model.js";
import { parseLines, readRange } from "../src/sessions/reading/range.js";
import { withLog } from "../src/sessions/reading/reader.js";
import { cursorAt, parseCursor, takePage } from "../src/sessions/render/page.js";
import { label, renderChosen, renderSource, renderWarnings } from "../src/sessions/render/session.js";
import { isoTime, parseTime } from "../src/sessions/time.js";
import { topicsOn } from "../src/sessions/topics/links.js";
import { readTopic, type TopicPage } from "../src/sessions/topics/read.js";
import { WatchmateError } from "../src/text/errors.js";
import { fence, plural } from "../src/text/format.js";
import {
  linesArgument,
  paneArgument,
  referenceTo,
  sessionArgument,
  targetSession,
  timeArgument,
  topicArgument,
} from "../src/workflows/target-session.js";

/** The count, the fence, warnings and the next call. */
const FRAME_CHARS = 450;
const MAX_TOPICS_SHOWN = 5;

const SOURCES = {
  intact: "",
  changed: " The log has changed since; this is the excerpt that was kept.",
  gone: " The log has gone; this is the excerpt that was kept.",
};

export const readSession = defineTool({
  name: "read_session",
  effect: "read",
  description:
    "Read a session's conversation by time range or line range, or the conversation linked to a topic. Paged.",
  input: {
    session: sessionArgument,
    pane: paneArgument,
    from: timeArgument.describe("ISO time or a span ago (10m)"),
    to: timeArgument,
    lines: linesArgument,
    topic: topicArgument.optional(),
    tools: z.boolean().optional().describe("Include tool calls"),
    cursor: z.string().max(40).optional(),
    max_chars: maxChars,
  },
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
      return readTopic(args.topic, cursor, context.maxChars - FRAME_CHARS - 2 * args.topic.length, context);
    }
    const [fromMs, toMs] = (["from", "to"] as const).map((name) =>
      args[name] ? parseTime(args[name], name, context.now()) : undefined,
    );
    if (fromMs !== undefined && toMs !== undefined && fromMs > toMs) {
      throw new WatchmateError(
        "usage",
        `from (${isoTime(fromMs)}) is after to (${isoTime(toMs)}).`,
        "Swap them; a span such as 10m counts back from now.",
      );
    }
    const [first, last] = parseLines(args.lines ?? "1-");
    const lines = [Math.max(first, cursor.place), last] as const;
    const { session, chosen } = await targetSession(args, context, "read_session");
    const linked = await topicsOn(session, lines, context);
    const frame =
      renderChosen(chosen, { style: plainStyle }) +
      referenceTo(chosen) +
      JSON.stringify(linked.slice(0, MAX_TOPICS_SHOWN));
    const { steps, unreadFromLine, warnings, endLine } = await withLog(session, context, async (log) => ({
      ...(await readRange(log, { lines, fromMs, toMs, tools: args.tools, enoughChars: context.maxChars })),
      endLine: log.blocks.at(-1)?.lastLine ?? 0,
    }));
    const { page, next } = takePage(
      steps.map(showMessage),
      ({ line }) => line,
      cursor,
      context.maxChars - FRAME_CHARS - frame.length,
    );
    const [from, to] = [fromMs, toMs].map((timeMs) => (timeMs === undefined ? undefined : isoTime(timeMs)));
    return {
      ...chosen,
      // With fixed times, so that the next page is of the same range.
      range: { from, to, lines: args.lines, tools: args.tools },
      total_lines: endLine,
      messages: page,
      topics: linked.length > 0 ? await topicsOn(session, [page[0]?.line ?? 0, page.at(-1)?.line ?? 0], context) : [],
      next_cursor: next ?? (unreadFromLine ? cursorAt(unreadFromLine) : undefined),
      warnings,
    };
  },
  render(data, view) {
    if ("topic" in data) return renderTopic(data, view);
    const { messages, topics, next_cursor: cursor } = data;
    const names = topics.slice(0, MAX_TOPICS_SHOWN).map(({ topic, lines }) => `${JSON.stringify(topic)} (${lines})`);
    const rest = topics.length > names.length ? ` and ${topics.length - names.length} more` : "";
    return [
      renderChosen(data, view),
      messages.length > 0
        ? `${plural(messages.length, "message")} in lines ${messages[0]?.line}-${messages.at(-1)?.line} of ${data.total_lines}. Times are UTC.`
        : `No messages in that range; the log has ${plural(data.total_lines, "line")}.`,
      ...(names.length > 0 ? [`Topics on these lines: ${names.join(", ")}${rest}.`] : []),
      ...renderWarnings(data.warnings, view),
      ...(messages.length > 0 ? [renderMessages(messages, view)] : []),
      ...(cursor
        ? [`More: ${view.suggest("read_session", { session: referenceTo(data), ...data.range, cursor })}`]
        : []),
    ].join("\n");
  },
});

function renderTopic({ topic, total_links, links, next_cursor: cursor }: TopicPage, view: View): string {
  return [
    `Topic ${view.style.bold(JSON.stringify(topic))} has ${plural(total_links, "link")}. Times are UTC.`,
    ...links.flatMap(({ session, lines, note, source, messages }) => [
      `Session ${label(session)}, lines ${lines}${note ? `, noted ${JSON.stringify(note)}` : ""}.${view.style.yellow(SOURCES[source])}`,
      renderMessages(messages, view),
    ]),
    ...(cursor ? [`More: ${view.suggest("read_session", { topic, cursor })}`] : []),
  ].join("\n");
}

/** A message's further lines are indented, so that none of them can pass for the start of another message. */
function renderMessages(messages: readonly ShownMessage[], { style }: View): string {
  const lines = messages.map((message, at) => {
    const source = renderSource(message, messages[at - 1]?.time.slice(0, 10));
    return `${message.role === "user" ? style.bold(source) : style.dim(source)}: ${message.text.replace(/\n(?=.)/g, "\n  ")}`;
  });
  return fence(lines.join("\n"), "quoted");
}
