import { command, edit, type RecordedStep, type StepRule, tool } from "../../../agents/kit/recording-look.js";
import { wordSet } from "../../../text/word-set.js";
import { FirstMatch } from "../../any-of.js";

/** A step of an agent's conversation, a command at a shell's prompt, or `input` that may be for either. */
export type LineStep =
  RecordedStep | { kind: "shell"; text: string } | { kind: "input"; text: string; mayBeCommand: boolean };

const SHELL_PROMPT =
  /^(?:\([\w.-]+\) )?(?:\[?[\w.-]+@[\w.-]+[: ][^$#%]{0,120}[$#%]|(?:[~/]\S*|(?:ba|z)?sh-[\d.]+|\S+ (?:\(\S+\)|[~/]\S*))? ?\$|➜ +\S+(?: git:\(\S+\))?(?: ✗)?(?! +(?:git:\(|✗))|PS [A-Z]:\\\S*>) +(\S.*)/;
const PROSE_WORDS = wordSet("the a an to my me it is and for please you this that what how why");
const FAILED_SIGN = /[x✗✘✕]/;

/** The looks that most agents share. They serve for one that has no look of its own. */
const COMMON_STEPS: readonly StepRule[] = [
  [
    /^(?:([✓✔x✗✘✕●⏺⊷o])\ufe0e? +Shell +|Shell |([✓✔x✗*]) (?:run_commands?|execute_command|bash)\()(.+?)\)?$/,
    ([, sign = "", other = "", text = ""]) => ({ kind: "command", text, failed: FAILED_SIGN.test(sign + other) }),
  ],
  [/^[✓✔●⏺]\ufe0e? +(WriteFile|Write|Edit|Create|Replace) +(?:Writing to )?([^\s:]*[./][^\s:]+)/, edit],
  [/^[✓✔*] (write|edit|editor|apply_patch|write_to_file|replace_in_file)\(([^\s,)]+)/, edit],
  [/^(write|edit) (\S+\.\w+)$/, edit],
  [/^[●⏺•] (?:Run|Execute)\((.+?)\)?$/, command],
  [/^[●⏺•✓✔x✗*] +((?:[A-Z][\w:-]*|[a-z]+_\w+)\(.*)/, tool],
  [/^[✓✔] +((?:[A-Z][a-z]+){2,}\b.*)/, tool],
  [/^[●⏺■] (?:Operation|Request) (?:cancelled|aborted)|^Operation aborted$/, () => ({ kind: "interrupted" })],
  [/^[●○◯] +(?:\d+\. |Yes\b|No\b|Allow\b)/, () => ({ kind: "notice" })],
  [/^[●⏺•✦◆]\ufe0e? +(\S.*)/, ([, text = ""]) => ({ kind: "message", text })],
];

/** What a line of the transcript stands for, if it is more than output. */
export type StepReader = (text: string) => LineStep | undefined;

export function stepReader(agentSteps: readonly StepRule[]): StepReader {
  const rules = new FirstMatch<LineStep | undefined>([...agentSteps, ...COMMON_STEPS]);
  return (text) => rules.read(text, () => readTyped(text));
}

function readTyped(text: string): LineStep | undefined {
  const typed = SHELL_PROMPT.exec(text)?.[1];
  if (typed) return isRightPrompt(typed) ? undefined : { kind: "shell", text: typed };
  const [, input] = /^(?:(?:\S+ ){0,3}(?=❯))?[❯›>] +(.+)/.exec(text) ?? [];
  return input && !isRightPrompt(input) ? readInput(input) : undefined;
}

/** An empty prompt may have a clock, an exit status or a sign at its right end. */
function isRightPrompt(text: string): boolean {
  return !/\p{L}/u.test(text.replace(/^at |(?<=\d) ?(?:[AP]M|m?s)\b/g, ""));
}

/** `❯` is also the prompt of many shells and the pointer of menus, and `>` starts quotations and npm's echo. */
function readInput(text: string): LineStep | undefined {
  if (/^(?:\d+\. |[/#]|(?:Yes|No)\b(?:,|$)|Task :|\S+@\d)/.test(text)) return undefined;
  const words = text.split(" ");
  const isProse =
    /[\u3040-\u9fff\uac00-\ud7af]{2}/.test(text) ||
    (words.length >= 2 && /^\p{Lu}\p{Ll}|^I /u.test(text)) ||
    (words.length >= 3 &&
      !/^\S+ .*(?:--?\w|["|&])/.test(text) &&
      text.split(/[^\w./-]+/).some((word) => PROSE_WORDS.has(word)));
  if (isProse) return { kind: "prompt", text };
  return { kind: "input", text, mayBeCommand: /^[a-z./]/.test(text) };
}
