// The records of pi 1.10.0, whose format has version 3.

import { type Fields, fields, records, text, textParts } from "../../kit/fields.js";
import { answers, humanTextWithout } from "../../kit/human-text.js";
import { callResult, type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import * as calls from "../../kit/tool-calls.js";
import { sum, usage } from "../../kit/usage.js";

/** A skill's text and an attached file's are put before what the human wrote. */
const humanText = humanTextWithout({ tags: "skill file" });
/** Each extension words its own refusal. */
const REFUSED = /^(?:Blocked|Denied|Rejected) by (?:the )?user|^User (?:denied|rejected)/i;

export function decode(record: Fields): Draft[] {
  const [id, parent] = [text(record.id), record.parentId === null ? null : text(record.parentId)];
  const node: Draft[] = id && parent !== "" ? [{ role: "signal", kind: "node", id, parent }] : [];
  return [...draftsOf(record, id || undefined), ...node];
}

function draftsOf(record: Fields, key: string | undefined): Draft[] {
  if (record.type === "compaction" || record.type === "branch_summary") {
    const mark = record.type === "branch_summary" ? "rewound" : undefined;
    return [{ role: "assistant", via: "summary", key, mark, text: text(record.summary) }];
  }
  const message = record.type === "message" ? fields(record.message) : {};
  const said = textParts(message.content).join("\n");
  switch (message.role) {
    case "user": {
      const typed = humanText(said);
      return [TURN_START, ...(typed ? [{ role: "user" as const, key, text: typed }] : [])];
    }
    case "assistant":
      return [
        { role: "signal", kind: "reply_start", id: key ?? "" },
        { role: "assistant", key, text: said },
        ...afterReply(message),
        ...usageOf(fields(message.usage), key),
      ];
    case "toolResult":
      return resultOf(message, said);
    case "bashExecution": {
      // The human ran it with "!", outside any turn.
      const id = key ?? "";
      const failed = message.exitCode !== 0;
      const call = calls.callDraft(id, "bash", {}, calls.command(message.command));
      return [{ ...call, stage: "over" }, callResult(id, failed ? "failed" : "ok", text(message.output))];
    }
    default:
      return [];
  }
}

/** The calls in a reply that was cut short are never made. */
function afterReply(message: Fields): Draft[] {
  if (message.stopReason === "aborted") return [turnEnd("interrupted")];
  if (message.stopReason === "error") return [turnEnd("failed", text(message.errorMessage) || undefined)];
  const made = records(message.content)
    .filter(({ type }) => type === "toolCall")
    .map((call) => {
      const [name, input] = [text(call.name), fields(call.arguments)];
      return calls.callDraft(text(call.id), name, input, detailsOf(name, input));
    });
  return made.length > 0 ? made : [turnEnd("finished")];
}

function resultOf(message: Fields, output: string): Draft[] {
  const id = text(message.toolCallId);
  const outcome = message.isError !== true ? "ok" : REFUSED.test(output) ? "denied" : "failed";
  const result = callResult(id, outcome, outcome !== "ok" || message.toolName === "bash" ? output : "");
  const { question, answer } = fields(message.details);
  if (message.toolName !== "question" || !text(answer)) return [result];
  return [result, { ...answers([[text(question), text(answer)]]), key: `reply:${id}` }];
}

function detailsOf(name: string, input: Fields): calls.CallDetails {
  switch (name) {
    case "bash":
      return calls.command(input.command);
    case "read":
      return calls.readFile(input.path);
    case "write":
      return calls.writeFile(input.path, input.content);
    case "edit": {
      // Earlier releases made one replacement a call.
      const edits = [...records(input.edits), ...("oldText" in input ? [input] : [])];
      return calls.editFile(
        input.path,
        edits.map((edit) => ({ old: edit.oldText, new: edit.newText })),
      );
    }
    case "grep":
    case "find":
    case "ls":
      return calls.searchFiles(input.pattern, input.path);
    case "question":
      return { ...calls.otherTool("", input), action: "question", subject: text(input.question) };
    default:
      return calls.otherTool(name.replace(/^mcp__(.+?)__/, "$1."), input);
  }
}

function usageOf({ input, cacheWrite, cacheRead: cached, output, cost }: Fields, id: string | undefined): Draft[] {
  return usage({ id, input: sum(input, cacheWrite, cached), cached, output: sum(output), costUsd: fields(cost).total });
}
