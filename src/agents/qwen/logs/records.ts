// The records of Qwen Code 0.24.4. It writes nothing when a turn is interrupted.

import { type Fields, fields, records, text, textParts } from "../../kit/fields.js";
import { humanTextWithout } from "../../kit/human-text.js";
import { type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import { sum, usage } from "../../kit/usage.js";
import { callOf, resultDrafts } from "./tools.js";

const humanText = humanTextWithout({
  tags: "system-reminder task-notification",
  appended: "--- Content from referenced files ---",
});

export function decode(record: Fields): Draft[] {
  const marks = { sidechain: record.isSidechain === true || undefined, branch: text(record.gitBranch) || undefined };
  // A rewind's parent is the last record that it keeps.
  const parent = record.subtype === "rewind" ? text(record.parentUuid) || null : undefined;
  const node: Draft[] = text(record.uuid) ? [{ role: "signal", kind: "node", id: text(record.uuid), parent }] : [];
  return [...draftsOf(record, records(fields(record.message).parts)).map((draft) => ({ ...draft, ...marks })), ...node];
}

function draftsOf(record: Fields, parts: readonly Fields[]): Draft[] {
  const payload = fields(record.systemPayload);
  switch (record.type) {
    case "user": {
      const queued = record.subtype === "mid_turn_user_message";
      const isSaid =
        record.isSidechain === true ||
        ((record.provenance ?? "real_user") === "real_user" && (queued || !record.subtype));
      const typed = isSaid ? humanText(text(payload.displayText) || textParts(parts).join("\n")) : "";
      // A queued message is logged when it is sent, at which time no call waits.
      return [TURN_START, { role: "user", via: queued ? "queued" : undefined, text: typed }];
    }
    case "assistant": {
      const calls = parts.flatMap(({ functionCall }) => (functionCall ? [callOf(fields(functionCall))] : []));
      return [
        { role: "signal", kind: "reply_start", id: text(record.uuid) },
        { role: "assistant", text: textParts(parts).join("") },
        ...(calls.length > 0 ? calls : [turnEnd("finished")]),
        ...usageOf(fields(record.usageMetadata), text(record.uuid)),
      ];
    }
    case "tool_result":
      return parts.flatMap(({ functionResponse }) =>
        functionResponse ? resultDrafts(fields(functionResponse), fields(record.toolCallResult)) : [],
      );
    case "system":
      return record.subtype === "chat_compression" ? [summaryIn(payload)] : requestError(fields(payload.uiEvent));
    default:
      return [];
  }
}

function summaryIn({ compressedHistory }: Fields): Draft {
  return { role: "assistant", via: "summary", text: textParts(records(compressedHistory)[0]?.parts).join("\n") };
}

/** The record does not say whether the request is tried again, but its status does. */
function requestError(event: Fields): Draft[] {
  // A request on the side, such as for a title, has another kind of id.
  if (event["event.name"] !== "qwen-code.api_error" || !/#{8}\d+$/.test(text(event.prompt_id))) return [];
  const error = text(event.error_message);
  const isFinal = [400, 401, 402, 403, 404].some((status) => status === event.status_code);
  return [isFinal ? turnEnd("failed", error) : { role: "signal", kind: "retry", error }];
}

/** Only some providers count the thoughts among the candidates' tokens, so the total is the surer figure. */
function usageOf(counts: Fields, id: string): Draft[] {
  const input = sum(counts.promptTokenCount);
  const output = Math.max(sum(counts.totalTokenCount) - input, sum(counts.candidatesTokenCount));
  return usage({ id, input, cached: counts.cachedContentTokenCount, output });
}
