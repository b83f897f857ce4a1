// The tools of Gemini CLI 0.20 to 0.72, and the wordings of their results.
import { type Fields, fields, parseRecord, records, text } from "../../kit/fields.js";
import { commandOutput, fileOrShellCall } from "../../kit/genai/tools.js";
import { answers } from "../../kit/human-text.js";
import { type CallOutcome, callResult, type Draft } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";

const WAITING = new Set<unknown>(["validating", "scheduled", "executing", "awaiting_approval"]);
const PLAN_REJECTED = "Plan rejected. User feedback:";

export function callDrafts(call: Fields): Draft[] {
  const [id, name, args] = [text(call.id), text(call.name), fields(call.args)];
  const todos = name === "write_todos" ? calls.todoList(args.todos, "description") : undefined;
  const draft = { ...calls.callDraft(id, name, args, detailsOf(name, args)), todos };
  if (WAITING.has(call.status)) return [{ ...draft, stage: "pending" }];
  const response = fields(fields(records(call.result)[0]?.functionResponse).response);
  const [output, error] = [text(response.output), text(response.error)];
  const shown = draft.call.action === "command" ? commandOutput(output) : "";
  const drafts = [draft, callResult(id, outcomeOf(call, shown, error), error || shown)];
  const key = `reply:${id}`;
  if (name === "exit_plan_mode" && output.startsWith(PLAN_REJECTED)) {
    const [feedback = ""] = output.slice(PLAN_REJECTED.length).split("\n\nThe plan is stored", 1);
    return [...drafts, { role: "user", via: "rejection", key, text: feedback }];
  }
  if (name !== "ask_user") return drafts;
  const given = fields(parseRecord(output)?.answers);
  const pairs = records(args.questions).map(({ question }, at) => [text(question), text(given[at])] as const);
  return [...drafts, { ...answers(pairs), key }];
}

function detailsOf(name: string, args: Fields): calls.CallDetails {
  switch (name) {
    case "web_fetch": {
      // The addresses stand among the words of a prompt, and there can be several.
      const [url, ...more] = (text(args.url) || text(args.prompt)).match(/\b[a-z]{2,10}:\/\/\S+/gi) ?? [];
      return { ...calls.fetchUrl(url), body: text(args.prompt), ...(more.length > 0 && { partial: true }) };
    }
    case "exit_plan_mode":
      return { action: "plan", subject: text(args.plan_filename) || text(args.plan_path), partial: true };
    case "ask_user":
      return calls.askQuestions(args);
    default:
      return fileOrShellCall(name, args) ?? calls.otherTool(name.replace(/^mcp_([^_]+)_/, "$1."), args);
  }
}

/** A command that fails is still a call that succeeded. */
function outcomeOf(call: Fields, output: string, error: string): CallOutcome {
  if (call.status === "cancelled" && /User (?:denied|did not allow)/.test(error)) return "denied";
  return call.status === "cancelled" ||
    call.status === "error" ||
    /^Exit Code: [1-9]\d*$/.test(output.slice(output.lastIndexOf("\n") + 1))
    ? "failed"
    : "ok";
}
