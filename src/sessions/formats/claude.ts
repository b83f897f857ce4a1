import { type Fields, fields, list, records, text, textParts } from "../json.js";
import type { Draft, Speech } from "../model.js";
import { answers, humanText, tagged } from "./human-text.js";
import { toolCall } from "./tool-calls.js";

// Wordings seen in Claude Code 1.0.98 to 2.1.358.
const INTERRUPTED = "[Request interrupted by user";
const REJECTED = /^(?:The user doesn't want to|Permission for this tool use was denied)/;
const FEEDBACK = /the user said:\s|reason for the rejection:\s/;
const ANSWERED = /^(?:User has answered your questions|Your questions have been answered)/;
/** Their arguments set up the program and ask nothing of the model. */
const SETTINGS_COMMAND =
  /^\/(?:model|effort|config|theme|color|rename|resume|login|logout|mcp|plugins?|permissions|add-dir|export|ide|fast|copy)$/;

export function decodeClaude(record: Fields): Draft[] {
  const uuid = text(record.uuid);
  // Recorders that mask ids give many records the same word for one.
  const unique = uuid !== "" && !uuid.includes("REDACTED");
  return draftsOf(record).map((draft, index) => ({
    ...draft,
    key: unique ? `${uuid}:${index}` : undefined,
    sidechain: record.isSidechain === true || undefined,
    ...(draft.role === "tool" && draft.key && !draft.key.includes("REDACTED") && { key: draft.key }),
  }));
}

function draftsOf(record: Fields): Draft[] {
  if (record.type === "attachment") return queuedPrompt(fields(record.attachment));
  const message = fields(record.message);
  if (record.type === "user") return userDrafts(record, message.content);
  if (record.type !== "assistant" || record.isApiErrorMessage === true || message.model === "<synthetic>") return [];
  const calls = records(message.content).filter((block) => block.type === "tool_use");
  return [
    { role: "assistant", text: textParts(message.content).join("\n\n") },
    ...calls.map((call): Draft => {
      const plan = call.name === "ExitPlanMode" ? text(fields(call.input).plan) : "";
      if (plan) return { role: "assistant", via: "plan", text: plan };
      return toolCall(text(call.name), fields(call.input), text(call.id));
    }),
  ];
}

function isHuman(source: Fields): boolean {
  const origin = text(fields(source.origin).kind);
  return source.isMeta !== true && source.promptSource !== "system" && (origin === "" || origin === "human");
}

function queuedPrompt(attachment: Fields): Draft[] {
  const isPrompt = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
  return isPrompt && isHuman(attachment) ? [{ via: "queued", ...prompt(textParts(attachment.prompt)) }] : [];
}

function userDrafts(record: Fields, content: unknown): Draft[] {
  const results = records(content).filter((block) => block.type === "tool_result");
  const drafts = results.flatMap((result) => resultDrafts(result, fields(record.toolUseResult)));
  const parts = textParts(content);
  const texts = parts.filter((part) => !part.startsWith(INTERRUPTED));
  if (texts.length < parts.length) drafts.push({ role: "signal", kind: "interrupt" });
  if (!isHuman(record) || record.isCompactSummary === true) return drafts;
  const follows = results.length === 0 ? text(record.parentUuid) : "";
  return [...drafts, { ...prompt(texts), follows: follows.includes("REDACTED") ? "" : follows }];
}

function prompt(texts: readonly string[]): Speech {
  const [first = ""] = texts;
  const command = first.trimStart().startsWith("<command-") ? tagged(first, "command-name") : "";
  if (!command) return { role: "user", text: texts.map(humanText).filter(Boolean).join("\n\n") };
  const args = SETTINGS_COMMAND.test(command) ? "" : humanText(tagged(first, "command-args"));
  // Only a command that the model runs, such as /review, starts with its message. It is a request even when bare.
  const asks = args !== "" || first.trimStart().startsWith("<command-message>");
  return { role: "user", via: "command", text: asks ? `${command} ${args}` : "" };
}

function resultDrafts(result: Fields, details: Fields): Draft[] {
  const [said = ""] = textParts(result.content);
  if (result.is_error !== true) return ANSWERED.test(said) ? [answersIn(said, details)] : [];
  const failed: Draft = { role: "signal", kind: "tool_failed", ref: text(result.tool_use_id) };
  const feedback = REJECTED.test(said) ? FEEDBACK.exec(said) : null;
  if (!feedback) return [failed];
  const [words = ""] = said.slice(feedback.index + feedback[0].length).split("\n\nNote: The user's next message", 1);
  return [failed, { role: "user", via: "rejection", text: humanText(words) }];
}

function answersIn(said: string, details: Fields): Speech {
  const given = Object.entries(fields(details.answers)).map(([question, answer]): [string, string] => {
    const notes = text(fields(fields(details.annotations)[question]).notes);
    return [question, [...new Set([text(answer), ...list(answer).map(text), notes])].filter(Boolean).join("; ")];
  });
  if (given.length > 0) return answers(given);
  const quoted = said.slice(0, 20_000).matchAll(/"([^"]{1,500})"="([^"]{0,2000})"/g);
  return answers([...quoted].map(([, question = "", answer = ""]) => [question, answer]));
}
