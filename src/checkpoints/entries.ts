import type { Stats } from "node:fs";
import { type BytePath, foldersAbove } from "./byte-path.js";

/**
 * What a checkpoint knows of one path. `skipped` was there but is not held, such as an ignored file.
 * Every name in a held folder has an entry, so what did not exist is known whatever the ignore rules later say.
 */
export interface Entry {
  kind: "file" | "link" | "folder" | "skipped" | "absent";
  /** The permission bits. */
  mode: number;
  size: number;
  /** The git blob with a file's bytes or a link's target. */
  blob?: string | undefined;
  /** How a file or link looked on disk when it was scanned. */
  stamp?: Stamp | undefined;
}

export type Entries = Map<BytePath, Entry>;
export type Stamp = readonly [changedMs: number, modifiedMs: number, inode: number, size: number];

export const SKIPPED: Entry = { kind: "skipped", mode: 0, size: 0 };
export const ABSENT: Entry = { kind: "absent", mode: 0, size: 0 };

export function isHeld(entry: Entry | undefined): boolean {
  return entry?.kind === "folder" || hasContent(entry);
}

export function hasContent(entry: Entry | undefined): boolean {
  return entry?.kind === "file" || entry?.kind === "link";
}

export function isSame(a: Entry, b: Entry | undefined): boolean {
  return a.kind === b?.kind && a.mode === b.mode && a.blob === b.blob;
}

export function stampOf({ ctimeMs, mtimeMs, ino, size }: Pick<Stats, "ctimeMs" | "mtimeMs" | "ino" | "size">): Stamp {
  return [ctimeMs, mtimeMs, ino, size];
}

export function isSameStamp(a: Stamp | undefined, b: Stamp | undefined): boolean {
  return a !== undefined && b !== undefined && a.every((part, index) => part === b[index]);
}

/** The entry at a path, or what the folders above it imply: `absent` where nothing can have been, and else `skipped`. */
export function entryAt(entries: Entries, file: BytePath): Entry {
  const own = entries.get(file);
  if (own) return own;
  const nearest = foldersAbove(file).find((folder) => entries.has(folder));
  return nearest === undefined || entries.get(nearest)?.kind === "skipped" ? SKIPPED : ABSENT;
}
