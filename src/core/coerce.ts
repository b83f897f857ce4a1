// Arguments as models and hosts really send them. What cannot be read for certain is passed on, for validation to report.
import { isObject, parseJson } from "../text/json.js";
import { itemsOf, type JsonSchema, propertiesOf, typesOf } from "./input-schema.js";

const DECIMAL = /^\s*-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** A value in the type that its schema asks for. One that already has that type keeps it. */
export function coerce(value: unknown, schema: JsonSchema): unknown {
  const types = typesOf(schema);
  if (types.includes("array")) return asList(value, itemsOf(schema) ?? {});
  if (types.includes("object")) return asObject(value, schema);
  const takesNumber = types.includes("number") || types.includes("integer");
  // A fraction is not made text, since 1.10 has become 1.1 by now.
  if (typeof value === "number") return !takesNumber && types.includes("string") ? wholeAsText(value) : value;
  if (typeof value !== "string" || types.includes("string")) return value;
  if (takesNumber && DECIMAL.test(value)) return Number(value);
  return types.includes("boolean") ? (flagIn(value) ?? value) : value;
}

/** The flag that a value is or spells. */
export function flagIn(value: unknown): boolean | undefined {
  const word = typeof value === "string" ? value.trim().toLowerCase() : value;
  return word === true || word === "true" ? true : word === false || word === "false" ? false : undefined;
}

function wholeAsText(value: number): string | number {
  return Number.isSafeInteger(value) ? String(value) : value;
}

function asList(value: unknown, items: JsonSchema): unknown {
  const list = typeof value === "string" ? listIn(value, items) : value === null ? undefined : [value].flat();
  return list?.filter((item) => item !== null && item !== "").map((item) => coerce(item, items)) ?? value;
}

/** Text that sets out to be a list and is not valid JSON must not pass for one item. */
function listIn(text: string, items: JsonSchema): unknown[] | undefined {
  const parsed = parseJson(text);
  if (Array.isArray(parsed)) return parsed;
  if (/^\s*\[\s*["'{]/.test(text)) return undefined;
  return items.enum ? text.split(",").map((word) => word.trim()) : [text];
}

function asObject(value: unknown, schema: JsonSchema): unknown {
  const properties = new Map(propertiesOf(schema));
  const given = typeof value === "string" ? objectIn(value, schema) : value;
  if (!isObject(given)) return given;
  const entries = Object.entries(given).flatMap(([name, inner]) => {
    const property = properties.get(name);
    // A misspelt name stays, whatever its value, and so is reported.
    if (!property) return [[name, inner]];
    const optional = !schema.required?.includes(name);
    if (inner === undefined || (optional && isPlaceholder(inner, property))) return [];
    const coerced = coerce(inner, property);
    return optional && isPlaceholder(coerced, property) ? [] : [[name, coerced]];
  });
  return Object.fromEntries(entries);
}

/** Plain text stands for an object that needs only one field, such as a question for its `text`. */
function objectIn(text: string, { required = [] }: JsonSchema): unknown {
  if (/^\s*\{/.test(text)) return parseJson(text) ?? text;
  const [only, ...others] = required;
  return only && others.length === 0 ? { [only]: text } : text;
}

/** What models put into an argument that they do not use. */
function isPlaceholder(value: unknown, schema: JsonSchema): boolean {
  if (value === "" || value === null || (Array.isArray(value) && value.length === 0)) return true;
  return value === "null" && (schema.enum !== undefined || !typesOf(schema).includes("string"));
}
