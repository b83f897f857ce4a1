// The records of Claude Code 1.0.98 to 2.1.358.

import { type Fields, fields, records, text, textParts } from "../../kit/fields.js";
import { type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import { sum, usage } from "../../kit/usage.js";
import { isHuman, prompt, startsTurn, summaryIn } from "./prompts.js";
import { callDrafts, resultDrafts } from "./tools.js";

const INTERRUPTED = "[Request interrupted by user";
const QUEUE_CHANGES = new Map<unknown, "sent" | "read" | "taken_back">([
  ["dequeue", "sent"],
  ["remove", "read"],
  ["popAll", "taken_back"],
]);

export function decode(record: Fields): Draft[] {
  if (record.type === "progress") return subagentCalls(fields(fields(record.data).message));
  const uuid = realId(record.uuid);
  const sidechain = record.isSidechain === true;
  const branch = text(record.gitBranch) || undefined;
  const drafts = draftsOf(record);
  const planning = planningIn(record);
  if (planning !== undefined) drafts.push({ role: "signal", kind: "planning", on: planning });
  // They are changed in place, since copying objects of so many shapes costs more than parsing the record.
  for (const [index, draft] of drafts.entries()) {
    draft.key = (draft.role === "tool" && realId(draft.key)) || (uuid ? `${uuid}:${index}` : undefined);
    if (sidechain) draft.sidechain = true;
    if (draft.role !== "signal") draft.branch = branch;
  }
  return drafts;
}

/** A prompt gives the mode in which it was sent, and an attachment tells of a change within the turn. */
function planningIn({ type, permissionMode, attachment }: Fields): boolean | undefined {
  if (type === "user") return text(permissionMode) ? permissionMode === "plan" : undefined;
  const change = type === "attachment" ? text(fields(attachment).type) : "";
  return change.startsWith("plan_mode") ? change !== "plan_mode_exit" : undefined;
}

/** Recorders that mask ids give many records the same word for one. */
function realId(id: unknown): string {
  return text(id).includes("REDACTED") ? "" : text(id);
}

/** Some releases copy a subagent's records into its parent's log, as progress. */
function subagentCalls(record: Fields): Draft[] {
  return draftsOf(record)
    .filter((draft) => draft.role === "tool" || (draft.role === "signal" && draft.kind === "result"))
    .map((draft) => ({ ...draft, key: realId(draft.key) || undefined, sidechain: true }));
}

function draftsOf(record: Fields): Draft[] {
  switch (record.type) {
    case "attachment":
      return queuedPrompt(fields(record.attachment));
    case "queue-operation":
      return queueDrafts(record);
    case "user":
      return userDrafts(record, fields(record.message).content);
    case "assistant":
      return [...assistantDrafts(record, fields(record.message)), ...usageOf(fields(record.message))];
    case "cost-state":
      return usage({ input: 0, cached: 0, output: 0, costUsd: record.totalCostUSD, cumulative: true });
    case "system":
      return systemDrafts(record);
    default:
      return [];
  }
}

function queuedPrompt(attachment: Fields): Draft[] {
  const isPrompt = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
  return isPrompt && isHuman(attachment) ? [{ via: "queued", ...prompt(textParts(attachment.prompt)) }] : [];
}

/** Some releases log a prompt that is typed in mid-turn nowhere else. */
function queueDrafts({ operation, content }: Fields): Draft[] {
  const change = QUEUE_CHANGES.get(operation);
  if (change) return [{ role: "signal", kind: "queue", change }];
  const queued = prompt(textParts(content));
  // A command, or a line for the shell, is run when the turn has ended and is logged then.
  return operation === "enqueue" && !/^(?:!|\/[\w:-]+(?:\s|$))/.test(queued.text)
    ? [{ ...queued, via: "queued", fallback: true }]
    : [];
}

function userDrafts(record: Fields, content: unknown): Draft[] {
  const results = records(content).filter((block) => block.type === "tool_result");
  const drafts = results.flatMap((result) => resultDrafts(result, record));
  const parts = textParts(content);
  const summary = summaryIn(record, parts[0] ?? "");
  if (summary) return [summary];
  const texts = parts.filter((part) => !part.startsWith(INTERRUPTED));
  if (texts.length < parts.length) drafts.push(turnEnd("interrupted"));
  if (results.length === 0 && startsTurn(record, texts)) drafts.push({ ...TURN_START });
  if (!isHuman(record)) return drafts;
  return [...drafts, { ...prompt(texts), follows: results.length === 0 ? realId(record.parentUuid) : "" }];
}

function assistantDrafts(record: Fields, message: Fields): Draft[] {
  const said = textParts(message.content).join("\n\n");
  if (record.isApiErrorMessage === true) return [turnEnd("failed", said)];
  // The program writes such a reply itself, to close a turn that was left open.
  if (message.model === "<synthetic>") return [turnEnd("interrupted")];
  const calls = records(message.content).filter((block) => block.type === "tool_use");
  const drafts: Draft[] = [
    { role: "signal", kind: "reply_start", id: realId(message.id) },
    { role: "assistant", text: said },
    ...calls.flatMap((call) => callDrafts(call, text(record.cwd))),
  ];
  if (said === "" || calls.length > 0 || message.stop_reason === "tool_use") return drafts;
  // Up to about 2.1.74, a reply is written before the reason for its end is known.
  const ends = message.stop_reason === "end_turn" || message.stop_reason === "stop_sequence";
  return [...drafts, ends ? turnEnd("finished") : { role: "signal", kind: "maybe_end" }];
}

function systemDrafts(record: Fields): Draft[] {
  if (record.subtype === "turn_duration") {
    return [turnEnd(Number(record.pendingBackgroundAgentCount) > 0 ? "background" : "finished")];
  }
  if (record.subtype === "stop_hook_summary") return [turnEnd("finished")];
  if (record.subtype !== "api_error") return [];
  const error = fields(record.error);
  const message = [error.formatted, error.message, fields(fields(error.error).error).message].map(text).find(Boolean);
  const status = typeof error.status === "number" ? ` ${error.status}` : "";
  return [{ role: "signal", kind: "retry", error: message ?? `API error${status}` }];
}

/** Each block of a reply is a record of its own, and repeats the reply's usage. */
function usageOf(message: Fields): Draft[] {
  const {
    input_tokens,
    cache_creation_input_tokens,
    cache_read_input_tokens: cached,
    output_tokens,
  } = fields(message.usage);
  const input = sum(input_tokens, cache_creation_input_tokens, cached);
  return usage({ id: realId(message.id), input, cached, output: sum(output_tokens) });
}
