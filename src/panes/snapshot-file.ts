import { type Snapshot, snapshotSchema } from "../agents/kit/snapshot.js";
import { readSmallText } from "../system/files.js";
import { errorMessage, WatchmateError } from "../text/errors.js";
import { describeIssues } from "../text/validation.js";

const MAX_SNAPSHOT_BYTES = 4 * 1024 * 1024;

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
