// An agent's own config file, in JSON with comments or in TOML. An edit keeps its comments and layout.
import fs from "node:fs/promises";
import { parse as parseToml, patch as patchToml, stringify as stringifyToml } from "@decimalturn/toml-patch";
import { applyEdits, modify, type ParseError, parse as parseJsonc } from "jsonc-parser";
import type { ConfigChange } from "../../agents/kit/tool-approvals.js";
import { unlessMissing } from "../../system/files.js";
import { errorMessage, WatchmateError } from "../../text/errors.js";
import { isObject } from "../../text/json.js";

/** Empty for a file that is not there. */
export async function readConfigText(file: string): Promise<string> {
  return (await unlessMissing(fs.readFile(file, "utf8"))) ?? "";
}

export function parseConfig(given: string, file: string): unknown {
  const text = given.replace(/^\ufeff/, "");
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

export function withChanges(text: string, file: string, changes: readonly ConfigChange[]): string {
  return changes.reduce((changed, { keys, value, whole }) => {
    if (file.endsWith(".toml")) {
      const config = withValue(parseConfig(changed, file), keys, value);
      return whole ? stringifyToml(config) : patchToml(changed, config);
    }
    return applyEdits(changed, modify(changed, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  }, text);
}

function withValue(table: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const before = isObject(table) ? table : {};
  const inner = withValue(before[key], rest, value);
  return Object.fromEntries(Object.entries({ ...before, [key]: inner }).filter(([, each]) => each !== undefined));
}
