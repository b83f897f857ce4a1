// Reads a makefile without running anything. No condition is evaluated: every branch counts.
import { wordsIn } from "../../text/word-set.js";
import { expandMake, indexOutsideReferences, type MakeExpansion } from "./make-values.js";

export interface MakeRule {
  targets: string[];
  prerequisites: string[];
  /** Its lines, not yet expanded. */
  recipe: string[];
}

export interface Makefile {
  rules: MakeRule[];
  /** More than one value where a condition or a target decides. */
  variables: Map<string, string[]>;
}

const MAX_VALUES = 8;
const MAX_VALUE_CHARS = 50_000;
const MODIFIERS = /^(?:(?:export|override|private)\s+)+/;

/** Adds what a text defines to `makefile`. `include` is called with each file that it includes. */
export function parseMakefile(
  text: string,
  makefile: Makefile,
  context: MakeExpansion,
  include: (name: string) => void,
): void {
  const expand = (source: string): string => expandMake(source, context);
  const assign = (line: string, equals: number, conditional: boolean): void => {
    const [, name = "", operator = ""] = /^(.*?)(:{1,3}|[?+!]|)$/s.exec(line.slice(0, equals)) ?? [];
    const key = expand(name.trim().replace(MODIFIERS, ""));
    const written = operator === "!" ? `$(shell ${line.slice(equals + 1)})` : line.slice(equals + 1).trim();
    const value = /[:!]/.test(operator) ? expand(written).replaceAll("$", "$$$$") : written;
    const before = makefile.variables.get(key) ?? [];
    const now = operator === "+" && before.length > 0 ? before.map((each) => `${each} ${value}`) : [value];
    const values = [...new Set(conditional || operator === "?" ? [...before, ...now] : now)];
    if (values.length > MAX_VALUES || values.some(({ length }) => length > MAX_VALUE_CHARS)) context.givesUp();
    else makefile.variables.set(key, values);
  };

  const lines = text.split(/(?<!\\)\n/);
  // A recipe that follows a condition belongs to the rule of each of its branches.
  let current: MakeRule[] = [];
  let conditions = 0;
  for (let at = 0; at < lines.length; at++) {
    const raw = lines[at] ?? "";
    if (raw.startsWith("\t") && current.length > 0) {
      for (const rule of current) rule.recipe.push(raw.slice(1));
      continue;
    }
    const joined = raw.replaceAll("\\\n", " ");
    const line = joined.replace(/(?<!\\)#.*/s, "").trim();
    const [word = ""] = line.replace(MODIFIERS, "").split(/[\s(]/, 1);
    const mark = indexOutsideReferences(line, ":=");
    if (!line) continue;
    if (/^(?:ifn?(?:eq|def)|else|endif)$/.test(word)) {
      conditions += word === "endif" ? -1 : word === "else" ? 0 : 1;
      expand(line);
    } else if (word === "define") {
      const start = at + 1;
      do at++;
      while (at < lines.length && !/^\s*endef\b/.test(lines[at] ?? ""));
      const name = line.replace(/^.*?define\s+/, "").replace(/=$/, "");
      assign(`${name}=${lines.slice(start, at).join("\n")}`, name.length, conditions > 0);
    } else if (/^(?:[-s]?include)$/.test(word) && mark < 0) {
      for (const name of wordsIn(expand(line.slice(word.length)))) include(name);
    } else if (mark < 0) {
      // A reference that stands alone may expand to rules.
      if (expand(line).trim() && !/^(?:(?:un)?export|vpath|undefine)\b/.test(line)) context.givesUp();
    } else if (/^:{0,3}=/.test(line.slice(mark))) {
      assign(line, line.indexOf("=", mark), conditions > 0);
      if (conditions === 0) current = [];
    } else {
      const rest = line.slice(mark).replace(/^:+/, "");
      const end = indexOutsideReferences(rest, ";=");
      if (rest[end] === "=") assign(rest, end, true);
      else {
        const names = (source: string): string[] => namesAmong(expand(source));
        const recipe = end < 0 ? [] : [joined.slice(joined.indexOf(";", mark) + 1)];
        const rule = {
          targets: names(line.slice(0, mark)),
          prerequisites: names(end < 0 ? rest : rest.slice(0, end)),
          recipe,
        };
        makefile.rules.push(rule);
        current = conditions > 0 ? [...current.filter((each) => each.recipe.length === 0).slice(-8), rule] : [rule];
      }
    }
  }
}

/** A command that lists files names no target that is not a file, so it is left out. */
function namesAmong(text: string): string[] {
  return wordsIn(text.replace(/\$\((?:find|ls|git ls-files) [^()]{0,500}\)|[|:&]/g, " ")).map((name) =>
    name.replace(/^\.\//, ""),
  );
}
