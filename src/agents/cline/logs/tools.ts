// The tools of Cline 3.0.76, and the wordings of their results.

import { shellQuote } from "../../../text/format.js";
import { wordSet } from "../../../text/word-set.js";
import { type Fields, fields, list, parseRecord, records, text } from "../../kit/fields.js";
import { answers } from "../../kit/human-text.js";
import { type CallDraft, callResult, type Draft } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";

export function callOf(block: Fields): CallDraft {
  const [name, input] = [text(block.name), fields(block.input)];
  const draft = calls.callDraft(text(block.id), name, input, detailsOf(name, input));
  return name === "ask_question" ? { ...draft, questions: { question: text(input.question) } } : draft;
}

export function resultOf(block: Fields): Draft[] {
  const id = text(block.tool_use_id);
  // One call can do several things, and has an item for each. A lone item is written as a JSON string.
  const items = Array.isArray(block.content) ? records(block.content) : [parseRecord(text(block.content)) ?? {}];
  const errors = items.map(({ error }) => text(error)).filter(Boolean);
  if (block.is_error && /rejected by the user/.test(errors[0] ?? "")) return [callResult(id, "denied")];
  const failed = block.is_error === true || items.some(({ success }) => success === false);
  const shown = block.name === "run_commands" ? items.map((item) => text(item.result) || text(item.error)) : errors;
  const result = callResult(id, failed ? "failed" : "ok", shown.join("\n").trim());
  if (block.name !== "ask_question" || failed || /^\[User dismissed/.test(text(block.content))) return [result];
  return [result, { ...answers([["question", text(block.content)]]), answersCall: id, key: `reply:${id}` }];
}

function detailsOf(name: string, input: Fields): calls.CallDetails {
  switch (name) {
    case "run_commands":
      return commandsOf(typeof input.commands === "string" ? [input.commands] : list(input.commands));
    case "read_files": {
      const paths = list(input.files).map((file) => text(file) || text(fields(file).path));
      const files = paths.filter(Boolean).map((path) => ({ path, change: "read" as const }));
      return { action: "read", files, ...((files.length === 0 || files.length < paths.length) && { partial: true }) };
    }
    case "editor":
      return text(input.old_text) || typeof input.insert_line === "number"
        ? calls.editFile(input.path, [{ old: input.old_text ?? "", new: input.new_text }])
        : calls.writeFile(input.path, input.new_text);
    case "apply_patch":
      return calls.applyPatch(input.input);
    case "search_codebase":
      return calls.searchFiles(list(input.queries).map(text).join(" | "), ".");
    case "fetch_web_content": {
      const urls = list(input.requests).map((request) => text(fields(request).url));
      return calls.fetchUrl(urls.includes("") ? "" : urls.join("\n"));
    }
    case "ask_question":
      return { ...calls.otherTool("", input), action: "question", subject: text(input.question) };
    default:
      return calls.otherTool(name.replace("__", "."), input);
  }
}

/** Each command gets a shell of its own. As lines of one script, an open quote or a `cd` would change those that follow. */
function commandsOf(commands: readonly unknown[]): calls.CallDetails {
  const lines = commands.map(text);
  const script = lines.map((line, at) =>
    at === lines.length - 1 || endsClean(line) ? line : `bash -c ${shellQuote(line)}`,
  );
  return { ...calls.command(script.join("\n")), ...(lines.includes("") && { partial: true }) };
}

const SHELL_CHANGERS = wordSet("alias cd declare eval exec exit export popd pushd set source unset");

function endsClean(command: string): boolean {
  const bare = command.replace(/'[^'\n]*'|"[^"\\$`\n]*"/g, "_").trim();
  const changesShell =
    /<<|[|&<>]$|(?:^|[;&|]) *\w+\+?=/.test(bare) || bare.split(/\W+/).some((word) => SHELL_CHANGERS.has(word));
  return /^[\w ./:=@%+,*~|&;<>-]*$/.test(bare) && !changesShell;
}
