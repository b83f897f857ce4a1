import type { Context } from "../core/context.js";
import type { Assessment } from "../policy/action.js";
import { assess, stepsOf } from "../policy/assess.js";
import { type Decision, decide } from "../policy/decide.js";
import { type RiskFinding, strictest } from "../policy/finding.js";
import { placeOf } from "../project/place.js";

/** `then`, `rule` and `message` are what `supervise` would decide. */
export interface PolicyTest extends Pick<Decision, "then" | "rule" | "message"> {
  command: string;
  cwd: string;
  risk: Assessment["level"];
  routine: boolean;
  reason: string;
  /** What would happen if an agent asked to approve it with `nudge_pane`. */
  nudge: Pick<Decision, "then" | "rule">;
  parts: { part: string; grade: RiskFinding["grade"]; reason: string }[];
}

/** What the policy makes of a command in a folder. Nothing is run. */
export function testCommand(command: string, cwd: string, context: Context): PolicyTest {
  const action = { kind: "command", readings: [command] } as const;
  const place = placeOf(cwd, context);
  const { level, routine, reason } = assess(action, place);
  const { then, rule, message } = decide({ effect: "allow_once", action, place, unattended: true }, context.config);
  const nudge = decide({ effect: "allow_once", action, place }, context.config);
  const parts = stepsOf(action, place).flatMap(({ commands, spellings, findings }) => {
    const { grade, reason: why, subject } = strictest(findings);
    const part = commands[0] ?? spellings[0] ?? subject?.name ?? (grade === "read" ? undefined : "(the shell)");
    return part === undefined || findings.length === 0 ? [] : { part, grade, reason: why };
  });
  return {
    command,
    cwd,
    then,
    rule,
    message,
    risk: level,
    routine,
    reason,
    nudge: { then: nudge.then, rule: nudge.rule },
    parts,
  };
}
