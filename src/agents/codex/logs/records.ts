// The records of Codex 0.118 to 0.177.

import { type Fields, fields, text, textParts } from "../../kit/fields.js";
import { callResult, type Draft, turnEnd } from "../../kit/log-entry.js";
import { sum, usage } from "../../kit/usage.js";
import { answered, prompt } from "./prompts.js";
import { finishedCall, outputDrafts, requestedCall } from "./tools.js";

const SUMMARY_PREFACE = /^Another language model started to solve this problem.*\n/;

export function decode(record: Fields): Draft[] {
  const payload = fields(record.payload);
  switch (record.type) {
    case "event_msg":
      return eventDrafts(payload);
    case "response_item":
      return responseDrafts(payload);
    case "session_meta": {
      const branch: Draft = { role: "signal", kind: "branch", branch: text(fields(payload.git).branch) };
      return text(payload.forked_from_id) ? [branch, { role: "signal", kind: "fork", id: text(payload.id) }] : [branch];
    }
    case "compacted":
      // With OpenAI's own models the summary is encrypted, and this is empty.
      return [{ role: "assistant", via: "summary", text: text(payload.message).replace(SUMMARY_PREFACE, "") }];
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
      // These ids begin with their time, which tells a fork's own turns from those that it copied.
      return [
        { role: "signal", kind: "turn_start", id: text(event.turn_id).charAt(14) === "7" ? text(event.turn_id) : "" },
      ];
    case "task_complete":
      return [event.error ? turnEnd("failed", text(fields(event.error).message)) : turnEnd("finished")];
    case "error":
    case "stream_error":
      return [{ role: "signal", kind: "retry", error: text(event.message) }];
    case "turn_aborted":
      return [turnEnd(event.reason === "interrupted" ? "interrupted" : "finished")];
    case "thread_rolled_back":
      return typeof event.num_turns === "number" ? [{ role: "signal", kind: "rollback", turns: event.num_turns }] : [];
    case "token_count":
      return [...contextUse(fields(event.info)), ...usageOf(event)];
    case "patch_apply_end":
    case "exec_command_end": {
      const failed = event.success === false || (typeof event.exit_code === "number" && event.exit_code !== 0);
      const outcome = event.status === "declined" ? "denied" : failed ? "failed" : "ok";
      return [callResult(text(event.call_id), outcome, text(event.aggregated_output) || text(event.stderr))];
    }
    default:
      return [];
  }
}

function contextUse(info: Fields): Draft[] {
  const [used, room] = [fields(info.last_token_usage).total_tokens, info.model_context_window];
  if (typeof used !== "number" || typeof room !== "number" || used < 0 || room <= 0) return [];
  return [{ role: "signal", kind: "context", percent: Math.min(100, Math.round((100 * used) / room)) }];
}

function itemDrafts(item: Fields): Draft[] {
  switch (item.type) {
    case "UserMessage":
      return [prompt(textParts(item.content))];
    case "AgentMessage":
      return [{ role: "assistant", text: textParts(item.content).join("\n\n") }];
    case "Plan":
      return [{ role: "assistant", via: "plan", text: text(item.text) }];
    default:
      return finishedCall(item);
  }
}

function responseDrafts(item: Fields): Draft[] {
  if (text(item.type).endsWith("_call_output")) return outputDrafts(item);
  if (item.type !== "message") return requestedCall(item);
  const texts = textParts(item.content);
  if (item.role === "assistant") return [{ role: "assistant", text: texts.join("\n\n"), fallback: true }];
  // Codex adds new kinds of tagged context often, so here any text that starts with a tag is taken for one.
  const typed = texts.filter((part) => !/^\s{0,20}<\/?[a-z]/i.test(part));
  return item.role === "user" ? [{ ...prompt(typed), fallback: true }] : [];
}

function usageOf({ info, rate_limits }: Fields): Draft[] {
  const { input_tokens, cached_input_tokens: cached, output_tokens } = fields(fields(info).total_token_usage);
  const limits = [fields(rate_limits).primary, fields(rate_limits).secondary]
    .map(fields)
    .filter(({ used_percent }) => typeof used_percent === "number")
    .map((limit) => ({
      used_percent: sum(limit.used_percent),
      window_minutes: sum(limit.window_minutes) || undefined,
    }));
  return usage({ input: sum(input_tokens), cached, output: sum(output_tokens), cumulative: true, limits });
}
