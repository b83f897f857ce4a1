// The tools of OpenCode 1.19.5, and the wordings of their results.
import { type Fields, fields, list, records, text } from "../../kit/fields.js";
import { answers } from "../../kit/human-text.js";
import { callResult, type Draft } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";

const DENIED = /^The user (?:rejected permission|dismissed this question)/;
const FEEDBACK = "The user rejected permission to use this specific tool call with the following feedback:";

export function callDrafts(part: Fields): Draft[] {
  const state = fields(part.state);
  const [id, name, input] = [
    text(part.callID) || text(part.id),
    text(part.tool) || text(part.name),
    fields(state.input),
  ];
  const todos = name === "todowrite" ? calls.todoList(input.todos, "content") : undefined;
  // Some providers number their calls anew in each reply, and a part is never written twice, so it gets no key.
  const draft = { ...calls.callDraft(id, name, input, detailsOf(name, input)), todos, key: undefined };
  if (state.status === "error") return [draft, ...failure(id, state.error)];
  if (state.status !== "completed") {
    // Until it runs, its arguments are still arriving.
    return [
      { ...draft, call: state.status === "running" ? draft.call : { ...draft.call, partial: true }, stage: "pending" },
    ];
  }
  const { exit, answers: given } = fields(state.metadata);
  const result = callResult(
    id,
    exit || exit === null ? "failed" : "ok",
    draft.call.action === "command" ? text(state.output) : "",
  );
  if (name !== "question") return [draft, result];
  const labels = list(given).map((chosen) => list(chosen).map(text).join("; "));
  return [
    draft,
    result,
    answers(records(input.questions).map(({ question }, at) => [text(question), labels[at] ?? ""])),
  ];
}

/** OpenCode 2 gives an object, with the user's feedback as its message. */
function failure(id: string, error: unknown): Draft[] {
  const { type, message } = fields(error);
  if (type !== "permission.rejected" && !DENIED.test(text(error))) {
    return [callResult(id, "failed", text(error) || text(message))];
  }
  const feedback = text(error).startsWith(FEEDBACK) ? text(error).slice(FEEDBACK.length) : text(message);
  return [callResult(id, "denied"), { role: "user", via: "rejection", text: feedback }];
}

function detailsOf(name: string, input: Fields): calls.CallDetails {
  const file = input.filePath ?? input.path;
  const replacement = (edit: Fields) => ({ old: edit.oldString, new: edit.newString, all: edit.replaceAll });
  switch (name) {
    case "bash":
    case "shell":
      return calls.command(input.command, input.workdir);
    case "write":
      return calls.writeFile(file, input.content);
    case "edit":
      return calls.editFile(file, [replacement(input)]);
    case "multiedit":
      return calls.editFile(file, records(input.edits).map(replacement));
    case "apply_patch":
    case "patch":
      return calls.applyPatch(input.patchText);
    case "read":
      return calls.readFile(file);
    case "glob":
    case "grep":
    case "list":
      return calls.searchFiles(input.pattern, input.path, input.include);
    case "webfetch":
      return calls.fetchUrl(input.url);
    case "question":
      return calls.askQuestions(input);
    case "plan_exit":
      return { action: "plan", partial: true };
    default:
      // An MCP tool is SERVER_TOOL, and the log does not tell where a server's name with an underscore ends.
      return calls.otherTool(name.replace("_", "."), input);
  }
}
