import * as z from "zod";
import { defineTool } from "../src/core/tool.js";
import { parseReference } from "../src/sessions/discovery/reference.js";
import { parseLines } from "../src/sessions/reading/range.js";
import { renderChosen } from "../src/sessions/render/session.js";
import { linesOfLink, linkTopic, unlinkTopic } from "../src/sessions/topics/links.js";
import { shownName, topicName } from "../src/sessions/topics/names.js";
import { resolvePath } from "../src/system/files.js";
import { WatchmateError } from "../src/text/errors.js";
import { plural } from "../src/text/format.js";
import {
  linesArgument,
  paneArgument,
  sessionArgument,
  targetSession,
  topicArgument,
} from "../src/workflows/target-session.js";

export const linkSession = defineTool({
  name: "link_session",
  effect: "write",
  description:
    "Tie a named topic (an idea, a cluster) to lines of a session, keeping the excerpt. read_session with topic returns it later.",
  input: {
    topic: topicArgument,
    session: sessionArgument,
    pane: paneArgument,
    lines: linesArgument,
    note: z.string().max(300).optional(),
    unlink: z.boolean().optional().describe("Remove the matching links; all if no session or lines"),
  },
  asGiven: ["topic"],
  command: {
    name: "session link",
    positional: ["topic"],
    examples: ["session link coupons --session 53a950c1 --lines 7-63", "session link coupons --unlink"],
  },
  async run(args, context) {
    if (context.readOnly)
      throw new WatchmateError("read_only", "Topics cannot be changed in read-only mode.", "Run without --read-only.");
    const name = await topicName(args.topic, context);
    const lines = args.lines === undefined ? undefined : parseLines(args.lines);
    if (args.unlink) {
      const given = args.pane ? (await targetSession(args, context, "link_session")).session.id : args.session;
      const { file, id } = parseReference(given ?? "");
      const session = id || (file && resolvePath(file, context));
      const { topic, removed } = await unlinkTopic(name, { session, lines }, context);
      return { topic: shownName(topic.topic, args.topic), removed, total_links: topic.links.length };
    }
    if (!lines)
      throw new WatchmateError("usage", "The argument lines is missing.", 'Give the lines to link, such as "120-180".');
    const { session, chosen } = await targetSession(args, context, "link_session");
    const { topic, link } = await linkTopic(name, { session, lines, note: args.note }, context);
    return {
      topic: shownName(topic.topic, args.topic),
      ...chosen,
      lines: linesOfLink(link),
      messages: link.excerpt.length,
      total_links: topic.links.length,
    };
  },
  render(data, view) {
    const topic = JSON.stringify(data.topic);
    const now = data.total_links > 0 ? `It now has ${plural(data.total_links, "link")}.` : "The topic is gone.";
    if (data.removed !== undefined) return `Removed ${plural(data.removed, "link")} from ${topic}. ${now}`;
    return [
      `Linked lines ${data.lines} (${plural(data.messages, "message")}) to ${topic}. ${now}`,
      renderChosen(data, view),
      `Read it with: ${view.suggest("read_session", { topic: data.topic })}`,
    ].join("\n");
  },
});
