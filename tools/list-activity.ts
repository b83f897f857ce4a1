import * as z from "zod";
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
    "Review each agent's work since a time, with what needs attention first: last reply, todos, last check, changes, approvals, tokens.",
  input: {
    since: z.string().max(100).default("12h").describe("ISO time or a span ago"),
    pane: z.string().min(1).max(500).optional(),
    events: z.boolean().optional().describe("Also list each event"),
    max_chars: maxChars,
  },
  command: { name: "activity", examples: ["activity", "activity --since 2h --pane %3 --events"] },
  async run({ since, pane, events = false }, context) {
    const activity = await activitySince(parseTime(since, "since", context.now()), pane, paneContext(context));
    return { ...activity, until: new Date(context.now()).toISOString(), with_events: events };
  },
  render: renderActivity,
});
