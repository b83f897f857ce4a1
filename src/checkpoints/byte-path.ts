import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../text/errors.js";

/** An absolute path with one character for each of its bytes, because a file's name need not be valid UTF-8. */
export type BytePath = string;

const MAX_LINKS = 40;

export function toBytePath(text: string): BytePath {
  return Buffer.from(text).toString("latin1");
}

export function toText(file: BytePath): string {
  return Buffer.from(file, "latin1").toString();
}

/** The form that `fs` takes. */
export function onDisk(file: BytePath): string | Buffer {
  return /[\x80-\xff]/.test(file) ? Buffer.from(file, "latin1") : file;
}

/** The folders above a path, the nearest first, without `/`. */
export function foldersAbove(file: BytePath): BytePath[] {
  const folders = [];
  for (let end = file.lastIndexOf("/"); end > 0; end = file.lastIndexOf("/", end - 1)) folders.push(file.slice(0, end));
  return folders;
}

/** Undefined when nothing is there. */
export function lstat(file: BytePath): fs.Stats | undefined {
  try {
    return fs.lstatSync(onDisk(file), { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Whether the way to a path passes only through real folders, as far as it exists. */
export function hasPlainParents(file: BytePath): boolean {
  return foldersAbove(file)
    .reverse()
    .every((folder) => lstat(folder)?.isDirectory() ?? true);
}

/** The path with the links among its folders followed and then, while that is a link, each path that it leads to. */
export function linkChain(file: BytePath, budget = { links: MAX_LINKS }): BytePath[] {
  const parent = path.dirname(file);
  if (parent === file) return [file];
  const folder = linkChain(parent, budget).at(-1) ?? parent;
  const real = path.join(folder, path.basename(file));
  if (!lstat(real)?.isSymbolicLink() || budget.links-- <= 0) return [real];
  const target = fs.readlinkSync(onDisk(real), "latin1");
  return [real, ...linkChain(path.isAbsolute(target) ? target : `${folder}/${target}`, budget)];
}

export function realPath(file: BytePath): BytePath {
  return linkChain(file).at(-1) ?? file;
}
