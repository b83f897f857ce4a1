// Digests that tell one moment of a pane from another, and hold still while a spinner turns or a person types.
import { plainText, prose, unspaced } from "../agents/kit/rows.js";
import { sha256 } from "../text/format.js";
import type { Inspection } from "./inspect.js";

type Seen = Pick<Inspection, "reading" | "snapshot" | "verdict">;

const DURATION = /\d[\d.:]* ?(?:ms|[smh])\b/g;
const digest = (...parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 10);
const letters = (text: string): string => text.replace(DURATION, "").replace(/\P{L}+/gu, "");

/** The end of the conversation, which a change of width leaves alone. */
export function tailOf({ reading }: Seen): string {
  return digest(unspaced(prose(reading.transcript ?? [])).slice(-120));
}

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
export function askingOf(seen: Seen): string | number | undefined {
  const { dialog } = seen.reading;
  const status = seen.snapshot.agent_status;
  return (
    dialog && (dialog.call?.id ?? (status?.status === "waiting" ? status.since_ms : undefined) ?? screenIdOf(seen))
  );
}

/** Whether a later look shows that a dialog has gone, or is asked anew. A witness that has only fallen silent does not. */
export function hasMovedOn(asked: Seen, now: Seen): boolean {
  if (now.verdict.state === "unknown") return false;
  if (now.reading.drawnId !== asked.reading.drawnId) return true;
  const [before, after] = [asked, now].map(({ reading }) => reading.dialog?.call?.id);
  return before && after ? before !== after : screenIdOf(asked) !== screenIdOf(now);
}

/** The conversation without its status line and its clocks. It changes whenever a turn gets further. */
export function progressOf({ reading }: Seen): string {
  const status = letters(reading.activity ?? "").slice(0, 12);
  const rows = (reading.transcript ?? []).filter(
    ({ text }) => !/^\W*Tip:/.test(text) && !(status && letters(text).includes(status)),
  );
  return digest(
    prose(rows)
      .replace(DURATION, "")
      .replace(/[^\p{L}\p{N}]+/gu, "")
      .slice(-600),
  );
}
