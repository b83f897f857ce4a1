import fs from "node:fs";
import path from "node:path";
import type { Environment } from "./process.js";

/** Where a program is installed. Relative PATH entries are passed over: they point into a folder that an agent can write. */
export function findProgram(name: string, env: Environment): string | undefined {
  return (env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find(isExecutable);
}

export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    // Missing or not executable: the search goes on, as a shell's does.
    return false;
  }
}
