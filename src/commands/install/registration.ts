import fs from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { Context } from "../../context.js";
import { errorMessage, WatchmateError } from "../../support/errors.js";
import { unlessMissing } from "../../support/files.js";
import { type AgentHost, SERVER_NAME } from "./agents.js";

/** watchmate's entry in an agent's config file. */
export interface Registration {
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

export async function readRegistration(agent: AgentHost, context: Context): Promise<Registration | undefined> {
  for (const file of agent.files(context)) {
    const found = entryIn((await unlessMissing(fs.readFile(file, "utf8"))) ?? "", file, agent);
    if (found) return found;
  }
  return undefined;
}

const PINNED_FLAGS = ["--config", "--state-dir", "--clarifications-dir"];

/**
 * What an agent should run. The config file and the folders are pinned because hosts differ in the environment that
 * they pass, and all agents must share one policy and one set of questions. Flags that the user added are kept.
 */
export async function serverCommand(context: Context, existing?: Registration): Promise<string[]> {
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
  agent: AgentHost,
  { file }: Registration,
  command: readonly string[],
): Promise<void> {
  const edit = file.endsWith(".toml") ? setInToml : setInJson;
  const fields = Object.entries(agent.launchFields(command));
  const text = fields.reduce(
    (changed, [key, value]) => edit(changed, [agent.table, SERVER_NAME, key], value),
    await fs.readFile(file, "utf8"),
  );
  if (!isDeepStrictEqual(entryIn(text, file, agent)?.command, command)) {
    throw new WatchmateError(
      "setup",
      `The entry in ${file} has a form that cannot be edited safely.`,
      "Run `watchmate setup --remove`, then `watchmate setup`.",
    );
  }
  await writeFileAtomic(file, text);
}

/** For an agent without `mcp remove`. Comments and layout stay. */
export async function deleteRegistration(agent: AgentHost, { file }: Registration): Promise<void> {
  await writeFileAtomic(file, setInJson(await fs.readFile(file, "utf8"), [agent.table, SERVER_NAME], undefined));
}

function setInJson(text: string, keys: string[], value: unknown): string {
  return applyEdits(text, modify(text, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/** No TOML library keeps comments, so the one line is replaced in the text. JSON's strings and lists are valid TOML. */
function setInToml(text: string, [table, name, key]: string[], value: unknown): string {
  const section = new RegExp(String.raw`^\[${table}\.${name}\].*(?:\r?\n(?!\s*\[).*)*`, "m");
  const line = new RegExp(String.raw`^${key}\s*=\s*(?:\[(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'\]])*\]|.*)`, "m");
  return text.replace(section, (body) => body.replace(line, () => `${key} = ${JSON.stringify(value)}`));
}

function entryIn(text: string, file: string, agent: AgentHost): Registration | undefined {
  const config = z
    .object({ [agent.table]: z.object({ [SERVER_NAME]: entry }) })
    .safeParse(parseConfig(text.replace(/^\ufeff/, ""), file));
  const found = config.data?.[agent.table]?.[SERVER_NAME];
  return found && { file, command: [found.command, found.args].flat(), enabled: found.enabled };
}

function parseConfig(text: string, file: string): unknown {
  const fault = (detail: string): WatchmateError =>
    new WatchmateError("setup", `${file} cannot be read: ${detail}.`, "Correct the file, then try again.");
  if (file.endsWith(".toml")) {
    try {
      return parseToml(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      throw fault(errorMessage(error).split("\n", 1).join(""));
    }
  }
  const errors: ParseError[] = [];
  const config: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw fault(`line ${text.slice(0, errors[0].offset).split("\n").length} is not valid JSON`);
  return config;
}
