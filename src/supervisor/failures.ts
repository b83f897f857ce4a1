import type { Context } from "../core/context.js";
import { assess } from "../policy/assess.js";
import type { Workplace } from "../project/place.js";
import { loggedCalls, type Session } from "../sessions/index.js";
import { commandKey } from "./command-key.js";

/** How often a command has failed since it last passed or anything was changed. Undefined when the log never ran it. */
export async function failuresInLog(
  session: Session,
  key: string,
  place: Workplace,
  context: Context,
): Promise<number | undefined> {
  let since: { subject: string; isOurs: boolean }[] = [];
  let logged = false;
  for await (const { action, subject = "", outcome } of loggedCalls(session, context)) {
    const isOurs = action === "command" && commandKey(subject) === key;
    logged ||= isOurs && outcome !== undefined;
    if (outcome === "ok" && (isOurs || action === "edit")) since = [];
    else if (action === "command" && outcome === (isOurs ? "failed" : "ok")) since.push({ subject, isOurs });
  }
  const change = since.findLastIndex(
    ({ subject, isOurs }) => !isOurs && assess({ kind: "command", readings: [subject] }, place).level !== "low",
  );
  return logged ? since.slice(change + 1).filter(({ isOurs }) => isOurs).length : undefined;
}
