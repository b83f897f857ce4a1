// The tools of Copilot CLI 1.0.102, and the wordings of their results.
import { type Fields, fields, text } from "../../kit/fields.js";
import { answers } from "../../kit/human-text.js";
import { callResult, type Draft } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";

const FEEDBACK = /^(?:The user rejected this tool call|Plan not approved)\. User feedback:\s*/;
/** The result of ask_user, which is the only record of the answer up to at least 1.0.64. */
const ANSWERED = /^User (?:responded|selected):\s*/;
const SHELL_END = /\n?<(?:shellId: \S+ completed|exited) with exit code (\d+)>$/;

export function callOf(request: Fields): Draft {
  const [name, input] = [text(request.name), fields(request.arguments)];
  // A server's tool is SERVER-TOOL, and either may hold a dash.
  const details = text(request.mcpServerName)
    ? calls.otherTool(`${text(request.mcpServerName)}.${text(request.mcpToolName) || name}`, input)
    : detailsOf(name, input, request.arguments);
  const questions = name === "ask_user" ? { question: details.subject ?? "" } : undefined;
  return { ...calls.callDraft(text(request.toolCallId), name, input, details), questions };
}

export function resultDrafts(data: Fields): Draft[] {
  const id = text(data.toolCallId);
  const error = text(fields(data.error).message);
  if (FEEDBACK.test(error) || ["denied", "rejected"].includes(text(fields(data.error).code))) {
    const [feedback = ""] = FEEDBACK.test(error)
      ? error.replace(FEEDBACK, "").split("\n\nPlease update the plan", 1)
      : [];
    const isOwn = feedback !== "" && !feedback.startsWith("User requested changes but did not");
    return [callResult(id, "denied"), ...(isOwn ? [{ role: "user", via: "rejection", text: feedback } as const] : [])];
  }
  if (data.success === false) return [callResult(id, "failed", error)];
  // A command that fails is still a call that succeeded.
  const content = text(fields(data.result).content);
  const end = SHELL_END.exec(content.slice(-100));
  if (!end && ANSWERED.test(content)) {
    const answer = answers([["question", content.replace(ANSWERED, "").replaceAll("\n", "; ")]]);
    return [callResult(id, "ok"), { ...answer, fallback: true, answersCall: id }];
  }
  if (!end) return [callResult(id, "ok")];
  const output = content.slice(0, -end[0].length);
  return [
    end[1] === "0" ? callResult(id, "ok", output) : callResult(id, "failed", `${output}\nExit code ${end[1]}`.trim()),
  ];
}

function detailsOf(name: string, input: Fields, raw: unknown): calls.CallDetails {
  switch (name === "str_replace_editor" ? input.command : name) {
    case "bash":
      return calls.command(input.command);
    case "write_bash":
      return { action: "input", subject: text(input.input), terminal: text(input.shellId) || undefined };
    case "create":
      return calls.writeFile(input.path, input.file_text);
    case "edit":
    case "str_replace":
      return calls.editFile(input.path, [{ old: input.old_str, new: input.new_str }]);
    case "apply_patch":
      return calls.applyPatch(text(raw) || input.input || input.patch);
    case "view":
      return calls.readFile(input.path);
    case "glob":
    case "grep":
    case "rg":
      return calls.searchFiles(input.pattern, input.path ?? input.paths);
    case "web_fetch":
      return calls.fetchUrl(input.url);
    case "ask_user":
      return { ...calls.askQuestions(input), subject: text(input.message) || text(input.question) };
    case "exit_plan_mode":
      return { action: "plan", body: text(input.summary) };
    default:
      return calls.otherTool(name, input);
  }
}
