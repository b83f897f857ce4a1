import { edit, error, type RecordingLook, tool } from "../kit/recording-look.js";

/** Seen in Codex 0.120 to 0.177. */
export const recording: RecordingLook = {
  banners: [
    /^[│ ]*>_ OpenAI Codex \(v/,
    /^[│ ]*✨.Update available! \d/,
    /^ {2,4}Tip: (?:New |.*(?: \/[a-z]+\b(?!\/)|Codex))/,
    /^ *To get started, describe a task/,
  ],
  interfaceRows: [/^ *[•◦] (?:Booting MCP server|Starting MCP servers)/, /^ +\+ Show details\s*$/],
  interfaceTexts: [
    // The composer suggests one of these while it is empty.
    /^(?:Ask Codex to do anything|Explain this codebase|Summarize recent commits|Implement \{feature\}|Shutting down\.{3})$/,
    /^(?:Find and fix a bug in|Write tests for|Improve documentation in) @filename$/,
    /^(?:Run \/review on my current changes|Use \/skills to list available skills)$/,
  ],
  inputRow: /^› /,
  steps: [
    [
      /^[•▸] Ran (.+?)(?: \(exit (\d+)\))?$/,
      ([, text = "", status]) => ({ kind: "command", text, failed: status !== undefined }),
    ],
    [/^• (Added|Edited|Deleted) (.+ \(\+\d+ -\d+\))$/, edit],
    [/^(?:• )?(?:Updated Plan|Proposed Plan)$/, () => ({ kind: "plan" })],
    [/^Conversation interrupted/, () => ({ kind: "interrupted" })],
    [/^((?:unexpected status \d{3}|stream disconnected|exceeded retry limit|You've hit your usage limit).*)/, error],
    [/^(?:▸ )?Worked for (?:\d+[hms] ?)+(?:$|•)|^Token usage: total=/, () => ({ kind: "turn_end" })],
    [
      /^[•◦] (?:Compacting context|Context compacted|Model changed|Wait(?:ing|ed) for background)|^> You are in [/~]/,
      () => ({ kind: "notice" }),
    ],
    [/^• (Explor(?:ed|ing)$|Call(?:ed|ing)(?: \S+\(.*)?$|Searched .*)/, tool],
    [/^(?:⌕ |▸ (?=Running |Read |Listed |Called ))(.+)/, tool],
  ],
};
