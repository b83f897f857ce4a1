import fs from "node:fs/promises";
import { CastWriter } from "../../casts/format/writer.js";
import { paneContext } from "../../channels/context.js";
import type { Context } from "../../core/context.js";
import { resolvePane, survey } from "../../panes/find.js";
import type { Pane } from "../../panes/multiplexers/multiplexer.js";
import { followPane } from "../../panes/multiplexers/tmux/follow.js";
import { resolvePath } from "../../system/files.js";
import { WatchmateError } from "../../text/errors.js";

export interface RecordRequest {
  pane: string;
  output?: string | undefined;
  /** Begin with the pane's scrollback. */
  history?: boolean | undefined;
  onStart?: (file: string) => void;
}

/** Records a tmux pane as asciicast until the pane ends or the call is cancelled. */
export async function recordPane(request: RecordRequest, context: Context) {
  const pane = resolvePane(request.pane, await survey(paneContext(context)));
  refuseUnrecordable(pane, context);
  const file = resolvePath(request.output ?? recordingName(pane, context), context);
  const writer = new CastWriter(file, { title: pane.location, timestamp: Math.floor(context.now() / 1000) });
  const failed = new AbortController();
  // A write that fails, as on a full disk, ends the recording and keeps what it has.
  const guarded = (write: () => void): void => {
    try {
      if (!failed.signal.aborted) write();
    } catch (error) {
      failed.abort(error);
    }
  };
  const listener = {
    size(cols: number, rows: number) {
      const isFirst = writer.bytes === 0;
      guarded(() => writer.size(cols, rows));
      if (isFirst && writer.bytes > 0) request.onStart?.(file);
    },
    output: (text: string) => guarded(() => writer.output(text)),
  };
  const stop = new AbortController();
  for (const signal of [context.signal, failed.signal]) signal.addEventListener("abort", () => stop.abort());
  try {
    await followPane(pane, request.history === true, listener, { ...context, signal: stop.signal });
    failed.signal.throwIfAborted();
    return { path: file, pane: pane.id, duration: writer.seconds, bytes: writer.bytes };
  } finally {
    writer.close();
    if (writer.bytes === 0) await fs.rm(file, { force: true });
  }
}

export function refuseUnrecordable(pane: Pane, { readOnly }: Context): void {
  if (readOnly) throw new WatchmateError("read_only", "A read-only run stores no recording.", "Leave out --read-only.");
  if (pane.multiplexer.name === "tmux") return;
  throw new WatchmateError(
    "unsupported",
    `Pane ${pane.id} is in ${pane.multiplexer.name}, and only tmux panes can be recorded.`,
    "Run the program under asciinema rec instead.",
  );
}

/** The session, the pane and the time in UTC, such as `api-3-20260102-094100.cast`. */
export function recordingName(pane: Pane, { now }: Context): string {
  const time = new Date(now()).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const words = `${pane.sessions[0]?.slice(0, 40)} ${pane.id}`.match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${[...words, time].join("-")}.cast`;
}
