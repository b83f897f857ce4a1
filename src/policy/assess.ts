import type { Workplace } from "../project/place.js";
import type { Action, Assessment, FileUse } from "./action.js";
import { judgeUrl } from "./fetch.js";
import { judgeFile } from "./files/judge.js";
import { judgeSearch } from "./files/search.js";
import { type ActionStep, high, needsOwnRule, type RiskFinding, strictest, unknown } from "./finding.js";
import { inKnownFolders, outsideSandbox } from "./sandbox.js";
import { stepsOfLine } from "./shell/walk.js";
import { commandsIn, judgeToolCall } from "./tool-call.js";

const LEVELS = { read: "low", routine: "medium", unknown: "medium", high: "high" } as const;

/** What an action amounts to, before the owner's rules. It is a guide for the policy, not a sandbox. */
export function assess(action: Action, place: Workplace): Assessment {
  if (action.kind === "other") return { level: "low", reason: "only answers a question", routine: false };
  const { grade, reason } = strictest(stepsOf(action, place).flatMap(({ findings }) => findings));
  return { level: LEVELS[grade], reason, routine: grade === "read" || grade === "routine" };
}

export function stepsOf(action: Action, place: Workplace): readonly ActionStep[] {
  const starts = (action.kind === "command" && action.folders) || [place.cwd];
  const placed = inKnownFolders(ownSteps(action, place), starts);
  const steps = action.leavesSandbox ? outsideSandbox(placed, place) : placed;
  if (!action.caveat) return steps;
  return [
    ...steps,
    { commands: [], spellings: [], folders: [place.cwd], findings: [needsOwnRule(unknown(action.caveat))] },
  ];
}

function ownSteps(action: Action, place: Workplace): ActionStep[] {
  const one = (...findings: RiskFinding[]): ActionStep[] => [
    { commands: [], spellings: [], folders: [place.cwd], findings },
  ];
  const lines = (all: readonly string[], folders?: readonly string[]): ActionStep[] =>
    all.flatMap((line) => stepsOfLine(line, place, folders));
  const unread = one(needsOwnRule(unknown("cannot be read with certainty")));
  switch (action.kind) {
    case "command": {
      const steps = lines(action.readings, action.folders);
      return action.moreReadings || steps.length === 0 ? [...steps, ...unread] : steps;
    }
    case "edit":
    case "read": {
      const findings = action.files.flatMap((file) => judgeFileUse(action.kind, file, place));
      return findings.length > 0 ? one(...findings) : unread;
    }
    case "fetch":
      return action.urls.length > 0 ? one(...action.urls.map(judgeUrl)) : unread;
    case "tool": {
      const inside = lines(commandsIn(action.arguments)).flatMap(({ findings }) => findings);
      return one(judgeToolCall(action.name, action.arguments), ...inside.filter(({ grade }) => grade === "high"));
    }
    case "grant":
      return one(high(action.reason));
    default:
      return one(unknown(action.kind === "plan" ? "starts work on a plan" : "answers a question"));
  }
}

function judgeFileUse(kind: "edit" | "read", { path, change }: FileUse, place: Workplace): RiskFinding[] {
  const file = path.replace(/^~(?=$|\/)/, () => place.home);
  const findings = judgeFile(
    kind === "read" ? "search" : change === "delete" ? "delete" : "write",
    file,
    place.cwd,
    place,
  );
  // An agent's own search tool opens hidden files, but not ignored ones.
  const below = findings.flatMap(({ grade, subject }) =>
    grade === "read" && subject ? judgeSearch(subject.name, { hidden: true, ignored: false }, place) : [],
  );
  findings.push(...below);
  // An agent shortens a long path with an ellipsis.
  return /…|(?:^|\/)\.{3}/.test(path)
    ? [...findings, needsOwnRule(unknown("uses a file whose name is cut short"))]
    : findings;
}
