import path from "node:path";
import { parse } from "jsonc-parser";
import { type Fields, fields } from "./fields.js";
import { readSideFile } from "./side-file.js";

/** The user's own `settings.json` in an agent's folder. It may hold comments. */
export function settingsIn(folder: string): Fields {
  return fields(parse(readSideFile(path.join(folder, "settings.json"))));
}
