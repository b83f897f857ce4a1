import { isObject, parseJson } from "../../text/json.js";

/** Tolerant access to other programs' JSON: a value of the wrong type reads as empty. */
export type Fields = Readonly<Record<string, unknown>>;

const NONE: Fields = {};

export const fields = (value: unknown): Fields => (isObject(value) ? value : NONE);
export const list = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const records = (value: unknown): Fields[] => list(value).filter(isObject);
export const text = (value: unknown): string => (typeof value === "string" ? value : "");

/** The texts of content that is a string, one part, or a list of parts. */
export function textParts(content: unknown): string[] {
  return (Array.isArray(content) ? content : [content])
    .map((part) => text(part) || (fields(part).thought ? "" : text(fields(part).text)))
    .filter(Boolean);
}

export function parseRecord(json: string): Fields | undefined {
  // Most text that is no record is turned away here, since a thrown error costs far more than a parse.
  const trimmed = json.trim();
  const value = /^\{\s*["}]/.test(trimmed) && trimmed.endsWith("}") ? parseJson(trimmed) : undefined;
  return isObject(value) ? value : undefined;
}

/** The last text that `pick` finds in these records. */
export function lastText(all: readonly Fields[], pick: (record: Fields) => unknown): string {
  return all.map((record) => text(pick(record))).findLast(Boolean) ?? "";
}
