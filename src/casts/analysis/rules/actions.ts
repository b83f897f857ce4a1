import { type Finding, finding, type Rule } from "./rule.js";

const LOOKING =
  /^(?:ls|ll|cd|pwd|cat|bat|less|head|tail|echo|printf|clear|exit|logout|which|wc|grep|rg|find|tree|sleep|history|sed -n|git (?:status|diff|log|show))\b|^#/;
const CHECKING = /\b(?:test|tests|pytest|jest|vitest|build|make|tsc|lint|check|clippy|deploy)\b/;
const PLACEHOLDER =
  /^(?:Ask (?:Codex|anything)|Type (?:your|something)|Try "|Shutting down|You are in [/~]|Use \/skills|\d+\. |\/|(?:Yes|No)\b(?:,|$))|\{feature\}|@filename/;

/** What the user asked, and what was run and edited. Seen in Claude Code 2.1, Codex 0.144 to 0.177, Gemini CLI 0.72 and OpenCode 1.19. */
export const actionRules: readonly Rule[] = [
  [/^[❯›] +(.+)|^> +(\p{Lu}.+)/u, ([, pointed, quoted]) => prompted(pointed ?? quoted ?? "")],
  [
    /^(?:\([\w.-]+\) )?(?:\[?[\w.-]+@[\w.-]+[: ][^$#%]{0,120}[$#%]|(?:[~/]\S*|(?:ba|z)?sh-[\d.]+)? ?\$|➜ +\S+(?: git:\(\S+\))?(?: ✗)?) +(\S.*)/,
    ([, command = ""]) => ran(command),
  ],
  [/^[●⏺] Bash\((.+?)\)?$/, ([, command = ""]) => ran(command)],
  [/^[•▸] Ran (.+?)(?: \(exit (\d+)\))?$/, ([, command = "", status]) => ran(command, status !== undefined)],
  [/^([✓x✗]) +Shell +(.+)/, ([, mark, command = ""]) => ran(command, mark !== "✓")],
  [/^[●⏺] (Write|Update|Edit|MultiEdit|Create)\((.+)\)$/, ([, verb = "", file = ""]) => edited(verb, file)],
  [/^• (Added|Edited|Deleted) (.+ \(\+\d+ -\d+\))$/, ([, verb = "", file = ""]) => edited(verb, file)],
  [/^✓ +(WriteFile|Edit) +(?:Writing to )?([^\s:]+)/, ([, verb = "", file = ""]) => edited(verb, file)],
  [/^(?:← |# )(Edit|Write|Wrote|Patched|Created) (\S+)$/, ([, verb = "", file = ""]) => edited(verb, file)],
  [/^⎿ +Wrote \d+ lines? to (\S+)/, ([, file = ""]) => edited("Write", file)],
  [
    /^(?:⎿ +)?\[[\w./-]+(?: \(root-commit\))? ([\da-f]{7,12})\] (.+)/,
    ([, hash, subject]) => finding("success", 9, `Committed ${hash}: ${subject}`),
  ],
  [/^Committed [\da-f]{7,12}\b.*/, ([text]) => finding("success", 9, text)],
  [
    /^(?:[●⏺•✓#] +)?(?:Updated [Pp]lan|Update Todos|Todos|Proposed Plan|Here is Claude's plan:|Ready to start implementation\?)$/,
    () => finding("planning", 6, "Plan drawn up"),
  ],
  [/^(?:[●⏺] )?(?:(?:User a|A)pproved Claude's plan|Plan approved)/, () => finding("planning", 6, "Plan approved")],
  [/^(?:⎿ +)?· (.+\?) → (.+)/, ([, question, answer]) => finding("design", 7, `Chose "${answer}": ${question}`)],
  [
    /^(?:[⎿∷ℹ] +)?(?:Interrupted\b|Conversation interrupted|Request cancelled)|^▣ .* · interrupted$/,
    () => finding("failure", 5, "Interrupted by the user"),
  ],
];

/** `❯` is also the prompt of many shells, and the pointer of menus. */
function prompted(text: string): Finding | undefined {
  if (PLACEHOLDER.test(text)) return undefined;
  const words = text.split(" ").length;
  const isProse = words >= 3 && (/^\p{Lu}/u.test(text) || /\b(?:the|please|you|this|that|what|how|why)\b/.test(text));
  if (isProse) return finding("planning", 9, `Asked: ${text}`);
  return /^[a-z./]/.test(text) ? ran(text) : undefined;
}

function ran(command: string, failed = false): Finding | undefined {
  if (/^(?:exit|clear|logout)$|^#/.test(command)) return undefined;
  if (LOOKING.test(command)) return finding("implementation", 1, `Ran ${command}`);
  if (failed) return finding("failure", 8, `Failed: ${command}`);
  return finding(
    "implementation",
    CHECKING.test(command) || /\bgit (?:commit|push|merge)/.test(command) ? 5 : 3,
    `Ran ${command}`,
  );
}

function edited(verb: string, file: string): Finding {
  const did = /^(?:Wr|Add|Creat)/.test(verb) ? "Wrote" : verb === "Deleted" ? verb : "Edited";
  return finding("implementation", 6, `${did} ${file}`);
}
