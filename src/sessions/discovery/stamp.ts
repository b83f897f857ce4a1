import { type Stats, statSync } from "node:fs";

/** A database's files are written in place, so for this long after a write their times prove nothing. */
const SETTLED_MS = 50;

export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}:${size}:${Math.round(mtimeMs * 1000)}`;
}

/** Changes whenever a SQLite database may have. Undefined while that cannot be told. */
export function databaseStamp(file: string): string | undefined {
  const all = [file, `${file}-wal`].flatMap((each) => statSync(each, { throwIfNoEntry: false }) ?? []);
  return all.some(({ mtimeMs }) => Math.abs(Date.now() - mtimeMs) < SETTLED_MS)
    ? undefined
    : all.map(stampOf).join(" ");
}
