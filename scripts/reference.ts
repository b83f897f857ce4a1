import { catalog } from "../src/catalog.js";
import { flagOf } from "../src/commands/flags.js";
import { itemsOf, type JsonSchema, propertiesOf } from "../src/core/input-schema.js";
import type { ToolSummary } from "../src/core/tool-summary.js";
import { toolGroups } from "../tools/index.js";

const INTRODUCTION = `# Tool reference

Generated from the tool definitions by \`npm run docs\`.

Every tool is also a command, and \`watchmate call TOOL 'JSON'\` takes its MCP arguments. Over MCP a result is text of at most 12,000 characters, unless \`max_chars\` asks for more. On the command line \`--json\` prints the data whole, or \`{"error":{"code","message","next"}}\`. A list takes a repeated flag or JSON. Exit status: 0 done, 1 refused or failed, 2 wrong usage.

Arguments are taken as models send them:

- A number, a flag, a list or an object may be given as text, a whole number for a text, and one value for a list. A plain text stands for a question or an answer that has no other field.
- \`null\`, \`""\` and \`[]\` stand for an optional argument that is left out, at any depth. A misspelt name is an error, whatever its value.
- Where this page gives two types, a host is shown only the first, since some model APIs reject a schema with both. Both are accepted.
- \`pane: "1"\` names the session 1. If there is also a pane \`%1\`, the result says so (\`argument_notes\`).
- A text that you passed in comes back unmasked. A call to a tool that is not offered is the protocol error -32602.`;

/** The text of docs/tools.md. */
export function reference(): string {
  const groups = Object.keys(toolGroups).flatMap((group) => [
    `## Group \`${group}\``,
    ...catalog.filter((tool) => tool.group === group).map(section),
  ]);
  return `${[INTRODUCTION, ...groups].join("\n\n")}\n`;
}

function section(tool: ToolSummary): string {
  const schema = tool.input;
  const { name, positional = [], examples } = tool.command;
  const rows = propertiesOf(schema).flatMap(([key, property]) => {
    const fields = propertiesOf(itemsOf(property) ?? {}).map(([field, inner]) =>
      row(`${key}[].${field}`, "", inner, itemsOf(property)?.required?.includes(field)),
    );
    return [
      row(
        key,
        positional.includes(key) ? "positional" : `\`${flagOf(key)}\``,
        property,
        schema.required?.includes(key),
      ),
      ...fields,
    ];
  });
  return [
    `### ${tool.name}`,
    tool.description,
    `Effect: ${tool.effect}. Command: \`watchmate ${name}\`.`,
    ["| argument | command line | type | notes |", "|---|---|---|---|", ...rows].join("\n"),
    ["```sh", ...examples.map((example) => `watchmate ${example}`), "```"].join("\n"),
  ].join("\n\n");
}

function row(key: string, flag: string, property: JsonSchema, required = false): string {
  const preset = property.default === undefined ? "" : `Default \`${JSON.stringify(property.default)}\``;
  const notes = [required && "Required", property.description, preset].filter(Boolean).join(". ");
  return `| ${[`\`${key}\``, flag, typeOf(property), notes].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function typeOf(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((choice) => `\`${choice}\``).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  const items = itemsOf(schema);
  if (items) return `list of ${typeOf(items)}`;
  const bounded = schema.maximum !== undefined && schema.maximum < Number.MAX_SAFE_INTEGER;
  return `${schema.type}${bounded ? `, ${schema.minimum ?? schema.exclusiveMinimum ?? 0} to ${schema.maximum}` : ""}`;
}
