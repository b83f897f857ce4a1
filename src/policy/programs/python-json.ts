// Agents often pick a field out of JSON with a line of Python. This tells such a line from all other code.
import { wordSet } from "../../text/word-set.js";
import { isOpen } from "../shell/open-value.js";

const ATTRIBUTES = wordSet(`
  load loads dumps stdin read get items keys values join split strip lower upper startswith endswith replace append`);
/** With only `json` and `sys` imported, these are the only names that reach anything but the input. */
const WAYS_OUT = wordSet(`
  import from class open eval exec compile getattr setattr delattr globals locals vars breakpoint help license credits
  copyright`);

/** Strings are read as if they were code, so that nothing can hide in one. */
export function onlyPrintsJson(code: string): boolean {
  const rest = code.replace(/(?<=^|[;\n])\s*import (?:json|sys)(?:, ?(?:json|sys))*(?=[;\n])/g, "");
  if (rest === code || isOpen(code) || /__|[^\n\t -~]|\\\n/.test(rest)) return false;
  const attributes = [...rest.matchAll(/\.(?!\d)(\w*)/g)].map(([, name = ""]) => name);
  return (
    attributes.every((name) => ATTRIBUTES.has(name)) && !rest.match(/[a-z_]\w*/gi)?.some((name) => WAYS_OUT.has(name))
  );
}
