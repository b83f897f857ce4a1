import { type Command, Option } from "commander";
import { loadTool } from "../../tools/index.js";
import { itemsOf, type JsonSchema, propertiesOf } from "../core/input-schema.js";
import type { ToolSummary } from "../core/tool-summary.js";
import { argumentValue, flagOf, summaryOf } from "./flags.js";
import { action, withExamples } from "./invocation.js";

const GROUPS: Record<string, { description: string; example: string }> = {
  cast: { description: "Read, analyse and mark asciinema recordings.", example: "cast analyze run.cast" },
  session: { description: "Read and search the agents' session logs.", example: "session context" },
};

/** Makes a tool's command: its subject is positional and every other argument is a flag. */
export function addToolCommand(program: Command, tool: ToolSummary): void {
  const { name, positional = [], examples } = tool.command;
  const command = commandAt(program, name)
    .description(tool.description)
    .summary(tool.description.split(/(?<=\.) /, 1)[0] ?? "");
  const schema = tool.input;
  const properties = new Map(propertiesOf(schema));
  for (const key of positional) {
    const property = properties.get(key) ?? {};
    const word = property.type === "array" ? `${key}...` : key;
    command.argument(schema.required?.includes(key) ? `<${word}>` : `[${word}]`, helpOf(property));
  }
  for (const [key, property] of properties) {
    if (!positional.includes(key)) addFlag(command, key, property);
  }
  withExamples(command, examples);
  action(command, async ({ call, print }) => print(await call(await loadTool(tool.name), argumentsOf(command, tool))));
}

/** The command with these words, such as `cast read`; it is made if it is not there yet. */
export function commandAt(program: Command, name: string): Command {
  return name.split(" ").reduce((parent, word) => {
    const existing = parent.commands.find((command) => command.name() === word);
    if (existing) return existing;
    const group = parent === program ? GROUPS[word] : undefined;
    const command = parent.command(word);
    return group ? withExamples(command.description(group.description), [group.example]) : command;
  }, program);
}

/** The tool's arguments, as given on its command's line. */
export function argumentsOf(command: Command, { name }: { name: string }): Record<string, unknown> {
  const tool = summaryOf(name);
  const { positional = [] } = tool.command;
  const entries = propertiesOf(tool.input).flatMap(([key, property]): [string, unknown][] => {
    const given: string | string[] | boolean | undefined = positional.includes(key)
      ? command.processedArgs[positional.indexOf(key)]
      : command.getOptionValue(new Option(flagOf(key)).attributeName());
    if (typeof given === "boolean") return [[key, given]];
    const words = [given ?? []].flat();
    return words.length === 0 ? [] : [[key, argumentValue(words, property, key)]];
  });
  return Object.fromEntries(entries);
}

function addFlag(command: Command, key: string, property: JsonSchema): void {
  if (property.type === "boolean") {
    command.option(flagOf(key), helpOf(property));
    // Leaving a flag out is its opposite, unless it is on by default or the config decides.
    const worthShowing = property.default === true || key === "llm";
    command.addOption(new Option(flagOf(`no_${key}`), `the opposite of ${flagOf(key)}`).hideHelp(!worthShowing));
    return;
  }
  const placeholder =
    property.type === "number" || property.type === "integer"
      ? "number"
      : itemsOf(property)?.type === "object"
        ? "json"
        : "value";
  command.option(`${flagOf(key)} <${placeholder}>`, helpOf(property), (word: string, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    word,
  ]);
}

function helpOf(property: JsonSchema): string {
  const choices = property.enum ?? itemsOf(property)?.enum;
  const notes = [
    choices?.join(", "),
    property.default === undefined || property.default === false ? "" : `default ${JSON.stringify(property.default)}`,
  ].filter(Boolean);
  return [property.description, notes.length > 0 ? `(${notes.join("; ")})` : ""].filter(Boolean).join(" ");
}
