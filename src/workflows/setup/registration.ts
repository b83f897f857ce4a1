import fs from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml, patch as patchToml } from "@decimalturn/toml-patch";
import { applyEdits, modify, type ParseError, parse as parseJsonc } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { Registration } from "../../agents/agent.js";
import type { Context } from "../../core/context.js";
import { unlessMissing } from "../../system/files.js";
import { errorMessage, WatchmateError } from "../../text/errors.js";
import { isObject } from "../../text/json.js";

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
    const found = entryIn((await unlessMissing(fs.readFile(file, "utf8"))) ?? "", file, registration);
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
  return [process.execPath, await fs.realpath(process.argv[1] ?? ""), "serve", ...pinned, ...kept];
}

/** Changes only what is run. An agent's own `mcp add` would drop the rest of the entry, such as its keys and approvals. */
export async function updateRegistration(
  registration: Registration,
  { file }: ServerEntry,
  command: readonly string[],
): Promise<void> {
  const edit = file.endsWith(".toml") ? setInToml : setInJson;
  const fields = Object.entries(registration.launchFields(command));
  const text = fields.reduce(
    (changed, [key, value]) => edit(changed, [registration.table, SERVER_NAME, key], value),
    await fs.readFile(file, "utf8"),
  );
  if (!isDeepStrictEqual(entryIn(text, file, registration)?.command, command)) {
    throw new WatchmateError(
      "setup",
      `The entry in ${file} has a form that cannot be edited safely.`,
      "Run `watchmate setup --remove`, then `watchmate setup`.",
    );
  }
  await writeFileAtomic(file, text);
}

/** For an agent without `mcp remove`. Comments and layout stay. */
export async function deleteRegistration(registration: Registration, { file }: ServerEntry): Promise<void> {
  await writeFileAtomic(file, setInJson(await fs.readFile(file, "utf8"), [registration.table, SERVER_NAME], undefined));
}

function setInJson(text: string, keys: string[], value: unknown): string {
  return applyEdits(text, modify(text, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/** Comments and layout stay. */
function setInToml(text: string, keys: string[], value: unknown): string {
  const withValue = (table: unknown, [key, ...rest]: string[]): unknown =>
    key === undefined
      ? value
      : Object.assign(isObject(table) ? table : {}, {
          [key]: withValue(isObject(table) ? table[key] : undefined, rest),
        });
  return patchToml(text, withValue(parseToml(text), keys));
}

function entryIn(text: string, file: string, registration: Registration): ServerEntry | undefined {
  const config = z
    .object({ [registration.table]: z.object({ [SERVER_NAME]: entry }) })
    .safeParse(parseConfig(text.replace(/^\ufeff/, ""), file));
  const found = config.data?.[registration.table]?.[SERVER_NAME];
  return found && { file, command: [found.command, found.args].flat(), enabled: found.enabled };
}

function parseConfig(text: string, file: string): unknown {
  const fault = (detail: string): WatchmateError =>
    new WatchmateError("setup", `${file} cannot be read: ${detail}.`, "Correct the file, then try again.");
  if (file.endsWith(".toml")) {
    try {
      return parseToml(text);
    } catch (error) {
      throw fault(errorMessage(error).split("\n", 1).join(""));
    }
  }
  const errors: ParseError[] = [];
  const config: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw fault(`line ${text.slice(0, errors[0].offset).split("\n").length} is not valid JSON`);
  return config;
}
