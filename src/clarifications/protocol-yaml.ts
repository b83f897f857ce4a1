import { stringify } from "yaml";
import { parseYaml } from "../text/yaml.js";

const OPENING = /^\[CLARIFICATION_\w+\]\s*$/m;
const CLOSING = /^\[(?:\/|END_)CLARIFICATION_?\w*\]\s*$/m;
const CODE_FENCE = /^```\w*\s*$/;

/** The data of a protocol file as people and agents write it. Every value stays text, so `1.10` and `no` survive. */
export function parseProtocol(text: string, file: string): unknown {
  // Blanked and not removed, so that an error names the right line.
  const lines = text
    .split("\n")
    .map((line) => (OPENING.test(line) || CLOSING.test(line) || CODE_FENCE.test(line) ? "" : line));
  return parseYaml(quoteProse(lines).join("\n"), file, "failsafe");
}

/** Written so that a YAML 1.1 reader, such as Python's, also takes `no` and `1.10` for text. */
export function stringifyProtocol(data: object): string {
  return stringify(data, {
    compat: "yaml-1.1",
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    blockQuote: "literal",
    aliasDuplicateObjects: false,
  });
}

/** How sure it is that a file's writer has finished, going by its text alone. */
export function endingOf(text: string): "closed" | "line" | "open" {
  if (CLOSING.test(text)) return "closed";
  if (OPENING.test(text)) return "open";
  return text.endsWith("\n") || /(?:["']|resume_signal: \w+)$/.test(text.slice(-40)) ? "line" : "open";
}

const PROSE =
  /^( *(?:- +)?)(answer|text|context|reasoning|additional_context|reason|current_assumption): +([^\s"'|>[{].*)$/;

/** Plain YAML cuts `use colour #fff` at the hash and rejects `use this: that`. In a field of prose, both are meant as text. */
function quoteProse(lines: readonly string[]): string[] {
  let blockIndent: number | undefined;
  return lines.map((line, index) => {
    const indent = line.search(/\S/);
    if (blockIndent !== undefined && (indent < 0 || indent > blockIndent)) return line;
    blockIndent = blockParentIndent(line);
    const [, lead = "", key, rest] = PROSE.exec(line) ?? [];
    const continues =
      (lines[index + 1] ?? "").search(/[^\s#]/) > lead.length && !lines[index + 1]?.trimStart().startsWith("#");
    if (rest === undefined || continues || /^# /.test(rest) || !/(?:^| )#|:(?: |$)|^[`@%*!&]/.test(rest)) return line;
    // Two spaces, a hash and a space are how a real comment is written.
    return `${lead}${key}: ${JSON.stringify(rest.split("  # ", 1)[0]?.trimEnd())}`;
  });
}

/** For a line that opens a block scalar, the indentation that its content must exceed. */
function blockParentIndent(line: string): number | undefined {
  const [, spaces = "", dash = "", key] = /^( *)(- +)?(\w+: +)?[|>][\d+-]{0,2}(?: +#.*| *)$/.exec(line) ?? [];
  return key ? spaces.length + dash.length : dash ? spaces.length : undefined;
}
