import { type Fields, fields, parseRecord, records, text, textParts } from "../json.js";
import type { Draft, ToolCall } from "../model.js";
import { answers, humanText } from "./human-text.js";
import { toolCall } from "./tool-calls.js";

const STATUS = new Map<unknown, ToolCall["status"]>([
  ["error", "failed"],
  ["cancelled", "failed"],
  ["scheduled", "pending"],
  ["executing", "pending"],
  ["awaiting_approval", "pending"],
]);

/**
 * One message or instruction of a Gemini CLI log. `$patch` is passed over on purpose: it trims what the model sees,
 * and obeying it would lose everything said before a /compress.
 */
export function decodeGemini(record: Fields): Draft[] {
  if (text(record.$rewindTo)) return [{ role: "signal", kind: "rewind_to", ref: text(record.$rewindTo) }];
  const key = text(record.id) || undefined;
  const texts = textParts(record.displayContent ?? record.content);
  switch (record.type) {
    case "user":
      // After the summary of a /compress, the turns that it keeps are written again under new ids.
      if (texts[0]?.trimStart().startsWith("<state_snapshot>")) return [{ role: "signal", kind: "replay" }];
      return [{ role: "user", key, text: humanText(texts.join("\n")) }];
    case "gemini":
      return [{ role: "assistant", key, text: texts.join("") }, ...records(record.toolCalls).flatMap(callDrafts)];
    case "info":
      return texts[0] === "Request cancelled." ? [{ role: "signal", kind: "interrupt", key }] : [];
    default:
      return [];
  }
}

function callDrafts(call: Fields): Draft[] {
  const args = fields(call.args);
  const tool = { ...toolCall(text(call.name), args, text(call.id)), status: STATUS.get(call.status) };
  const output = text(fields(fields(records(call.result)[0]?.functionResponse).response).output);
  const key = `reply:${text(call.id)}`;
  if (call.name === "exit_plan_mode" && output.startsWith("Plan rejected. User feedback:")) {
    const [feedback = ""] = output.slice(output.indexOf(":") + 1).split("\n\nThe plan is stored", 1);
    return [tool, { role: "user", via: "rejection", key, text: feedback }];
  }
  if (call.name !== "ask_user") return [tool];
  const given = fields(parseRecord(output)?.answers);
  const pairs = records(args.questions).map(({ question }, at) => [text(question), text(given[at])] as const);
  return [tool, { ...answers(pairs), key }];
}
