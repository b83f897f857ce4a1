// The owner is told once of each thing that waits. The audit log says what has been told, by any supervisor.
import path from "node:path";
import type { Context } from "../../core/context.js";
import { paneFieldsOf } from "../../panes/audit-fields.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { appendAudit, callerFieldsOf, RECENT_AUDIT_BYTES, readAudit } from "../../store/audit.js";
import { runHook } from "../../system/hook.js";
import { withLock } from "../../system/lock.js";
import { describeError } from "../../text/errors.js";
import { printable, sha256 } from "../../text/format.js";
import { redactedLine } from "../../text/redact.js";
import type { Deed, Need } from "./report.js";

/** Records each need and runs `notify.run` for it. A turn that merely ended waits for nobody. Gives what went wrong. */
export async function tellOwner(needs: readonly Need[], context: Context): Promise<Deed[]> {
  const failures = await Promise.all(
    needs
      .filter(({ need }) => need !== "finished")
      .map(async (need) => {
        // When the log cannot be written, telling twice is better than not telling.
        const isFirst = await claim(need, context).catch(() => !context.signal.aborted);
        return isFirst ? notify(need.summary, context) : undefined;
      }),
  );
  return failures.filter((failure) => failure !== undefined);
}

export async function notify(summary: string, context: Context): Promise<Deed | undefined> {
  const { run } = context.config.notify;
  if (!run) return undefined;
  const line = redactedLine(printable(summary), 500);
  const failure = await runHook(run, line, context, { cwd: context.home, signal: context.shutdown }).catch(
    describeError,
  );
  return failure ? { did: "failed", summary: `notify.run (${run[0]}) failed: ${failure}.` } : undefined;
}

function claim({ need, pane, summary, resume, identity }: Need, context: Context): Promise<boolean> {
  const { key, sinceMs, seen } = identity;
  const notice = sha256(`${seen ? paneKey(seen.pane) : ""} ${key}`).slice(0, 16);
  return withLock(
    path.join(context.stateDir, "locks", "notices"),
    { signal: context.signal, what: "the notices" },
    async () => {
      const { entries } = await readAudit(context, { word: notice, maxBytes: 4 * RECENT_AUDIT_BYTES });
      if (entries.some(({ time }) => Date.parse(time) >= sinceMs)) return false;
      const place = seen
        ? paneFieldsOf(seen)
        : { pane: pane ?? "", agent: resume?.agent, session: resume?.resume, cwd: resume?.cwd };
      const entry = {
        ...callerFieldsOf(context),
        ...place,
        by: "supervisor" as const,
        id: notice,
        request: {},
        sent: [],
      };
      await appendAudit({ ...entry, version: 2, outcome: "noticed", code: need, reason: summary }, context);
      return true;
    },
  );
}
