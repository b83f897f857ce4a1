import * as z from "zod";
import { awaitRequests, cursorOf } from "../src/clarifications/list.js";
import { renderRequests } from "../src/clarifications/render.js";
import { STATUSES } from "../src/clarifications/request.js";
import { maxChars, waitSeconds } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { ownWorkersFirst } from "../src/workflows/asker.js";

export const listClarifications = defineTool({
  name: "list_clarifications",
  effect: "read",
  description: "List the questions that agents have asked, your own workers' first, or wait for a new one.",
  input: {
    status: z.enum([...STATUSES, "all"]).default("pending"),
    wait_seconds: waitSeconds.describe("Wait this long for one"),
    cursor: z.string().max(100_000).optional().describe("From the last result: wait for a newer one"),
    max_chars: maxChars,
  },
  command: { name: "questions", examples: ["questions", "questions --watch", "questions --status all --json"] },
  async run({ status, wait_seconds = 0, cursor }, context) {
    context.progress({ done: 0, message: "Waiting for a question" });
    const { requests, problems } = await awaitRequests(context, status, wait_seconds * 1000, cursor);
    return { status, requests: await ownWorkersFirst(requests, context), problems, cursor: cursorOf(requests) };
  },
  render: renderRequests,
});
