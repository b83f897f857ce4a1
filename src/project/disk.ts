// Looks at the file system. A path that this user cannot look into counts as absent.
import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../text/errors.js";

const MAX_LINKS = 40;
const MAX_FILE_BYTES = 500_000;

/** A folder and all above it, the nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/**
 * An absolute path with its links followed, as far as it exists. It goes name by name, as the kernel does: `..` after a
 * link leaves the link's target, and a write follows a dangling link.
 */
export function realPath(file: string): string {
  const pending = file.split("/").reverse();
  let real = "/";
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = path.join(real, name);
    // The links under these folders lead somewhere else for each process.
    const followed = links < MAX_LINKS && next.length < 1024 && !/^\/(?:dev|proc)\//.test(next);
    const target = followed ? linkTarget(next) : undefined;
    if (target === undefined) real = next;
    else {
      links++;
      if (path.isAbsolute(target)) real = "/";
      pending.push(...target.split("/").reverse());
    }
  }
  return real;
}

/** The real path of a file as a program in that folder would name it. */
export function realPathFrom(folder: string, file: string): string {
  return realPath(file.startsWith("/") ? file : `${folder}/${file}`);
}

function linkTarget(file: string): string | undefined {
  return unlessUnreadable(() =>
    fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(file) : undefined,
  );
}

export function kindOf(file: string): "file" | "folder" | undefined {
  const stats = unlessUnreadable(() => fs.statSync(file, { throwIfNoEntry: false }));
  return stats?.isDirectory() ? "folder" : stats?.isFile() ? "file" : undefined;
}

export function entriesIn(folder: string): fs.Dirent[] {
  return unlessUnreadable(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function namesIn(folder: string): string[] {
  return entriesIn(folder).map(({ name }) => name);
}

/** Undefined for what is no plain file, or is too large to be a script or a setting. */
export function textOf(file: string): string | undefined {
  return unlessUnreadable(() => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    return new TextDecoder().decode(fs.readFileSync(file)).replaceAll("\r\n", "\n");
  });
}

/** The nearest file with one of these names, in the folder or above it. */
export function nearestFile(folder: string, names: readonly string[]): string | undefined {
  return foldersUpFrom(folder)
    .flatMap((each) => names.map((name) => path.join(each, name)))
    .find((file) => kindOf(file) === "file");
}

function unlessUnreadable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}
