import { isScalar, isSeq, parseDocument } from "yaml";
import { errorMessage, WatchmateError } from "./errors.js";

/** Parses YAML; a fault names its line. The `failsafe` schema keeps every value as text, and so are the items of the top-level lists in `names`. */
export function parseYaml(
  text: string,
  file: string,
  schema: "core" | "failsafe",
  names: readonly string[] = [],
): unknown {
  try {
    const document = parseDocument(text, { schema, logLevel: "silent" });
    const [fault] = document.errors;
    if (fault) throw fault;
    for (const item of names.map((key) => document.get(key)).flatMap((list) => (isSeq(list) ? list.items : [])))
      if (isScalar(item)) item.value = item.source;
    return document.toJS({ maxAliasCount: 50 });
  } catch (error) {
    const reason = errorMessage(error).split("\n", 1)[0]?.replace(/:$/, "");
    throw new WatchmateError("bad_yaml", `${file} is not valid YAML: ${reason}.`, "Correct the file.");
  }
}
