import * as z from "zod";
import type { Context } from "../core/context.js";
import { resolvePath } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";
import { type Project, projectAt } from "./discovery/project.js";

export const scopeArguments = {
  cwd: z.string().min(1).max(4096).optional().describe("Project folder; default this one"),
  all_projects: z.boolean().optional(),
};

/** The project that a call is about; undefined for all of them. */
export async function projectInScope(
  args: { cwd?: string | undefined; all_projects?: boolean | undefined },
  context: Context,
): Promise<Project | undefined> {
  if (!args.all_projects) return projectAt(resolvePath(args.cwd ?? ".", context), context.home);
  if (args.cwd) throw new WatchmateError("usage", "cwd and all_projects contradict each other.", "Give one of them.");
  return undefined;
}
