// Digests that tell one moment of a pane from another, and hold still while a spinner turns or a person types.
import { plainText, prose, type Row, unspaced } from "../agents/kit/rows.js";
import { sha256 } from "../text/format.js";
import type { Inspection } from "./inspection.js";

type Seen = Pick<Inspection, "reading" | "snapshot" | "verdict">;

const DURATION = /\d[\d.:]* ?(?:ms|[smh])\b/g;
const digest = (...parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 10);
const letters = (text: string): string => text.replace(DURATION, "").replace(/\P{L}+/gu, "");

/** The end of the conversation, which a change of width leaves alone. */
export const tailOf = onceForEachReading(
  ({ transcript = [], turnId }) => turnId ?? digest(unspaced(prose(lastRows(transcript))).slice(-120)),
);

/** A dialog as the screen shows it, with the conversation above it, which grows before the same thing is asked again. */
export function screenIdOf({ reading, snapshot }: Seen): string {
  const { dialog } = reading;
  if (!dialog) return "";
  if (dialog.kind !== "permission") return digest(reading.drawnId);
  const screen = plainText(snapshot.screen);
  const options = screen.lastIndexOf(dialog.options[0]?.label.slice(0, 12) ?? "");
  return digest(reading.drawnId, letters(screen.slice(0, options)).slice(-600));
}

/** What makes one asking of a dialog differ from the next: its logged call, else the status file's time, else the screen. */
export function dialogInstanceId(seen: Seen): string | number | undefined {
  const { dialog } = seen.reading;
  const status = seen.snapshot.agent_status;
  return (
    dialog && (dialog.call?.id ?? (status?.status === "waiting" ? status.since_ms : undefined) ?? screenIdOf(seen))
  );
}

/** Whether a later look shows that a dialog has gone, or is asked anew. A screen that cannot be read shows neither. */
export function hasMovedOn(asked: Seen, now: Seen): boolean {
  if (now.verdict.state === "unknown") return false;
  if (now.reading.drawnId !== asked.reading.drawnId) return true;
  const [before, after] = [asked, now].map(({ reading }) => reading.dialog?.call?.id);
  return before && after ? before !== after : screenIdOf(asked) !== screenIdOf(now);
}

/** The conversation without its status line and its clocks. It changes whenever a turn gets further. */
export const progressOf = onceForEachReading((reading) => {
  const status = letters(reading.activity ?? "").slice(0, 12);
  const rows = lastRows(reading.transcript ?? []).filter(
    ({ text }) => !/^\W*Tip:/.test(text) && !(status && letters(text).includes(status)),
  );
  return digest(
    prose(rows)
      .replace(DURATION, "")
      .replace(/[^\p{L}\p{N}]+/gu, "")
      .slice(-600),
  );
});

/** Enough of them for any digest here, in any width. */
function lastRows(rows: readonly Row[]): Row[] {
  return rows.filter(({ text }) => text !== "").slice(-30);
}

/** A pane that has not changed keeps its reading, and so its digests. */
function onceForEachReading(compute: (reading: Seen["reading"]) => string): (seen: Seen) => string {
  const known = new WeakMap<Seen["reading"], string>();
  return ({ reading }) => known.get(reading) ?? known.set(reading, compute(reading)).get(reading) ?? "";
}
