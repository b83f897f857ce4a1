import { type Fields, fields, list, records, text } from "../json.js";
import type { Draft } from "../model.js";
import { answers, humanText } from "./human-text.js";
import { editCall, toolCall } from "./tool-calls.js";

/** OpenCode 1.19.5. */
const FEEDBACK = "The user rejected permission to use this specific tool call with the following feedback:";

/** One part of an OpenCode message. */
export function decodeOpencode(message: Fields, part: Fields): Draft[] {
  if (part.type === "tool") return callDrafts(part);
  if (part.type === "patch") return [editCall("patch", list(part.files).map(text).filter(Boolean), "")];
  // `summary` is true on the answer to a compaction; on a user's message it is an object.
  if (part.type !== "text" || part.synthetic === true || part.ignored === true || message.summary === true) return [];
  if (message.role === "user") return [{ role: "user", text: humanText(text(part.text)) }];
  return message.role === "assistant" ? [{ role: "assistant", text: text(part.text) }] : [];
}

export function wasAborted(message: Fields): boolean {
  return fields(message.error).name === "MessageAbortedError";
}

function callDrafts(part: Fields): Draft[] {
  const state = fields(part.state);
  const input = fields(state.input);
  const name = text(part.tool) || text(part.name);
  const status = state.status === "error" ? "failed" : state.status === "completed" ? undefined : "pending";
  const tool: Draft = { ...toolCall(name, input, ""), status };
  const error = text(state.error);
  if (error.startsWith(FEEDBACK)) return [tool, { role: "user", via: "rejection", text: error.slice(FEEDBACK.length) }];
  if (name !== "question") return [tool];
  const given = list(fields(state.metadata).answers).map((labels) => list(labels).map(text).join("; "));
  return [tool, answers(records(input.questions).map(({ question }, at) => [text(question), given[at] ?? ""]))];
}
