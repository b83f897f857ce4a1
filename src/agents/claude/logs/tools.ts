// The tools of Claude Code 1.0.98 to 2.1.358, and the wordings of their results.
import { type Fields, fields, list, records, text, textParts } from "../../kit/fields.js";
import { answers } from "../../kit/human-text.js";
import { callResult, type Draft, type Speech, type TodoUpdate } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";
import { humanText } from "./prompts.js";

const REJECTED = /^(?:The user doesn't want to|Permission (?:for this tool use was|to use .{1,2000} has been) denied)/s;
const FEEDBACK = /the user said:\s|reason for the rejection:\s/;
const ANSWERED = /^(?:User has answered your questions|Your questions have been answered)/;
const TASK_CREATED = /^Task #(\w+) created successfully: (.+)/;

/** `cwd` is where the agent's shell stands. */
export function callDrafts(block: Fields, cwd: string): Draft[] {
  const [name, input] = [text(block.name), fields(block.input)];
  const draft = calls.callDraft(text(block.id), name, input, detailsOf(name, input, cwd));
  return [{ ...draft, todos: todosOf(name, input) }];
}

export function detailsOf(name: string, input: Fields, cwd: string): calls.CallDetails {
  const replacement = (edit: Fields) => ({ old: edit.old_string, new: edit.new_string, all: edit.replace_all });
  switch (name) {
    case "Bash":
      return calls.command(input.command, cwd);
    case "Write":
      return calls.writeFile(input.file_path, input.content);
    case "Edit":
      return calls.editFile(input.file_path, [replacement(input)]);
    case "MultiEdit":
      return calls.editFile(input.file_path, records(input.edits).map(replacement));
    case "NotebookEdit":
      return calls.editFile(input.notebook_path, [{ new: input.new_source, old: input.edit_mode === "insert" && "" }]);
    case "Read":
    case "NotebookRead":
      return calls.readFile(input.file_path ?? input.notebook_path);
    case "Glob":
    case "Grep":
    case "LS":
      return calls.searchFiles(input.pattern, input.path, input.glob);
    case "WebFetch":
      return calls.fetchUrl(input.url);
    case "ExitPlanMode":
      return { action: "plan", body: text(input.plan), partial: text(input.plan) === "" || undefined };
    case "AskUserQuestion":
      return calls.askQuestions(input);
    default:
      return calls.otherTool(name.replace(/^mcp__(.+?)__/, "$1."), input);
  }
}

function todosOf(name: string, input: Fields): TodoUpdate | undefined {
  if (name === "TodoWrite") return calls.todoList(input.todos, "content");
  if (name !== "TaskUpdate") return undefined;
  const item = { id: text(input.taskId), text: text(input.subject), status: calls.todoStatus(input.status) };
  return { whole: false, items: [item] };
}

export function resultDrafts(block: Fields, record: Fields): Draft[] {
  const [said = ""] = textParts(block.content);
  const [id, details, cwd] = [text(block.tool_use_id), fields(record.toolUseResult), text(record.cwd)];
  if (block.is_error !== true) {
    const [, taskId, subject] = TASK_CREATED.exec(said) ?? [];
    const todos = taskId ? { whole: false, items: [{ id: taskId, text: subject }] } : undefined;
    // Only a command's result says in so many words that it is no error.
    const output = "stdout" in details || block.is_error === false ? said : "";
    const result = { ...callResult(id, "ok", output), cwd, todos };
    return ANSWERED.test(said) ? [result, answersIn(said, details)] : [result];
  }
  if (!REJECTED.test(said) && !text(record.toolDenialKind)) return [{ ...callResult(id, "failed", said), cwd }];
  const feedback = FEEDBACK.exec(said);
  const words = feedback ? said.slice(feedback.index + feedback[0].length) : "";
  const [typed = ""] = words.split("\n\nNote: The user's next message", 1);
  return [callResult(id, "denied"), { role: "user", via: "rejection", text: humanText(typed) }];
}

function answersIn(said: string, details: Fields): Speech {
  const given = Object.entries(fields(details.answers)).map(([question, answer]): [string, string] => {
    const notes = text(fields(fields(details.annotations)[question]).notes);
    return [question, [...new Set([text(answer), ...list(answer).map(text), notes])].filter(Boolean).join("; ")];
  });
  if (given.length > 0) return answers(given);
  const quoted = said.slice(0, 20_000).matchAll(/"([^"]{1,500})"="([^"]{0,2000})"/g);
  return answers([...quoted].map(([, question = "", answer = ""]) => [question, answer]));
}
