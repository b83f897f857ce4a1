// The part of a session's calls that was about its own project.
import path from "node:path";
import type { Context } from "../../core/context.js";
import { projectAt } from "../discovery/project.js";
import type { CallStep, LogStep, Session } from "../model.js";
import { simpleCommands } from "../reading/shell-files.js";

export interface ProjectCall extends CallStep {
  /** The simple commands of its line that ran in the project. git's own options are left out. */
  commands: string[];
}

/** The calls among some steps, each with only the files and commands of the project. Without a known folder, all count. */
export async function projectCalls(
  steps: readonly LogStep[],
  { cwd }: Session,
  context: Context,
): Promise<ProjectCall[]> {
  const folders = cwd?.startsWith("/") ? (await projectAt(cwd, context.home)).folders : [];
  // The log may be from another home folder than this one.
  const home = /^\/(?:home|Users)\/[^/]+/.exec(cwd ?? "")?.[0] ?? context.home;
  const locate = (from: string, to: string): string => {
    if (to === "" || to === from) return from;
    return to.startsWith("/") && !to.includes("/..")
      ? to
      : path.resolve(from, to.replace(/^(?:~|\$HOME)(?=\/|$)/, home));
  };
  const isInside = (file: string): boolean =>
    folders.length === 0 || folders.some((folder) => file.startsWith(folder) && (file[folder.length] ?? "/") === "/");
  return steps.flatMap((step) => {
    if (step.role !== "tool") return [];
    const start = locate(cwd ?? "/", step.cwd ?? "");
    let folder = start;
    const commands = simpleCommands(step.command ?? "").flatMap((whole) => {
      const command = whole.replace(/^\( ?| ?\)$/g, "");
      const [, target] = /^(?:cd|pushd) (\S+)/.exec(command) ?? [];
      // A folder in a variable is most often a temporary one.
      if (target) folder = /^\$(?!HOME|\()/.test(target) ? "/" : locate(folder, target);
      const [options = "", moved = ""] = /^git(?: -c \S+| --no-pager| -C (\S+))+/.exec(command) ?? [];
      const ranInside = isInside(locate(folder, moved));
      if (whole.endsWith(")") && !whole.includes("(")) folder = start;
      return ranInside && !target ? [options ? `git${command.slice(options.length)}` : command] : [];
    });
    return [{ ...step, commands, files: step.files.filter((file) => isInside(locate(cwd ?? "/", file.path))) }];
  });
}
