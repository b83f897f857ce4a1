import type { Speech } from "../model.js";

/** Wrappers that agents put into the user's role: Claude Code 1.0 to 2.1.358, Codex 0.118 to 0.177, Gemini CLI to 0.39+. */
const INJECTED_TAGS = `system-reminder local-command-stdout local-command-stderr local-command-caveat command-name
  command-message command-args bash-input bash-stdout bash-stderr task-notification teammate-message agent-message
  user-prompt-submit-hook session-start-hook ide_opened_file ide_selection ide_diagnostics system_instruction
  environment_context user_instructions subagent_notification turn_aborted user_shell_command user_action skill
  hook_prompt recommended_plugins session_context loaded_context state_snapshot hook_context`.split(/\s+/);
const OPENING_TAG = new RegExp(`<(${INJECTED_TAGS.join("|")})(?: [^<>\\n]{0,300})?>`, "g");

const INJECTED_START = new RegExp(
  `^(?:${[
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Operation stopped by hook",
    String.raw`\w{1,30}(?::\w{1,30})? (?:hook (?:feedback|error|blocking error|success)|operation blocked by hook)`,
    "Base directory for this skill:",
    String.raw`Unknown (?:slash command|skill): \S+$`,
    String.raw`\[Image: (?:source|original)`,
    "# AGENTS\\.md instructions",
    "Another language model started to solve this problem",
    "Warning: (?:apply_patch was requested|The maximum number of unified exec)",
    "This is the Gemini CLI\\. We are setting up",
    "System: (?:Potential loop detected|Please continue)",
  ].join("|")})`,
);

/** What follows these was appended by the agent: Gemini CLI 0.20's inlined files, and Claude Code 2.1's plan footer. */
const APPENDED = [
  "--- Content from referenced files ---",
  "If you need specific details from before exiting plan mode",
];
/** Codex's editor extension and desktop app (0.126) put open tabs and mentioned files before this. */
const REQUEST_HEADING = "## My request for Codex:";

/** What the human wrote in a text of the user's role; empty when all of it was injected. */
export function humanText(raw: string): string {
  let typed = withoutInjectedTags(raw).trim();
  if (INJECTED_START.test(typed)) return "";
  for (const marker of APPENDED) typed = typed.split(marker, 1)[0] ?? "";
  const request = typed.startsWith("#") ? typed.indexOf(REQUEST_HEADING) : -1;
  return (request < 0 ? typed : typed.slice(request + REQUEST_HEADING.length)).trim();
}

function withoutInjectedTags(raw: string): string {
  let kept = "";
  let from = 0;
  const unclosed = new Set<string>();
  for (const { 1: tag = "", index } of raw.matchAll(OPENING_TAG)) {
    if (index < from || unclosed.has(tag)) continue;
    const end = raw.indexOf(`</${tag}>`, index);
    if (end < 0) {
      // At the start it is injected text that was cut short; further in, someone is talking about the tag.
      if ((kept + raw.slice(from, index)).trim() === "") return "";
      unclosed.add(tag);
      continue;
    }
    kept += raw.slice(from, index);
    from = end + tag.length + 3;
  }
  return kept + raw.slice(from);
}

/** The text between a tag and its end. */
export function tagged(raw: string, tag: string): string {
  const start = raw.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : raw.indexOf(`</${tag}>`, start);
  return end < 0 ? "" : raw.slice(start + tag.length + 2, end).trim();
}

export const ANSWER_ARROW = " → ";

/** The human's answers to a question dialog, one a line, each after its question. */
export function answers(pairs: readonly (readonly [question: string, answer: string])[]): Speech {
  const lines = pairs.filter(([, answer]) => answer).map((pair) => pair.filter(Boolean).join(ANSWER_ARROW));
  return { role: "user", via: "answer", text: lines.join("\n") };
}
