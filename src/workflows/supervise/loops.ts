// An agent can run a failing command for ever. Approving it again helps only if something has changed.

import { plainText, unspaced } from "../../agents/kit/rows.js";
import { sessionIn } from "../../channels/pane-session.js";
import type { Context } from "../../core/context.js";
import type { Inspection } from "../../panes/inspect.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { assess } from "../../policy/assess.js";
import { loggedCalls } from "../../sessions/index.js";
import { readNudges } from "../../store/audit.js";
import { clip } from "../../text/format.js";
import { redact } from "../../text/redact.js";

const MAX_FAILURES = 3;
/** With no log and no failure in sight, this many approvals in a row are taken for a loop all the same. */
const MAX_REPEATS = 8;
const RECENT_APPROVALS = 12;
const FAILURE = /\b(?:fail(?:ed|ing|ures?|s)?|error|exit(?:ed)?(?: with)?(?: code| status)? [1-9])\b/i;

/** Why the command in this dialog should not be approved again, if it should not. */
export async function loopIn(seen: Inspection, context: Context): Promise<string | undefined> {
  const { dialog } = seen.verdict;
  if (dialog?.action !== "command") return undefined;
  const command = sameness(redact(dialog.subject));
  const nudges = (await readNudges(paneKey(seen.pane), context)).filter(({ sent }) => sent.length > 0);
  // A person or a caller who stepped in gives it a fresh start.
  const fresh = nudges.slice(nudges.findLastIndex(({ by }) => by !== "supervisor") + 1);
  const approved = fresh
    .filter(({ effect }) => effect === "allow_once")
    .slice(-RECENT_APPROVALS)
    .map((entry) => sameness(entry.dialog?.subject ?? ""));
  if (approved.filter((each) => each === command).length < MAX_FAILURES) return undefined;

  const failures = await failuresInLog(seen, command, context);
  if (failures !== undefined)
    return failures >= MAX_FAILURES ? `it has failed ${failures} times with nothing changed in between` : undefined;
  const repeats = approved.length - 1 - approved.findLastIndex((each) => each !== command);
  const screen = plainText(seen.snapshot.screen);
  const failing = FAILURE.test(screen.replaceAll(dialog.subject, ""));
  return repeats >= (failing ? MAX_FAILURES : MAX_REPEATS)
    ? `it was approved ${repeats} times in a row${failing ? ", and keeps failing" : ""}`
    : undefined;
}

/** How often the command has failed since it last passed or anything was changed. Undefined without a log. */
async function failuresInLog(seen: Inspection, command: string, context: Context): Promise<number | undefined> {
  const session = seen.snapshot.log && (await sessionIn(seen, context));
  const place = seen.judgement?.place;
  if (!session || !place) return undefined;
  let since: { subject: string; isOurs: boolean }[] = [];
  let logged = false;
  for await (const { action, subject = "", outcome } of loggedCalls(session, context)) {
    const isOurs = action === "command" && sameness(redact(subject)) === command;
    logged ||= isOurs && outcome !== undefined;
    if (outcome === "ok" && (isOurs || action === "edit")) since = [];
    else if (action === "command" && outcome === (isOurs ? "failed" : "ok")) since.push({ subject, isOurs });
  }
  const change = since.findLastIndex(
    ({ subject, isOurs }) => !isOurs && assess({ kind: "command", readings: [subject] }, place).level !== "low",
  );
  return logged ? since.slice(change + 1).filter(({ isOurs }) => isOurs).length : undefined;
}

/** The audit log keeps only the start of a long command. */
function sameness(command: string): string {
  return clip(unspaced(command), 500);
}
