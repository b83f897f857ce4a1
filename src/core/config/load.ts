import fs from "node:fs/promises";
import path from "node:path";
import * as z from "zod";
import { readSmallText, unlessMissing } from "../../system/files.js";
import { errorCode, WatchmateError } from "../../text/errors.js";
import { describeIssues } from "../../text/validation.js";
import { webSettings } from "./addresses.js";
import { approvalSettings } from "./approvals.js";
import { clarificationSettings } from "./clarifications.js";
import { modelSettings } from "./models.js";
import { paneSettings } from "./panes.js";

const MAX_CONFIG_BYTES = 256 * 1024;

const schemaOf = (backendNames: readonly string[]) =>
  z.strictObject({
    version: z.literal(1, "this release reads version 1; upgrade watchmate").default(1),
    state_dir: z.string().min(1).optional(),
    ...paneSettings,
    ...approvalSettings,
    ...modelSettings(backendNames),
    ...clarificationSettings,
    ...webSettings,
  });

/** The owner's config file with its defaults filled in. The environment has no part in it. */
export type Config = z.output<ReturnType<typeof schemaOf>>;

/** The config is read for each call, and building its schema costs more than that. */
const schemas = new WeakMap<readonly string[], ReturnType<typeof schemaOf>>();

/** A missing file gives the defaults. A faulty one is an error: a misspelt policy must not quietly become the default. */
export async function loadConfig(file: string, backendNames: readonly string[]): Promise<Config> {
  const configFile = schemas.get(backendNames) ?? schemaOf(backendNames);
  schemas.set(backendNames, configFile);
  const settings = await readSettings(file);
  const parsed = configFile.safeParse(settings, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new WatchmateError(
    "config",
    `${file}: ${describeIssues(parsed.error, configFile, "setting")}`,
    "Correct the file.",
  );
}

async function readSettings(file: string): Promise<unknown> {
  let text: string;
  try {
    text = await readSmallText(file, "config file", MAX_CONFIG_BYTES);
  } catch (error) {
    if (errorCode(error) !== "not_found") throw error;
    await refuseDanglingLink(file);
    return {};
  }
  const { parseYaml } = await import("../../text/yaml.js");
  // A session may be named 007, which is not the number 7.
  return withoutEmptyKeys(parseYaml(text, file, "core", ["exclude_sessions", "tmux_sockets"]) ?? {});
}

/** A link that leads nowhere, at the file or at a folder above it, means that the owner's settings are out of reach. */
async function refuseDanglingLink(file: string): Promise<void> {
  if (!(await unlessMissing(fs.lstat(file)))) return refuseDanglingLink(path.dirname(file));
  if (await unlessMissing(fs.stat(file))) return;
  throw new WatchmateError(
    "config",
    `${file} is a link to ${await fs.readlink(file)}, which is not there, so the config file cannot be read.`,
    "Restore its target, or remove the link.",
  );
}

/** A heading whose entries are all commented out reads as null, and means "the defaults". */
function withoutEmptyKeys(value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => (inner === null ? [] : [[key, withoutEmptyKeys(inner)]])),
  );
}
