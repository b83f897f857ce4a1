import type { z } from "zod";

/** The value, or undefined for text that is not JSON, which the caller counts or reports. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The lines of a JSONL text that fit a schema. Other lines are events that do not concern us. */
export function jsonLinesOf<T>(text: string, schema: z.ZodType<T>): T[] {
  return text.split("\n").flatMap((line) => schema.safeParse(parseJson(line)).data ?? []);
}
