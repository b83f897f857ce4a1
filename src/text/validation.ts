import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { clip } from "./format.js";
import { redact } from "./redact.js";

const MAX_ISSUES = 5;

/** Says for each fault which `noun` (argument, setting) it is in, what was expected and what arrived. Parse with `reportInput`. */
export function describeIssues(error: z.ZodError, schema: z.ZodType, noun: string): string {
  // A misspelt name also shows up as a missing one, so it goes first.
  const issues = error.issues.toSorted(
    (a, b) => Number(b.code === "unrecognized_keys") - Number(a.code === "unrecognized_keys"),
  );
  const shown = issues.slice(0, MAX_ISSUES).map((issue) => describeIssue(issue, schema, noun));
  return [...shown, ...(issues.length > MAX_ISSUES ? [`(${issues.length - MAX_ISSUES} more faults.)`] : [])].join(" ");
}

function describeIssue(issue: z.core.$ZodIssue, schema: z.ZodType, noun: string): string {
  const place = toDotPath(issue.path);
  if (issue.code === "unrecognized_keys") {
    const valid = keysAt(schema, issue.path);
    const unknown = clip(issue.keys.join(", "), 200);
    return `Unknown ${noun} ${unknown}${place && ` in ${place}`}.${valid.length > 0 ? ` Valid: ${valid.join(", ")}.` : ""}`;
  }
  if (issue.input === undefined && issue.code !== "custom") return `The ${noun} ${place} is missing.`;
  const expected = issue.message.replace(/^Invalid (?:input|option): /, "").replace(/, received \w+$/, "");
  const got = issue.input === undefined ? "" : `; got ${preview(issue.input)}`;
  return `Invalid ${place ? `${noun} ${place}` : `${noun}s`}: ${expected}${got}.`;
}

function preview(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "string" ? JSON.stringify(clip(redact(value.slice(0, 2000)), 60)) : String(value);
}

function keysAt(schema: z.core.$ZodType, path: readonly PropertyKey[]): string[] {
  const [key, ...rest] = path;
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (schema instanceof z.ZodPipe) return keysAt(schema.out, path);
  if (schema instanceof z.ZodRecord && key !== undefined) return keysAt(schema.valueType, rest);
  if (schema instanceof z.ZodObject)
    return key === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(key)], rest);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
    return keysAt(schema.unwrap(), path);
  return [];
}
