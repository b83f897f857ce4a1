import { z } from "zod";
import type { Context } from "../../src/context.js";
import { type Project, projectAt } from "../../src/sessions/discovery/project.js";
import { WatchmateError } from "../../src/support/errors.js";
import { resolvePath } from "../../src/support/files.js";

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
