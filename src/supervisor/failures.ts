// An agent can run a failing command for ever. Approving it again helps only if something has changed.
import type { RecentCall } from "../agents/kit/hook.js";
import { assess } from "../policy/assess.js";
import type { Workplace } from "../project/place.js";
import { commandKey } from "./command-key.js";

export const MAX_FAILURES = 3;

/** How often a command has failed since it last passed or anything was changed. Undefined when it never ran. */
export function failuresAmong(calls: readonly RecentCall[], key: string, place: Workplace): number | undefined {
  const isOurs = ({ action, subject = "" }: RecentCall): boolean => action === "command" && commandKey(subject) === key;
  const changes = (call: RecentCall): boolean =>
    call.outcome === "ok" &&
    (call.action === "edit" ||
      isOurs(call) ||
      (call.action === "command" &&
        assess({ kind: "command", readings: [call.subject ?? ""] }, place).level !== "low"));
  const failed = calls.filter((call) => call.outcome === "failed" && isOurs(call));
  if (failed.length < MAX_FAILURES) return calls.some((call) => call.outcome && isOurs(call)) ? 0 : undefined;
  return calls.slice(calls.findLastIndex(changes) + 1).filter((call) => failed.includes(call)).length;
}

/** It completes "it ...". */
export function failureLoop(failures = 0): string | undefined {
  return failures >= MAX_FAILURES ? `has failed ${failures} times with nothing changed in between` : undefined;
}
