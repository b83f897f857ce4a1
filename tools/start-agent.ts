import * as z from "zod";
import { agentsWith } from "../src/agents/index.js";
import { paneContext } from "../src/channels/context.js";
import { waitSeconds } from "../src/core/arguments.js";
import { flagIn } from "../src/core/coerce.js";
import { defineTool } from "../src/core/tool.js";
import { renderVerdict } from "../src/panes/render.js";
import { awaitReply, renderAwaited } from "../src/workflows/delegate/reply.js";
import { startAgent as start } from "../src/workflows/delegate/start.js";

const ids = agentsWith("launch").map(({ id }) => id);
const branch = z
  .string()
  .max(100)
  .regex(/^\w[\w./-]*$/, "expected a branch name such as fix-totals");

export const startAgent = defineTool({
  name: "start_agent",
  effect: "destructive",
  openWorld: true,
  description:
    "Start a coding agent on a task in a new tmux window, or resume a session. With wait_seconds, returns its reply or the dialog that came first.",
  input: {
    agent: z.enum(ids),
    task: z.string().max(50_000).optional(),
    cwd: z.string().min(1).max(4096).optional(),
    worktree: z
      .preprocess(
        (given) => (flagIn(given) ? `agent-${Date.now().toString(36)}` : flagIn(given) === false ? undefined : given),
        branch.optional(),
      )
      .optional()
      .describe("New branch, checked out in its own git worktree"),
    context: z.boolean().optional().describe("Hand over your session's context"),
    resume: z.string().min(1).max(4096).optional().describe("Session id"),
    take_over: z.string().min(1).max(4096).optional().describe("Pane or session whose work it carries on"),
    record: z.boolean().optional().describe("Record the pane"),
    wait_seconds: waitSeconds,
  },
  command: {
    name: "start",
    positional: ["agent", "task"],
    examples: [
      `start ${ids[0]} 'Fix the failing test' --worktree fix-totals`,
      `start ${ids[1]} 'Review the diff' --wait-seconds 600`,
      `start ${ids[1]} --take-over %3`,
    ],
  },
  async run({ wait_seconds = 0, ...request }, given) {
    const [context, startedMs] = [paneContext(given), performance.now()];
    const { seen, ...where } = await start(request, context);
    const leftSeconds = Math.max(0, wait_seconds - (performance.now() - startedMs) / 1000);
    const awaited = wait_seconds > 0 ? await awaitReply(seen.pane.id, leftSeconds, context) : undefined;
    const session = awaited?.session ?? seen.snapshot.log?.session;
    return {
      pane: seen.pane.id,
      agent: request.agent,
      ...where,
      verdict: seen.verdict,
      waited: undefined,
      ...awaited,
      session,
    };
  },
  render(data, view) {
    const { pane, agent, cwd, branch, session, took_over, recording, note, verdict } = data;
    const lead = [
      `Started ${agent} in ${pane}, in ${cwd}${branch ? ` on the new branch ${branch}` : ""}.`,
      took_over && `It carries on the work of session ${took_over}, which will not be resumed.`,
      session && `Session: ${session}`,
      recording && `Recording: ${recording}`,
      note,
    ]
      .filter(Boolean)
      .join("\n");
    if (data.waited) return `${lead}\n${renderAwaited({ ...data, waited: data.waited }, lead.length, view)}`;
    return verdict ? `${lead}\n${renderVerdict(verdict, view)}` : lead;
  },
});
