import fs from "node:fs";
import { agentsWith } from "../agents/index.js";
import type { DirectSession } from "../agents/kit/direct.js";
import type { Context } from "../core/context.js";
import { withHooks } from "./hook.js";

/** Every running session that an agent tells of through a channel of its own, with or without a pane. */
export async function directSessions(context: Context): Promise<DirectSession[]> {
  const sources = agentsWith("direct").filter(({ direct }) => fs.existsSync(direct.sign(context)));
  const listed = await Promise.all(sources.map(async ({ direct }) => (await direct.load())(context)));
  // An agent that watchmate runs as a model works in the cache.
  return withHooks(listed.flat(), context).filter(({ cwd }) => !cwd?.startsWith(`${context.cacheDir}/`));
}
