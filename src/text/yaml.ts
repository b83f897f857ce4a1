import { parseDocument } from "yaml";
import { errorMessage, WatchmateError } from "./errors.js";

/** Parses YAML; a fault names its line. The `failsafe` schema keeps every value as text. */
export function parseYaml(text: string, file: string, schema: "core" | "failsafe"): unknown {
  try {
    const document = parseDocument(text, { schema, logLevel: "silent" });
    const [fault] = document.errors;
    if (fault) throw fault;
    return document.toJS({ maxAliasCount: 50 });
  } catch (error) {
    const reason = errorMessage(error).split("\n", 1)[0]?.replace(/:$/, "");
    throw new WatchmateError("bad_yaml", `${file} is not valid YAML: ${reason}.`, "Correct the file.");
  }
}
