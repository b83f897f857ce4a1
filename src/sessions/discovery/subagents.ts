import type { Context } from "../../core/context.js";
import type { Session } from "../model.js";
import { sourceOf } from "../sources.js";
import { sessionsInFiles } from "./catalog.js";
import { findLogFiles } from "./log-files.js";

const MAX_DEPTH = 2;

/** The subagents below a session, at any depth, whose logs have changed since a time. Oldest first. `atMs` is when they ran. */
export async function subagentsOf(
  session: Session,
  sinceMs: number,
  context: Context,
  atMs = context.now(),
): Promise<Session[]> {
  const source = await sourceOf(session.agent);
  if (!source) return [];
  const layout = { depth: MAX_DEPTH, file: source.layout.file };
  const files = source.database
    ? [session.path]
    : await findLogFiles(source.subagentFolders?.(session, atMs) ?? [], { layout }, []);
  const near = (await sessionsInFiles(files, session.agent, context, [])).filter(({ parent }) => parent);
  const family = new Set([session.id]);
  for (const member of family) for (const { id, parent } of near) if (parent === member) family.add(id);
  return near
    .filter(({ id, updatedMs, internal }) => id !== session.id && family.has(id) && updatedMs >= sinceMs && !internal)
    .sort((a, b) => (a.startedMs ?? 0) - (b.startedMs ?? 0));
}
