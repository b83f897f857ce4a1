import path from "node:path";
import { didNotRun, type FileUse, type Step } from "../model.js";
import { isoTime } from "../time.js";

export interface ActiveFile extends FileUse {
  /** Where it was last edited, or if never edited, last read. */
  line: number;
  time: string;
}

/** The files that tool calls edited, then those that they only read; the most recent first. Failed calls do not count. */
export function activeFiles(steps: readonly Step[], cwd: string | undefined): ActiveFile[] {
  const files = new Map<string, ActiveFile>();
  for (const step of steps) {
    if (step.role !== "tool" || didNotRun(step)) continue;
    for (const { path: given, action } of step.files) {
      const file = cwd?.startsWith("/") && !/^(?:[~/]|[A-Za-z]:)/.test(given) ? path.join(cwd, given) : given;
      if (action === "read" && files.get(file)?.action === "edited") continue;
      files.set(file, { path: file, action, line: step.line, time: isoTime(step.timeMs) });
    }
  }
  return [...files.values()].sort((a, b) => a.action.localeCompare(b.action) || b.line - a.line);
}

/** A path from the project's folder, when it lies inside. */
export function shortPath(file: string, cwd: string | undefined): string {
  return cwd && file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file;
}
