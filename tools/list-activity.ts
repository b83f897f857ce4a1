import { z } from "zod";
import { paneContext } from "../src/channels/context.js";
import { maxChars } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { parseTime } from "../src/sessions/time.js";
import { activitySince } from "../src/workflows/activity/index.js";
import { renderActivity } from "../src/workflows/activity/render.js";

export const listActivity = defineTool({
  name: "list_activity",
  effect: "read",
  description:
    "Tell what each agent did since a time, with what needs attention first: tasks, approvals, denials, errors, questions, files and commits.",
  input: {
    since: z.string().max(100).default("12h").describe("ISO time or a span ago"),
    pane: z.string().min(1).max(500).optional(),
    max_chars: maxChars,
  },
  command: { name: "activity", examples: ["activity", "activity --since 2h --pane %3"] },
  async run({ since, pane }, context) {
    const activity = await activitySince(parseTime(since, "since", context.now()), pane, paneContext(context));
    return { ...activity, until: new Date(context.now()).toISOString() };
  },
  render: renderActivity,
});
