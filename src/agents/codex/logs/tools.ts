// The tools of Codex 0.118 to 0.177, and the wordings of their results.
import { type Fields, fields, parseRecord, records, text, textParts } from "../../kit/fields.js";
import { type CallOutcome, callResult, type Draft } from "../../kit/log-entry.js";
import type { LoggedCall } from "../../kit/logged-turn.js";
import * as calls from "../../kit/tool-calls.js";
import { commandLine, detailsOf } from "./call-details.js";
import { answeredById } from "./prompts.js";
import { callsOfScript } from "./script.js";

const DENIED = /^(?:[\w ]{0,40}rejected by user|user (?:rejected|cancelled))/;
const FAILED = /^(?:[\w ]{0,40} failed\b|aborted\b|failed to )/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;

/** A call as the model asked for it. */
export function requestedCall(item: Fields): Draft[] {
  const id = text(item.call_id);
  const name = text(item.namespace).startsWith("mcp__")
    ? `${text(item.namespace).replace(/__$/, "")}__${text(item.name)}`
    : text(item.name);
  const draft = (tool: string, input: Fields) => calls.callDraft(id, tool, input, detailsOf(tool, input));
  if (item.type === "local_shell_call") return [draft("shell", fields(item.action))];
  if (item.type === "custom_tool_call") {
    if (name !== "exec") return [draft(name, { input: item.input })];
    return [{ role: "signal", kind: "script", id, calls: () => callsOfScript(id, text(item.input)) }];
  }
  if (item.type !== "function_call") return [];
  const input = parseRecord(text(item.arguments)) ?? {};
  const questions = records(input.questions).map((asked) => [text(asked.id), text(asked.question)]);
  return [
    {
      ...draft(name, input),
      todos: name === "update_plan" ? calls.todoList(input.plan, "step") : undefined,
      questions: questions.length > 0 ? Object.fromEntries(questions) : undefined,
    },
  ];
}

/** From about 0.147, each call is also an item once it is over. For a script's calls there is nothing else. */
export function finishedCall(item: Fields): Draft[] {
  const id = text(item.id);
  const error = text(fields(item.error).message);
  const denied = item.status === "declined" || DENIED.test(error);
  const outcome = denied ? "denied" : item.status === "failed" ? "failed" : "ok";
  const over = (tool: string, input: Fields, details: calls.CallDetails): Draft[] => [
    { ...calls.callDraft(id, tool, input, details), stage: "over" },
    callResult(id, outcome, text(item.aggregated_output) || text(item.stderr) || error),
  ];
  if (item.type === "CommandExecution") {
    return over("shell", {}, calls.command(commandLine(item.command), text(item.cwd).replace(/^file:\/\//, "")));
  }
  if (item.type === "FileChange") return over("apply_patch", {}, { action: "edit", files: changedFiles(item) });
  if (item.type !== "McpToolCall") return [];
  const name = `${text(item.server)}.${text(item.tool)}`;
  return over(name, fields(item.arguments), calls.otherTool(name, fields(item.arguments)));
}

function changedFiles(item: Fields): LoggedCall["files"] {
  return Object.entries(fields(item.changes)).flatMap(([path, change]): NonNullable<LoggedCall["files"]> => {
    const { type, move_path: target } = fields(change);
    if (!text(target)) return [{ path, change: type === "add" ? "write" : type === "delete" ? "delete" : "edit" }];
    return [
      { path, change: "delete" },
      { path: text(target), change: "write" },
    ];
  });
}

export function outputDrafts(item: Fields): Draft[] {
  const id = text(item.call_id);
  const [said = ""] = textParts(item.output);
  // A script that is slow, as when it waits for an approval, hands back to the model and goes on.
  if (said.startsWith("Script running")) return [];
  if (said.startsWith('{"answers":'))
    return [callResult(id, "ok"), answeredById(fields(parseRecord(said)?.answers), id)];
  const wrapped = said.startsWith('{"output":') ? parseRecord(said) : undefined;
  if (wrapped) return [callResult(id, fields(wrapped.metadata).exit_code ? "failed" : "ok", text(wrapped.output))];
  const start = said.indexOf("\nOutput:\n");
  const heading = start < 0 ? said.slice(0, 200) : said.slice(0, start);
  const exitCode = EXIT_CODE.exec(heading)?.[1];
  const failed = exitCode ? exitCode !== "0" : FAILED.test(heading);
  const outcome: CallOutcome = DENIED.test(heading) ? "denied" : failed ? "failed" : "ok";
  const output = start < 0 ? (failed ? said : "") : said.slice(start + "\nOutput:\n".length);
  const terminal = /^Process running with session ID (\d+)$/m.exec(heading)?.[1];
  return [{ ...callResult(id, outcome, output), terminal }];
}
