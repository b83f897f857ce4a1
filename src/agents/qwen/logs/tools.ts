// The tools of Qwen Code 0.24.4, and the wordings of their results.
import { type Fields, fields, records, text } from "../../kit/fields.js";
import { commandOutput, fileOrShellCall } from "../../kit/genai/tools.js";
import { answers } from "../../kit/human-text.js";
import { callResult, type Draft, turnEnd } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";

export function callOf(call: Fields): Draft {
  // A tool that was not offered up front, as a server's is not, is called through `tool_call`.
  const inner = call.name === "tool_call" ? fields(call.args) : { name: call.name, arguments: call.args };
  const [name, args] = [text(inner.name), fields(inner.arguments)];
  const todos = name === "todo_write" ? calls.todoList(args.todos, "content") : undefined;
  return { ...calls.callDraft(text(call.id), name, args, detailsOf(name, args)), todos };
}

export function resultDrafts({ id: given, name, response }: Fields, result: Fields): Draft[] {
  const id = text(given) || text(result.callId);
  const [output, error] = [text(fields(response).output), text(fields(response).error)];
  // After a refusal or an interruption, the model is not asked again.
  if (/^\[Operation Cancelled\] Reason: User did not allow/.test(error))
    return [callResult(id, "denied"), turnEnd("interrupted")];
  const shown = name === "run_shell_command" ? commandOutput(error || output) : error;
  if (result.status === "cancelled") return [callResult(id, "failed", shown), turnEnd("interrupted")];
  const failed = error !== "" || /\nExit Code: [1-9]\d*$/.test(shown.slice(-30));
  const pairs = records(fields(result.resultDisplay).answers).map(
    ({ question, answer }) => [text(question), text(answer)] as const,
  );
  return [callResult(id, failed ? "failed" : "ok", shown), ...(pairs.length > 0 ? [answers(pairs)] : [])];
}

function detailsOf(name: string, args: Fields): calls.CallDetails {
  switch (name) {
    case "monitor":
      return calls.command(args.command, args.directory);
    case "web_fetch":
      return calls.fetchUrl(args.url);
    case "exit_plan_mode":
      return { action: "plan", body: text(args.plan) };
    case "ask_user_question":
      return calls.askQuestions(args);
    default:
      return fileOrShellCall(name, args) ?? calls.otherTool(name.replace(/^mcp__(.+?)__/, "$1."), args);
  }
}
