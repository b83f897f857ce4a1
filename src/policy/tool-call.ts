import { wordSet } from "../text/word-set.js";
import { CONTROLS, high, type RiskFinding, SECRETS, unknown } from "./finding.js";
import { wordsOf } from "./programs/alarms.js";
import { alarmInCode } from "./programs/inline-code.js";

const LOOKS = wordSet("get list search read check view describe find show");
const DANGERS = wordSet(`
  delete drop destroy remove purge truncate wipe terminate deploy publish merge push refund charge pay transfer send revoke
  rollback reset`);

/** A tool's name is its server's claim, so it can make a call high, and never routine. */
export function judgeToolCall(name: string, args = ""): RiskFinding {
  return { ...riskOf(name, args), subject: { kind: "tool", name } };
}

function riskOf(name: string, args: string): RiskFinding {
  const words = wordsOf(name);
  if (/nudge pane|supervise panes/.test(words.join(" ")))
    return { ...CONTROLS, reason: "answers other agents' dialogs" };
  if (words.some((word) => /^(?:secrets?|credentials?|passwords?)$/.test(word))) return SECRETS;
  const verb = words.find((word) => LOOKS.has(word) || DANGERS.has(word));
  if (verb && DANGERS.has(verb)) return high(`calls a tool whose name says "${verb}"`);
  const quoted = args.replace(/(?<=: )[\w~./-]+$/gm, '"$&"');
  return alarmInCode(quoted) ?? unknown("calls a tool whose effect is not known");
}

/** The shell commands among a tool's arguments. */
export function commandsIn(args = ""): string[] {
  return [...args.matchAll(/\b(?:command|cmd|script)"?: ?(?:"((?:[^"\\]|\\.){1,5000})"|(.+))/g)].map(
    ([, quoted, bare = ""]) => quoted?.replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped)) ?? bare,
  );
}
