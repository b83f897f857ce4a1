// The events of Copilot CLI 1.0.102.

import { type Fields, fields, list, records, text } from "../../kit/fields.js";
import { answers, humanTextWithout } from "../../kit/human-text.js";
import { callResult, type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import { sum, usage } from "../../kit/usage.js";
import { callOf, resultDrafts } from "./tools.js";

const humanText = humanTextWithout({
  tags: "system_notification system_reminder reminder current_datetime skill-context",
});

export function decode(record: Fields): Draft[] {
  const data = fields(record.data);
  const sidechain = text(record.agentId) !== "" || text(data.parentToolCallId) !== "";
  const drafts = draftsOf(record, data, sidechain);
  return sidechain ? drafts.map((draft) => ({ ...draft, sidechain })) : drafts;
}

function draftsOf(record: Fields, data: Fields, sidechain: boolean): Draft[] {
  switch (record.type) {
    case "session.start":
    case "session.resume":
      return [{ role: "signal", kind: "branch", branch: text(fields(data.context).branch) || undefined }];
    case "user.message": {
      // A `source` names what wrote it: a skill, the autopilot, or the parent of a subagent.
      const isSaid = sidechain || !data.source || data.source === "user";
      const via = data.delivery === "queued" || data.delivery === "steering" ? "queued" : undefined;
      const said: Draft[] = isSaid ? [{ role: "user", via, text: humanText(text(data.content)) }] : [];
      return isSaid && data.delivery !== "steering" ? [TURN_START, ...said] : said;
    }
    // This "turn" is one request to the model.
    case "assistant.turn_start":
      return [{ role: "signal", kind: "reply_start", id: text(record.id) }];
    case "assistant.message": {
      const calls = records(data.toolRequests).map(callOf);
      const isLast = calls.length === 0 && data.phase !== "commentary";
      return [{ role: "assistant", text: text(data.content) }, ...calls, ...(isLast ? [turnEnd("finished")] : [])];
    }
    case "tool.execution_complete":
      return resultDrafts(data);
    // A call that was refused with Escape gets no other result.
    case "permission.completed":
      return fields(data.result).kind === "cancelled" ? [callResult(text(data.toolCallId), "denied")] : [];
    case "human_response.recorded":
      return [answersIn(fields(data.response))];
    case "session.usage_record": {
      const { inputTokens, maxPromptTokens, cacheReadTokens: cached, outputTokens } = fields(data.usage);
      // Its `cost` counts premium requests, not money.
      const spent = usage({ id: text(record.id), input: sum(inputTokens), cached, output: sum(outputTokens) });
      const share =
        typeof inputTokens === "number" && typeof maxPromptTokens === "number" && inputTokens / maxPromptTokens;
      return share && share > 0 && share <= 1
        ? [{ role: "signal", kind: "context", percent: Math.round(100 * share) }, ...spent]
        : spent;
    }
    case "session.compaction_complete":
      return [{ role: "assistant", via: "summary", text: text(data.summaryContent) }];
    case "session.task_complete":
      return [{ role: "assistant", text: text(data.summary) }, turnEnd("finished")];
    case "session.error":
      return [turnEnd("failed", text(data.message))];
    case "abort":
      return [turnEnd("interrupted")];
    default:
      return [];
  }
}

function answersIn({ message, content }: Fields): Draft {
  const given = Object.entries(fields(content));
  const words = (value: unknown): string =>
    typeof value === "object" ? list(value).map(text).join("; ") : String(value);
  return answers(
    given.map(([name, value]) => [given.length > 1 ? `${text(message)} (${name})` : text(message), words(value)]),
  );
}
