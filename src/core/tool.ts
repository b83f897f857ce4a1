import picocolors from "picocolors";
import * as z from "zod";
import { toWatchmateError, WatchmateError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { isObject } from "../text/json.js";
import { mapStrings, redact } from "../text/redact.js";
import { describeIssues } from "../text/validation.js";
import { coerce } from "./coerce.js";
import { type CallContext, type Context, createContext, type Host } from "./context.js";
import type { JsonSchema } from "./input-schema.js";

export const DEFAULT_MAX_CHARS = 12_000;

export type Style = ReturnType<typeof picocolors.createColors>;

/** How a result is to be shown. */
export interface View {
  /** Colours for a person's terminal; elsewhere they do nothing. */
  style: Style;
  maxChars: number;
  /** Spells a follow-up call as this caller would make it: tool and JSON over MCP, a command line for a person. */
  suggest: (tool: string, args?: Record<string, unknown>) => string;
}

export interface ToolDefinition<Shape extends z.ZodRawShape, Data> {
  name: string;
  effect: "read" | "write" | "destructive";
  /** The tool can send text to a model provider, or set off work beyond this machine. */
  openWorld?: boolean;
  description: string;
  /** An argument named `max_chars` sets the size of the rendered result. */
  input: Shape;
  /** The fields of the result that are not masked, since they are built of the caller's own words and masked text. */
  asGiven?: readonly string[];
  /** The command's words (`cast read`), the arguments that are positional, and what follows `watchmate` in examples. */
  command: {
    name: string;
    positional?: readonly string[];
    examples: readonly string[];
  };
  run(args: z.output<z.ZodObject<Shape>>, context: Context): Promise<Data>;
  /** Pure. The data is already redacted and free of control characters. */
  render(data: Data, view: View): string;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape, Data = unknown> extends ToolDefinition<Shape, Data> {
  schema: z.ZodObject<Shape, z.core.$strict>;
  jsonSchema: JsonSchema;
}

export function defineTool<Shape extends z.ZodRawShape, Data>(
  definition: ToolDefinition<Shape, Data>,
): Tool<Shape, Data> {
  const schema = z.strictObject(definition.input);
  return { ...definition, schema, jsonSchema: z.toJSONSchema(schema, { io: "input" }) };
}

export interface ToolResult<Data> {
  data: Data;
  text: (view?: Partial<Omit<View, "maxChars">>) => string;
  /** The context in which the call ran. */
  context: Context;
}

/** The one way in and out of a tool: validate, run, redact, render, cap. It throws only WatchmateError. */
export async function runTool<Shape extends z.ZodRawShape, Data>(
  tool: Tool<Shape, Data>,
  given: unknown,
  host: Host,
  call: Partial<CallContext> = {},
): Promise<ToolResult<Data>> {
  const notes = new Set<string>();
  try {
    const args = validate(tool, given);
    const maxChars =
      "max_chars" in args && typeof args.max_chars === "number"
        ? args.max_chars
        : (call.maxChars ?? Number.POSITIVE_INFINITY);
    const context = await createContext(host, { ...call, maxChars, note: (line) => void notes.add(line) });
    const found = await tool.run(args, context);
    const noted = notes.size > 0 && isObject(found) ? { ...found, argument_notes: [...notes] } : found;
    const data = masked(noted, args, tool.asGiven);
    const text: ToolResult<Data>["text"] = (view) => {
      const footer = redact(printable([...notes].map((line) => `\n${line}`).join("")));
      const shown = { style: plainStyle, suggest: suggestCall, ...view, maxChars: maxChars - footer.length };
      return cap(tool.render(forDisplay(data), shown), maxChars) + footer;
    };
    return { data, text, context };
  } catch (error) {
    throw safeError(error, [...notes]);
  }
}

/** Any failure as a WatchmateError whose words are fit to show. */
export function safeError(error: unknown, notes: readonly string[] = []): WatchmateError {
  const { code, message, next, retryAfterMs } = toWatchmateError(error);
  const clean = (text: string): string => cap(redact(printable(text)), DEFAULT_MAX_CHARS / 2 - 100);
  return new WatchmateError(code, clean(message), clean([next, ...notes].join(" ").trim()), retryAfterMs);
}

export const plainStyle: Style = picocolors.createColors(false);

export function suggestCall(tool: string, args?: Record<string, unknown>): string {
  return args ? `${tool} ${JSON.stringify(args)}` : tool;
}

/** Redacted data without control characters. Taking them out can join the halves of a secret, so changed text is masked again. */
export function forDisplay<Data>(data: Data): Data {
  return mapStrings(data, (text) => {
    const shown = printable(text);
    return shown === text ? text : redact(shown);
  });
}

/** A text that the caller passed in is no secret from it, and comes back as given. */
function masked<Data>(data: Data, args: unknown, asGiven: readonly string[] = []): Data {
  const given = new Set(textsIn(args));
  const shown = mapStrings(data, (text) => (given.has(text) ? text : redact(text)).toWellFormed());
  const own = isObject(data) ? Object.entries(data).filter(([name]) => asGiven.includes(name)) : [];
  return own.length > 0 ? { ...shown, ...mapStrings(Object.fromEntries(own), (text) => text.toWellFormed()) } : shown;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

export function validate<Shape extends z.ZodRawShape, Data>(
  tool: Tool<Shape, Data>,
  given: unknown,
): z.output<z.ZodObject<Shape>> {
  const parsed = tool.schema.safeParse(isObject(given) ? coerce(given, tool.jsonSchema) : (given ?? {}), {
    reportInput: true,
  });
  if (parsed.success) return parsed.data;
  throw new WatchmateError(
    "usage",
    describeIssues(parsed.error, tool.schema, "argument"),
    `Correct the call to ${tool.name} and try again.`,
  );
}

/** The last resort, for a result that its tool did not fit into the size. An open fence is closed again. */
function cap(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text.toWellFormed();
  const notice = `\n[Cut from ${text.length} characters. Narrow the request, or use --json on the command line for all of it.]`;
  const room = Math.max(0, maxChars - notice.length - 20);
  const lineEnd = text.lastIndexOf("\n", room);
  const kept = text.slice(0, lineEnd > room / 2 ? lineEnd : room).replace(/[\ud800-\udbff]$/, "");
  let open = "";
  for (const [ticks] of kept.matchAll(/^`{3,}/gm)) open = open === "" ? ticks : ticks.length >= open.length ? "" : open;
  return `${kept}${open && `\n${open}`}${notice}`.slice(0, maxChars).toWellFormed();
}
