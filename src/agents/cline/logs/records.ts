// The messages of Cline 3.0.76.

import { type Fields, fields, records, text, textParts } from "../../kit/fields.js";
import { humanTextWithout } from "../../kit/human-text.js";
import { type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import { sum, usage } from "../../kit/usage.js";
import { callOf, resultOf } from "./tools.js";

const withoutInjections = humanTextWithout({ tags: "hook_context mode_notice environment_details system-reminder" });

export function humanText(raw: string): string {
  const [, typed] = /^\s*<user_(?:input|command)\b[^<>]{0,200}>(.*)<\/user_(?:input|command)>/s.exec(raw) ?? [];
  return withoutInjections(typed ?? raw);
}

export function decode(message: Fields): Draft[] {
  const key = text(message.id) || undefined;
  const blocks = records(message.content);
  const said = textParts(message.content).join("\n");
  const { displayRole } = fields(message.metadata);
  if (displayRole === "error") return [turnEnd("failed", said)];
  if (displayRole === "system" || displayRole === "status") return [];
  if (message.role === "user") {
    const typed = humanText(said);
    const results = blocks.filter(({ type }) => type === "tool_result").flatMap(resultOf);
    return typed ? [...results, TURN_START, { role: "user", key, text: typed }] : results;
  }
  if (message.role !== "assistant") return [];
  const calls = blocks.filter(({ type }) => type === "tool_use").map(callOf);
  const { inputTokens, cacheReadTokens: cached, outputTokens, cost } = fields(message.metrics);
  return [
    { role: "signal", kind: "reply_start", id: key ?? "" },
    { role: "assistant", key, text: said },
    ...(calls.length > 0 ? calls : [turnEnd("finished")]),
    ...usage({ id: key, input: sum(inputTokens), cached, output: sum(outputTokens), costUsd: cost }),
  ];
}
