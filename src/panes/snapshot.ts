import { z } from "zod";
import { errorMessage, WatchmateError } from "../support/errors.js";
import { readSmallText } from "../support/files.js";
import { describeIssues } from "../support/validation.js";

const MAX_SNAPSHOT_BYTES = 4 * 1024 * 1024;

const snapshotSchema = z.object({
  version: z.literal(1, "this release reads version 1; upgrade watchmate"),
  cols: z.int().min(1),
  rows: z.int().min(1),
  /** The multiplexer's name for the program in front. */
  command: z.string(),
  /** The arguments of each foreground process, outermost first, leaving out interactive shells. */
  processes: z.array(z.array(z.string())),
  title: z.string(),
  alternate_screen: z.boolean().optional(),
  cursor: z.object({ x: z.int(), y: z.int(), visible: z.boolean().optional() }).optional(),
  /** The visible rows, with colour codes where the multiplexer gives them. */
  screen: z.string(),
  /** From Claude Code's status file. */
  agent_status: z.object({ status: z.string(), waitingFor: z.string().optional() }).optional(),
});

/** Everything that a verdict depends on. */
export type Snapshot = z.output<typeof snapshotSchema>;

/** Reads a snapshot, alone or as the `snapshot` field of a larger document. */
export async function readSnapshot(file: string): Promise<Snapshot> {
  const text = await readSmallText(file, "snapshot", MAX_SNAPSHOT_BYTES);
  const fault = (what: string): WatchmateError =>
    new WatchmateError("bad_snapshot", `${file} ${what}`, "Save one with: watchmate capture PANE --snapshot > FILE");
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw fault(`is not JSON: ${errorMessage(error)}.`);
  }
  const inner = typeof document === "object" && document && "snapshot" in document ? document.snapshot : document;
  const parsed = snapshotSchema.safeParse(inner, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw fault(`is not a snapshot. ${describeIssues(parsed.error, snapshotSchema, "field")}`);
}
