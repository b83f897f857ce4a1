import { unspaced } from "../agents/kit/rows.js";
import type { Context } from "../core/context.js";
import type { RelayTest, Session } from "../sessions/index.js";
import { readAudit } from "../store/audit-history.js";
import { errorCode } from "../text/errors.js";

/** A message reaches the log at once, or when the turn behind which it was queued ends. */
const EARLY_MS = 60_000;
const LATE_MS = { queued: 6 * 3_600_000, other: 10 * 60_000 };
const COMPARED_CHARS = 200;

/** Tells the messages that an agent or a supervisor sent into a session from those of its human, by the audit log. */
export async function relayTest(
  session: Pick<Session, "id" | "agent" | "startedMs">,
  context: Context,
): Promise<RelayTest> {
  const { entries } = await readAudit(context, {
    word: `"agent":${JSON.stringify(session.agent)}`,
    sinceMs: (session.startedMs ?? 0) - LATE_MS.queued,
  }).catch((error: unknown) => {
    if (errorCode(error)) return { entries: [] };
    throw error;
  });
  const relayed = entries.flatMap(({ caller, by, request, outcome, time, sent, session: into }) => {
    const byPerson = by === "owner" || (by !== "supervisor" && caller.terminal === true);
    const text = request.text ?? request.task ?? request.answer;
    if (
      byPerson ||
      typeof text !== "string" ||
      (into && into !== session.id) ||
      (sent.length === 0 && outcome !== "started")
    )
      return [];
    // A task waits for a dialog on trust as long as a queued message may.
    const lateMs = outcome === "queued" || outcome === "started" ? LATE_MS.queued : LATE_MS.other;
    return [{ words: unspaced(text), timeMs: Date.parse(time), lateMs, isTask: outcome === "started" }];
  });
  return ({ text, timeMs }) =>
    relayed.some((sent) => {
      if (timeMs < sent.timeMs - EARLY_MS || timeMs > sent.timeMs + sent.lateMs) return false;
      // A task may stand inside a hand-off prompt, and the log keeps only the start of a long text.
      const isPart = sent.isTask || sent.words.length > COMPARED_CHARS;
      return isPart ? unspaced(text).includes(sent.words.slice(0, COMPARED_CHARS)) : unspaced(text) === sent.words;
    });
}
