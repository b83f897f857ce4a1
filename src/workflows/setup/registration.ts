import fs from "node:fs/promises";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import type { Registration } from "../../agents/agent.js";
import type { Context } from "../../core/context.js";
import { lastingNodePath } from "../../system/node-path.js";
import { WatchmateError } from "../../text/errors.js";
import { parseConfig, readConfigText, withChanges } from "./config-file.js";

export const SERVER_NAME = "watchmate";

/** watchmate's entry in an agent's config file. */
export interface ServerEntry {
  file: string;
  /** The program and its arguments. */
  command: string[];
  enabled: boolean;
}

const entry = z.object({
  command: z.union([z.string(), z.array(z.string())]).default([]),
  args: z.array(z.string()).default([]),
  enabled: z.boolean().catch(true),
});

export async function readRegistration(registration: Registration, context: Context): Promise<ServerEntry | undefined> {
  for (const file of registration.files(context)) {
    const found = entryIn(await readConfigText(file), file, registration);
    if (found) return found;
  }
  return undefined;
}

const PINNED_FLAGS = ["--config", "--state-dir", "--clarifications-dir"];

/**
 * What an agent should run. The config file and the folders are pinned because hosts differ in the environment that
 * they pass, and all agents must share one policy and one set of questions. Flags that the user added are kept.
 */
export async function serverCommand(context: Context, existing?: ServerEntry): Promise<string[]> {
  const socket = context.options.tmuxSocket || context.env.WATCHMATE_TMUX_SOCKET ? context.tmuxSocket : undefined;
  const replaced = socket ? [...PINNED_FLAGS, "--tmux-socket"] : PINNED_FLAGS;
  const earlier = existing?.command.includes("serve")
    ? existing.command.slice(existing.command.indexOf("serve") + 1)
    : [];
  const kept = earlier.filter(
    (word, at) => !replaced.includes(word.split("=", 1)[0] ?? "") && !replaced.includes(earlier[at - 1] ?? ""),
  );
  const values = [context.configFile, context.stateDir, context.clarificationsDir, socket];
  const pinned = replaced.flatMap((flag, at) => [flag, values[at] ?? ""]);
  return [lastingNodePath(context.env), await fs.realpath(process.argv[1] ?? ""), "serve", ...pinned, ...kept];
}

/** Changes only what is run. An agent's own `mcp add` would drop the rest of the entry, such as its keys and approvals. */
export async function updateRegistration(
  registration: Registration,
  { file }: Pick<ServerEntry, "file">,
  command: readonly string[],
): Promise<void> {
  const changes = Object.entries(registration.launchFields(command)).map(([key, value]) => ({
    keys: [registration.table, SERVER_NAME, key],
    value,
  }));
  const text = withChanges(await readConfigText(file), file, changes);
  if (!isDeepStrictEqual(entryIn(text, file, registration)?.command, command)) {
    throw new WatchmateError(
      "setup",
      `The entry in ${file} has a form that cannot be edited safely.`,
      "Run `watchmate setup --remove`, then `watchmate setup`.",
    );
  }
  await fs.mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, text);
}

/** For an agent without `mcp remove`. Comments and layout stay. */
export async function deleteRegistration(registration: Registration, { file }: ServerEntry): Promise<void> {
  await writeFileAtomic(
    file,
    withChanges(await readConfigText(file), file, [{ keys: [registration.table, SERVER_NAME], value: undefined }]),
  );
}

function entryIn(text: string, file: string, registration: Registration): ServerEntry | undefined {
  const config = z
    .object({ [registration.table]: z.object({ [SERVER_NAME]: entry }) })
    .safeParse(parseConfig(text, file));
  const found = config.data?.[registration.table]?.[SERVER_NAME];
  return found && { file, command: [found.command, found.args].flat(), enabled: found.enabled };
}
