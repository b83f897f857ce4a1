// The hooks of Claude Code 2.1.358.
import path from "node:path";
import type { Environment } from "../../../system/process.js";
import type { DirectAnswer, DirectCall } from "../../kit/direct.js";
import { type Fields, fields, records, text } from "../../kit/fields.js";
import type { AgentHook, HookCaller, HookEvent } from "../../kit/hook.js";
import { detailsOf } from "../logs/tools.js";
import { readStatusFile } from "../sessions.js";
import { recentCalls } from "./recent-calls.js";

/** These change only the conversation. What a subagent does comes as calls of its own. */
const INERT_TOOLS = new Set([
  "Agent",
  "BashOutput",
  "EnterPlanMode",
  "Task",
  "TaskCreate",
  "TaskGet",
  "TaskList",
  "TaskOutput",
  "TaskUpdate",
  "TodoWrite",
  "ToolSearch",
]);
/** In `plan` nothing should change, and in `dontAsk` the user has listed all that may run. */
const APPROVING_MODES = new Set(["default", "acceptEdits", "auto"]);
const ASKING_MODE = { type: "setMode", mode: "default", destination: "session" };
const VERDICTS = { approve: "allow", ask: "ask", deny: "deny" };

export const hook: AgentHook = {
  read(given, env) {
    const payload = fields(given);
    const caller = callerOf(payload, env);
    return caller && eventOf(payload, caller, env);
  },
  recentCalls,
  showsDialog({ pid }, host) {
    const status = pid === undefined ? undefined : readStatusFile(pid, host);
    return status && status.status === "waiting";
  },
  send: async (mailbox, message) => (await import("./mailbox.js")).send(mailbox, message),
};

function callerOf(payload: Fields, env: Environment): HookCaller | undefined {
  const session = text(payload.session_id);
  const cwd = env.CLAUDE_PROJECT_DIR || text(payload.cwd);
  if (!/^[\w-]{1,100}$/.test(session) || !path.isAbsolute(cwd)) return undefined;
  const { CLAUDE_CODE_MESSAGING_SOCKET: socket, CLAUDE_CODE_MESSAGING_TOKEN: token } = env;
  const mailbox = socket && token ? { socket, token } : undefined;
  return { session, cwd, pid: Number(env.CLAUDE_PID) || undefined, log: text(payload.transcript_path), mailbox };
}

function eventOf(payload: Fields, caller: HookCaller, env: Environment): HookEvent | undefined {
  const hookEventName = payload.hook_event_name;
  const output = (rest: object): unknown => ({ hookSpecificOutput: { hookEventName, ...rest } });
  const tool = text(payload.tool_name);
  if (hookEventName === "StopFailure") return { type: "turn_failed", caller };
  if (hookEventName === "Stop") {
    // With work in the background it will be woken anyway.
    if (records(payload.background_tasks).length > 0) return undefined;
    return {
      type: "turn_end",
      caller,
      lastReply: text(payload.last_assistant_message),
      goOn: (reason) => ({ decision: "block", reason }),
    };
  }
  if (!tool) return undefined;
  if (hookEventName === "PreToolUse" && !INERT_TOOLS.has(tool))
    return {
      type: "before_call",
      caller,
      call: callOf(payload),
      takesApproval: APPROVING_MODES.has(text(payload.permission_mode)),
      reply: ({ then, reason }) => output({ permissionDecision: VERDICTS[then], permissionDecisionReason: reason }),
    };
  if (hookEventName !== "PermissionRequest") return undefined;
  // A background subagent's dialog opens only when the hook has ended, and the payload does not say which kind it is.
  const dialog = env.CLAUDE_CODE_SESSION_ATTENDED === "0" ? "none" : payload.agent_id ? "delayed" : "shown";
  const call = callOf(payload);
  const reply = (answer: DirectAnswer): unknown => output({ decision: decisionOf(answer, call, payload) });
  return { type: "asking", caller, call, dialog, reply };
}

function callOf(payload: Fields): DirectCall {
  const [tool, input, cwd] = [text(payload.tool_name), fields(payload.tool_input), text(payload.cwd)];
  // Another tool that runs a command line must not be a way round the owner's rules for commands.
  const runsLine = tool !== "Bash" && !tool.startsWith("mcp__") && text(input.command) !== "";
  const call = { id: text(payload.tool_use_id), tool, cwd, ...detailsOf(runsLine ? "Bash" : tool, input, cwd) };
  const questions = records(input.questions).map(({ question, options }) => ({
    text: text(question),
    options: records(options).map(({ label }) => text(label)),
  }));
  return {
    ...call,
    files: call.files?.map((file) => (/^[/~]/.test(file.path) ? file : { ...file, path: `${cwd}/${file.path}` })),
    questions: call.action === "question" ? questions : undefined,
    caveat: runsLine
      ? `is run by the tool ${tool}`
      : input.dangerouslyDisableSandbox
        ? "runs outside the agent's sandbox"
        : undefined,
  };
}

function decisionOf(answer: DirectAnswer, { action, questions = [] }: DirectCall, payload: Fields): unknown {
  const input = fields(payload.tool_input);
  if (answer.effect === "deny") return { behavior: "deny", message: answer.message ?? "This was denied." };
  if (answer.effect === "allow" && action !== "plan") return { behavior: "allow" };
  // A plan stays open without its input, and with no mode named it would switch to accepting every edit.
  if (answer.effect === "allow") return { behavior: "allow", updatedInput: input, updatedPermissions: [ASKING_MODE] };
  const answers = Object.fromEntries(questions.map((question, at) => [question.text, answer.answers[at]]));
  return { behavior: "allow", updatedInput: { ...input, answers } };
}
