// The messages of OpenCode 1.19.5, and what is reported of 2.x.

import { type Fields, fields, list, text } from "../../kit/fields.js";
import { humanTextWithout } from "../../kit/human-text.js";
import { type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import { callDraft } from "../../kit/tool-calls.js";
import { sum, usage } from "../../kit/usage.js";
import { callDrafts } from "./tools.js";

const humanText = humanTextWithout({ tags: "system-reminder" });

/** One part of a message. The first also tells how the message starts, and the last how it ends. */
export function decode(record: Fields): Draft[] {
  const message = fields(record.message);
  const drafts = partDrafts(message, fields(record.part));
  // A message that is sent while the agent works joins the running turn.
  if (record.first && message.role === "user" && !record.queued) drafts.unshift(TURN_START);
  if (record.first && message.role === "assistant") {
    drafts.unshift({ role: "signal", kind: "reply_start", id: text(record.messageId) });
  }
  if (record.last && message.role === "assistant")
    drafts.push(...endOf(message), ...usageOf(message, text(record.messageId)));
  return record.reverted ? drafts.map((draft) => ({ ...draft, mark: "rewound" })) : drafts;
}

function partDrafts(message: Fields, part: Fields): Draft[] {
  if (part.type === "tool") return callDrafts(part);
  if (part.type === "retry") return [{ role: "signal", kind: "retry", error: errorMessage(fields(part.error)) }];
  if (part.type === "patch") {
    const files = list(part.files).flatMap((file) =>
      text(file) ? [{ path: text(file), change: "edit" as const }] : [],
    );
    return [{ ...callDraft("", "patch", {}, { action: "edit", files }), stage: "over" }];
  }
  if (part.type !== "text" || part.synthetic === true || part.ignored === true) return [];
  if (message.role === "user") return [{ role: "user", text: humanText(text(part.text)) }];
  // `summary` is true on the answer to a compaction; on a user's message it is an object.
  const via = message.summary === true ? "summary" : undefined;
  return message.role === "assistant" ? [{ role: "assistant", via, text: text(part.text) }] : [];
}

function endOf(message: Fields): Draft[] {
  const error = fields(message.error);
  if (error.name === "MessageAbortedError" || error.type === "aborted") return [turnEnd("interrupted")];
  if (message.error) return [turnEnd("failed", errorMessage(error))];
  if (!fields(message.time).completed) return [];
  // After calls the model is asked again, unless one of them was refused.
  if (message.finish === "tool-calls") return [{ role: "signal", kind: "end_if_denied" }];
  return [turnEnd(message.finish ? "finished" : "interrupted")];
}

function errorMessage(error: Fields): string {
  const { message, statusCode } = fields(error.data);
  const said = text(message) || text(error.message) || text(error.name);
  // The provider's own words need not show that the fault is its server's.
  return Number(statusCode) >= 500 ? `${said} (HTTP ${statusCode})` : said;
}

/** The parts that end a step repeat these figures. Older releases count the reasoning in the output too, as `total` shows. */
function usageOf({ tokens, cost }: Fields, id: string): Draft[] {
  const { input: fresh, cache, output, reasoning, total } = fields(tokens);
  const { read: cached, write } = fields(cache);
  const input = sum(fresh, write, cached);
  const isCountedTwice = sum(total) === input + sum(output);
  return usage({ id, input, cached, output: sum(output, isCountedTwice ? 0 : reasoning), costUsd: cost });
}
