import { catalog } from "../src/catalog.js";
import { itemsOf, type JsonSchema, propertiesOf } from "../src/core/input-schema.js";
import type { ToolSummary } from "../src/core/tool-summary.js";
import { toolGroups } from "../tools/index.js";

const INTRODUCTION = `# Tool reference

Generated from the tool definitions by \`npm run docs\`.

Every tool is also a command. An argument such as \`wait_seconds\` is the flag \`--wait-seconds\`, and a list takes a repeated flag or JSON. \`watchmate call TOOL 'JSON'\` takes the MCP arguments. \`--json\` prints the data whole, or \`{"error":{"code","message","next"}}\`. The exit status is 0 when done, 1 when refused or failed, and 2 for wrong usage.

- Over MCP a result is text of at most 12,000 characters, unless \`max_chars\` asks for more. Text that you passed in comes back unmasked.
- A number, a flag, a list or an object may be given as text, and one value for a list. Plain text stands for a question or an answer.
- \`null\`, \`""\` and \`[]\` mean "not given". A misspelt name is an error.
- Of two types, a host is shown only the first, since some model APIs reject both.
- \`pane: "1"\` names the session 1, not the pane \`%1\`.`;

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
    const items = itemsOf(property) ?? {};
    const fields = propertiesOf(items).map(([field, inner]) =>
      row(`${key}[].${field}`, inner, items.required?.includes(field)),
    );
    return [row(key, property, schema.required?.includes(key)), ...fields];
  });
  const usage = ["watchmate", name, ...positional.map((key) => key.toUpperCase())].join(" ");
  return [
    `### ${tool.name}`,
    tool.description,
    `Effect: ${tool.effect}. Command: \`${usage}\`.`,
    ["| argument | type | notes |", "|---|---|---|", ...rows].join("\n"),
    ["```sh", ...examples.map((example) => `watchmate ${example}`), "```"].join("\n"),
  ].join("\n\n");
}

function row(key: string, property: JsonSchema, required = false): string {
  const preset = property.default === undefined ? "" : `Default \`${JSON.stringify(property.default)}\``;
  const notes = [required && "Required", property.description, preset].filter(Boolean).join(". ");
  return `| ${[`\`${key}\``, typeOf(property), notes].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function typeOf(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((choice) => `\`${choice}\``).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  const items = itemsOf(schema);
  if (items) return `list of ${typeOf(items)}`;
  const bounded = schema.maximum !== undefined && schema.maximum < Number.MAX_SAFE_INTEGER;
  return `${schema.type}${bounded ? `, ${schema.minimum ?? schema.exclusiveMinimum ?? 0} to ${schema.maximum}` : ""}`;
}
