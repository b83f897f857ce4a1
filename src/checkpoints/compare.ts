import path from "node:path";
import { WatchmateError } from "../text/errors.js";
import { isWithin } from "../text/is-within.js";
import { type BytePath, foldersAbove, linkChain, toBytePath, toText } from "./byte-path.js";
import { type Entries, type Entry, entryAt, hasContent, isHeld, isSame } from "./entries.js";
import type { CheckpointRecord } from "./records.js";
import { type FileSnapshot, takeSnapshot } from "./snapshot.js";
import type { CheckpointStore } from "./store.js";
import { readTree } from "./tree.js";

/** A path whose state is known both in the checkpoint and now, and differs. */
export interface Difference {
  file: BytePath;
  saved: Entry;
  present: Entry;
}

export interface Comparison {
  snapshot: FileSnapshot;
  /** Each folder comes before its content. */
  differences: Difference[];
  /** What the checkpoint holds but cannot be put back, because something that no checkpoint holds is in its place. */
  blocked: BytePath[];
  /** What has gone since, and was not held. */
  lost: BytePath[];
}

/** Compares a checkpoint with the present, in all of it or only under `paths`. The caller holds the store's lock. */
export async function compare(
  record: CheckpointRecord,
  paths: readonly string[],
  store: CheckpointStore,
): Promise<Comparison> {
  const earlier = await readTree(record.tree, store);
  const snapshot = await takeSnapshot({ root: record.root, paths: record.paths, earlier }, store);
  const now = snapshot.entries;
  const files = [...new Set([...earlier.keys(), ...now.keys()])].sort();
  const chosen = paths.map((given) => knownPath(given, files, earlier));
  const leadsToChosen = new Set(chosen.filter((file) => isHeld(earlier.get(file))).flatMap(foldersAbove));
  const holdsUnsaved = new Set([...now].flatMap(([file, { kind }]) => (kind === "skipped" ? foldersAbove(file) : [])));
  const comparison: Comparison = { snapshot, differences: [], blocked: [], lost: [] };
  for (const file of files) {
    const [saved, present] = [entryAt(earlier, file), entryAt(now, file)];
    if (isSame(saved, present)) continue;
    const isChosen = chosen.length === 0 || chosen.some((each) => isWithin(file, each));
    if (!isChosen && !(leadsToChosen.has(file) && present.kind !== "folder")) continue;
    if (saved.kind === "skipped") {
      if (present.kind === "absent" && earlier.has(file)) comparison.lost.push(file);
      continue;
    }
    const mustStay = present.kind === "skipped" || (saved.kind !== "folder" && holdsUnsaved.has(file));
    if (!mustStay && !isBehindFile(file, earlier, now)) comparison.differences.push({ file, saved, present });
    else if (isHeld(saved)) comparison.blocked.push(file);
  }
  return comparison;
}

/** Whether a file or link now stands where a folder above the path was, and the checkpoint does not hold that folder. */
function isBehindFile(file: BytePath, earlier: Entries, now: Entries): boolean {
  return foldersAbove(file).some((folder) => hasContent(now.get(folder)) && earlier.get(folder)?.kind !== "folder");
}

function knownPath(given: string, files: readonly BytePath[], earlier: Entries): BytePath {
  const spelled = toBytePath(path.resolve(given));
  const known = [spelled, ...linkChain(spelled)].find((candidate) =>
    files.some((file) => isWithin(file, candidate) && entryAt(earlier, file).kind !== "skipped"),
  );
  if (known) return known;
  throw new WatchmateError(
    "not_found",
    `This checkpoint holds nothing at ${given}.`,
    "Check the path. An ignored file is saved only before an action that names it.",
  );
}

/** Relative to the project where it lies inside it, and otherwise absolute. */
export function shownPath(file: BytePath, root: string | undefined): string {
  const text = toText(file);
  return root !== undefined && isWithin(text, root) ? text.slice(root.length + 1) || "." : text;
}
