import { Scalar, stringify } from "yaml";
import { parseYaml } from "../text/yaml.js";
import { quoteProse } from "./prose.js";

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
  // As a block, a text of nothing but spaces and line breaks would lose its spaces.
  const quoteBlank = (_: unknown, value: unknown): unknown =>
    typeof value === "string" && /^\s+$/.test(value)
      ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE })
      : value;
  return stringify(data, quoteBlank, {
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
