// What stands in the user's role, in the wordings of Claude Code 1.0.98 to 2.1.358.
import { wordSet } from "../../../text/word-set.js";
import { type Fields, fields, text } from "../../kit/fields.js";
import { humanTextWithout, tagged } from "../../kit/human-text.js";
import type { Speech } from "../../kit/log-entry.js";

/** Their arguments set up the program and ask nothing of the model. */
const SETTINGS_COMMANDS = wordSet(`/add-dir /color /config /copy /effort /export /fast /ide /login /logout /mcp /model
  /permissions /plugin /plugins /rename /resume /theme`);
const SUMMARY_START = "This session is being continued from a previous conversation";
const SUMMARY_END =
  /\n(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from)/;
/** What another agent or a background task sends. It starts a turn, but is not the human's. */
const DELIVERY = /^(?:[^\n<]{0,120}:\s*)?<(?:teammate-message|agent-message|task-notification)[ >]/;
/** The line after a task's notification, which names the file with its output. */
const NOTIFICATION_TRAILER = /(?<=<\/task-notification>)\n[^\n<]{1,100}: (?:[A-Z]:)?[\\/][^\n]*/g;

const withoutInjections = humanTextWithout({
  tags: `system-reminder local-command-stdout local-command-stderr local-command-caveat command-name command-message
    command-args bash-input bash-stdout bash-stderr task-notification teammate-message agent-message
    user-prompt-submit-hook session-start-hook ide_opened_file ide_selection ide_diagnostics system_instruction`,
  starts: new RegExp(
    `^(?:${[
      "Caveat: The messages below were generated",
      "Operation stopped by hook",
      String.raw`\w{1,30}(?::\w{1,30})? (?:hook (?:feedback|error|blocking error|success)|operation blocked by hook)`,
      "Base directory for this skill:",
      String.raw`Unknown (?:slash command|skill): \S+$`,
      String.raw`\[Image: (?:source|original)`,
      String.raw`\[SYSTEM NOTIFICATION`,
      "Tool loaded\\.$",
    ].join("|")})`,
  ),
  appended: "If you need specific details from before exiting plan mode",
});

export function humanText(raw: string): string {
  if (/^[^\n<]{1,120}:\s*<(?:teammate|agent)-message[ >]/.test(raw)) return "";
  return withoutInjections(raw.replace(NOTIFICATION_TRAILER, "")).replace(/<\/?pasted_content[^<>\n]{0,80}>\n?/g, "");
}

export function isHuman(source: Fields): boolean {
  const origin = text(fields(source.origin).kind);
  const byProgram = source.isMeta === true || source.promptSource === "system" || source.rowSource === "harness";
  return !byProgram && (origin === "" || origin === "human");
}

/** A local command, such as /model, and a line for the shell are logged like prompts, but the model is not called. */
export function startsTurn(record: Fields, texts: readonly string[]): boolean {
  const first = texts[0]?.trimStart() ?? "";
  if (record.isMeta === true) return false;
  return first.startsWith("<command-message>") || DELIVERY.test(first) || texts.some((part) => humanText(part) !== "");
}

export function prompt(texts: readonly string[]): Speech {
  const [first = ""] = texts;
  const command = first.trimStart().startsWith("<command-") ? tagged(first, "command-name") : "";
  if (!command) return { role: "user", text: texts.map(humanText).filter(Boolean).join("\n\n") };
  const args = SETTINGS_COMMANDS.has(command) ? "" : humanText(tagged(first, "command-args"));
  // Only a command that the model runs, such as /review, starts with its message. It is a request even when bare.
  const asks = args !== "" || first.trimStart().startsWith("<command-message>");
  return { role: "user", via: "command", text: asks ? `${command} ${args}` : "" };
}

/** The summary of a compaction, without the words around it and the reasoning before it. */
export function summaryIn(record: Fields, raw: string): Speech | undefined {
  if (record.isCompactSummary !== true && !raw.startsWith(SUMMARY_START)) return undefined;
  const [whole = ""] = raw.split(SUMMARY_END, 1);
  const heading = /(?:^|\n)Summary:\s/.exec(whole);
  const summary = heading
    ? whole.slice(heading.index + heading[0].length)
    : whole.replace(new RegExp(`^${SUMMARY_START}[^.\\n]*\\.`), "");
  return { role: "assistant", via: "summary", text: summary };
}
