import { plainText } from "../../../agents/kit/rows.js";
import type { Context } from "../../../core/context.js";
import { refusal } from "../../../text/errors.js";
import { redact } from "../../../text/redact.js";
import { keySequence } from "../key-sequence.js";
import type { Capture, Pane, PaneInput } from "../multiplexer.js";
import { locate } from "./client.js";
import type { Dialect } from "./dialect.js";

/** Each capture is a process of its own. */
const MAX_PARALLEL = 8;
/** Text travels as one argument, of which Linux allows 128 KB; a character may take four bytes. */
const PIECE = /.{1,30000}/gsu;

export async function capture(
  dialect: Dialect,
  panes: readonly Pane[],
  context: Context,
  scrollbackLines: number,
): Promise<Map<string, Capture>> {
  const { default: PQueue } = await import("p-queue");
  const captures = new Map<string, Capture>();
  await new PQueue({ concurrency: MAX_PARALLEL }).addAll(
    panes.map((pane) => async () => {
      const { session, terminal } = locate(pane);
      const screen = await dialect.dump(session, terminal, false, context);
      if (screen === undefined) return;
      const rows = plainText(screen).split("\n");
      const whole = scrollbackLines > 0 ? await dialect.dump(session, terminal, true, context) : undefined;
      const scrollback = whole?.split("\n").slice(0, -rows.length).slice(-scrollbackLines).join("\n");
      // A dump joins wrapped rows, so the pane's own size and cursor would not fit it.
      const cols = rows.reduce((widest, row) => Math.max(widest, row.length), 1);
      captures.set(pane.id, { cols, rows: rows.length, screen, scrollback });
    }),
  );
  return captures;
}

export async function send(dialect: Dialect, pane: Pane, input: PaneInput, context: Context): Promise<boolean> {
  const { session, terminal } = locate(pane);
  const write = (action: string, words: readonly string[]): Promise<boolean> =>
    dialect.write(session, terminal, action, words, context);
  const { unlessShowing = [], whileRows } = input;
  const whileShowing = input.whileShowing ?? [];
  if (whileShowing.length + unlessShowing.length > 0) {
    const shown = plainText((await dialect.dump(session, terminal, false, context)) ?? "");
    if (!whileShowing.every((text) => shown.includes(text))) return false;
    const rows = shown.split("\n").map((row) => row.trimEnd());
    if (whileRows?.kept.some((row) => !rows.includes(row.trimEnd()))) return false;
    if (unlessShowing.some((text) => `\n${shown}`.includes(`\n${text}`))) return false;
  }
  if ("key" in input) return write("write", bytesOf(keySequence(input.key)));
  const pieces = input.paste.match(PIECE) ?? [];
  const writePieces = async (): Promise<boolean> => {
    for (const piece of pieces) if (!(await write("write-chars", ["--", piece]))) return false;
    return true;
  };
  if (input.typed) return writePieces();
  if (dialect.hasPaste && pieces.length === 1) return write("paste", ["--", input.paste]);

  // zellij drops a bracket that is written on its own when the program has not asked for brackets.
  if (!(await write("write", bytesOf("\x1b[200~")))) return false;
  const delivered = await writePieces();
  return (await write("write", bytesOf("\x1b[201~"))) && delivered;
}

/** Writing would bring a scrolled pane back to its end too, but only after the old rows had been judged. */
export async function showPresent(dialect: Dialect, pane: Pane, context: Context): Promise<void> {
  const { session, terminal } = locate(pane);
  if (!pane.unreadable) await dialect.write(session, terminal, "scroll-to-bottom", [], context);
}

/** zellij's `write` takes decimal bytes. */
function bytesOf(text: string): string[] {
  return [...Buffer.from(text)].map(String);
}

export function refuseText(text: string, maybePassword: boolean): void {
  if (!maybePassword && redact(text) === text) return;
  throw refusal(
    "unsafe_text",
    "the text is or holds a secret, and zellij takes text on a command line that other users of this machine can read.",
    "Put the secret in a file and send its path, or ask the human to type it.",
  );
}
