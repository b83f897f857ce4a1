// watchmate's hook in an agent's own settings, beside the user's hooks.
import fs from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Agent } from "../../agents/agent.js";
import type { Context } from "../../core/context.js";
import { shellQuote } from "../../text/format.js";
import { parseConfig, readConfigText, withChanges } from "./config-file.js";
import { serverCommand } from "./registration.js";

/** The agent gives this to a shell. Its end keeps a watchmate that has been removed from showing as an error at every call. */
export async function hookCommand({ id }: Agent, context: Context): Promise<string> {
  const [node = "", program = "", , ...flags] = await serverCommand(context);
  return `${[node, program, "hook", id, ...flags].map(shellQuote).join(" ")} || true`;
}

/** Ours is known by its words, wherever the package was then. */
function isOursFor({ id }: Agent): (command: string) => boolean {
  return (command) => new RegExp(`(?:watchmate|cli\\.js)['"]? hook ${id}(?: |$)`).test(command);
}

/** Puts the hook in or takes it out. Gives the file, if that changes it. */
export async function installHook(
  agent: Agent,
  { remove, dryRun }: { remove: boolean; dryRun: boolean },
  context: Context,
): Promise<string | undefined> {
  const settings = await agent.hook?.settings();
  if (!settings) return undefined;
  const file = settings.file(context);
  const text = await readConfigText(file);
  const command = remove ? undefined : await hookCommand(agent, context);
  const changes = settings.changes(parseConfig(text, file), isOursFor(agent), command);
  if (changes.length === 0 || dryRun) return changes.length > 0 ? file : undefined;
  await fs.mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, withChanges(text, file, changes));
  return file;
}

/** Undefined for an agent that has no hook. */
export async function hookState(agent: Agent, context: Context) {
  const settings = await agent.hook?.settings();
  if (!settings) return undefined;
  const file = settings.file(context);
  const config = parseConfig(await readConfigText(file), file);
  const commands = Object.values(settings.commandsIn(config, isOursFor(agent)));
  return { file, commands, wanted: await hookCommand(agent, context), disabledBy: settings.disabledBy(config) };
}
