import path from "node:path";
import { didNotRun, type LogStep, type TouchedFile } from "../model.js";
import { isoTime } from "../time.js";

export interface ActiveFile extends TouchedFile {
  /** Where it was last edited, or if never edited, last read. */
  line: number;
  time: string;
  /** The subagent that did it, where the line is one of that subagent's log. */
  subagent?: string | undefined;
}

/** The files that tool calls edited, then those that they only read; the most recent first. Deleted ones are left out. */
export function activeFiles(steps: readonly LogStep[], cwd: string | undefined): ActiveFile[] {
  const files = new Map<string, ActiveFile>();
  for (const step of steps) {
    if (step.role !== "tool" || didNotRun(step)) continue;
    for (const { path: given, action } of step.files) {
      const file = cwd?.startsWith("/") && !/^(?:[~/]|[A-Za-z]:)/.test(given) ? path.join(cwd, given) : given;
      if (action === "read" && files.get(file)?.action === "edited") continue;
      if (action !== "deleted")
        files.set(file, { path: file, action, line: step.line, time: isoTime(step.timeMs), subagent: step.subagent });
      else
        for (const known of files.keys())
          if (`${known}/`.startsWith(`${file.replace(/\/$/, "")}/`)) files.delete(known);
    }
  }
  return [...files.values()].sort(
    (a, b) => a.action.localeCompare(b.action) || b.time.localeCompare(a.time) || b.line - a.line,
  );
}

/** A path from the project's folder, when it lies inside. */
export function shortPath(file: string, cwd: string | undefined): string {
  return cwd && file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file;
}
