import { parseJson } from "../../text/json.js";
import { type Fields, fields, list, parseRecord, records, text, textParts } from "../json.js";
import type { Draft, Speech } from "../model.js";
import { answers, humanText, tagged } from "./human-text.js";
import { editCall, toolCall } from "./tool-calls.js";

export function decodeCodex(record: Fields): Draft[] {
  const payload = fields(record.payload);
  switch (record.type) {
    case "event_msg":
      return eventDrafts(payload);
    case "response_item":
      return responseDrafts(payload);
    case "session_meta":
      return text(payload.forked_from_id) ? [{ role: "signal", kind: "fork", ref: text(payload.id) }] : [];
    case "retained_context":
      return payload.type === "verified_answer" ? [answered(payload.questions)] : [];
    default:
      return [];
  }
}

function eventDrafts(event: Fields): Draft[] {
  switch (event.type) {
    // Up to Codex 0.146; later ones write item_completed.
    case "user_message":
      return [prompt([text(event.message)])];
    case "agent_message":
      return [{ role: "assistant", text: text(event.message) }];
    case "item_completed":
      return itemDrafts(fields(event.item));
    case "task_started":
      return [{ role: "signal", kind: "turn", ref: text(event.turn_id) }];
    case "turn_aborted":
      return event.reason === "interrupted" ? [{ role: "signal", kind: "interrupt" }] : [];
    case "thread_rolled_back":
      return [
        { role: "signal", kind: "rollback", ref: typeof event.num_turns === "number" ? `${event.num_turns}` : "" },
      ];
    case "patch_apply_end":
      return event.success === false ? [{ role: "signal", kind: "tool_failed", ref: text(event.call_id) }] : [];
    default:
      return [];
  }
}

function itemDrafts(item: Fields): Draft[] {
  const id = text(item.id);
  const status = item.status === "failed" || item.status === "declined" ? "failed" : undefined;
  switch (item.type) {
    case "UserMessage":
      return [prompt(textParts(item.content))];
    case "AgentMessage":
      return [{ role: "assistant", text: textParts(item.content).join("\n\n") }];
    case "Plan":
      return [{ role: "assistant", via: "plan", text: text(item.text) }];
    case "CommandExecution":
      return [{ ...toolCall("shell", { ...item, workdir: text(item.cwd).replace(/^file:\/\//, "") }, id), status }];
    case "FileChange":
      return [{ ...editCall("apply_patch", Object.keys(fields(item.changes)), id), status }];
    case "McpToolCall":
      return [{ ...toolCall(`${text(item.server)}.${text(item.tool)}`, fields(item.arguments), id), status }];
    default:
      return [];
  }
}

function responseDrafts(item: Fields): Draft[] {
  const name = text(item.name);
  const id = text(item.call_id);
  switch (item.type) {
    case "message": {
      const texts = textParts(item.content);
      if (item.role === "assistant") return [{ role: "assistant", text: texts.join("\n\n"), fallback: true }];
      // Codex adds new kinds of tagged context often, so here any text that starts with a tag is taken for one.
      const typed = texts.filter((part) => !/^\s{0,20}<\/?[a-z]/i.test(part));
      return item.role === "user" ? [{ ...prompt(typed), fallback: true }] : [];
    }
    case "function_call":
      return [toolCall(name, parseRecord(text(item.arguments)) ?? {}, id)];
    case "local_shell_call":
      return [toolCall("shell", fields(item.action), id)];
    case "custom_tool_call":
      // In 0.177 `exec` runs a script, and each thing that the script does is an item of its own.
      return name === "exec" ? [] : [toolCall(name, item, id)];
    case "function_call_output":
      return dialogAnswers(text(item.output));
    default:
      return [];
  }
}

function prompt(texts: readonly string[]): Speech {
  const reply = tagged(texts[0] ?? "", "send_user_message_question_reply");
  if (reply) return answered(parseJson(reply));
  return { role: "user", text: texts.map(humanText).filter(Boolean).join("\n\n") };
}

function answered(questions: unknown): Speech {
  return answers(records(questions).map(({ question, answer }) => [questionOf(question), plainAnswer(text(answer))]));
}

/** The result of request_user_input names each question by its id alone. */
function dialogAnswers(output: string): Draft[] {
  if (!output.startsWith('{"answers":')) return [];
  const pairs = Object.entries(fields(parseRecord(output)?.answers)).map(([id, given]): [string, string] => [
    id,
    plainAnswer(list(fields(given).answers).map(text).join("\n")),
  ]);
  return [{ ...answers(pairs), fallback: true }];
}

/** Codex 0.177 appends the description of the chosen option to the question. */
function questionOf(question: unknown): string {
  return text(question).split("\n", 1)[0] ?? "";
}

function plainAnswer(answer: string): string {
  return answer.replaceAll("user_note: ", "").replaceAll("\n", "; ");
}
