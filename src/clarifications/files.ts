import fs from "node:fs/promises";
import { z } from "zod";
import { readSmallText, unlessMissing, writePrivateFile } from "../system/files.js";
import { errorCode, WatchmateError } from "../text/errors.js";
import { describeIssues } from "../text/validation.js";
import { FORMAT_VERSION, QUESTION_TYPES, STATUSES } from "./request.js";

export const MAX_FILE_BYTES = 256 * 1024;

/** Text. A list or a mapping where text was expected, as an agent may write it, is kept as JSON. */
const prose = z
  .unknown()
  .transform((value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value)));
const optionalProse = prose.transform((text) => text || undefined).optional();
const flag = z.stringbool();
const version = z
  .literal(String(FORMAT_VERSION), `this release reads version ${FORMAT_VERSION}; upgrade watchmate`)
  .optional();
/** A key with nothing after it reads as empty text. */
const list = <T>(item: z.ZodType<T>): z.ZodType<T[]> => z.preprocess((value) => value || [], z.array(item));

const question = z.object({
  question_id: optionalProse,
  text: z.string().min(1),
  context: optionalProse,
  type: z.enum(QUESTION_TYPES).catch("blocking"),
  options: list(prose).optional(),
  current_assumption: optionalProse,
});

const needed = z.object({
  format_version: version,
  request_id: optionalProse,
  timestamp: optionalProse,
  expires_at: optionalProse,
  /** Only in the archive. */
  status: z.enum(STATUSES).optional().catch(undefined),
  session: optionalProse,
  pane: optionalProse,
  blocked_at: optionalProse,
  reason: optionalProse,
  current_state: optionalProse,
  can_resume_with: optionalProse,
  work_continues: flag.optional().catch(undefined),
  parallel_work_available: z.union([flag, optionalProse]).optional(),
  questions: z.array(question).min(1),
});

const answer = z.object({
  question_id: optionalProse,
  answer: optionalProse,
  context: optionalProse,
  reasoning: optionalProse,
  additional_context: optionalProse,
});

const response = z.object({
  format_version: version,
  request_id: optionalProse,
  answered_by: optionalProse,
  additional_context: optionalProse,
  resume_signal: flag.default(true),
  responses: list(z.preprocess((value) => value || {}, answer)).default([]),
});

export interface ProtocolFile<T> {
  data: T;
  /** Every field as it was written, for a rewrite that loses nothing. */
  fields: Record<string, unknown>;
  ending: "closed" | "line" | "open";
  modifiedMs: number;
}

export type NeededFile = ProtocolFile<z.output<typeof needed>>;
export type ResponseFile = ProtocolFile<z.output<typeof response>>;

export const readNeeded = (file: string): Promise<NeededFile | undefined> => read(file, needed);
export const readResponse = (file: string): Promise<ResponseFile | undefined> => read(file, response);

async function read<T>(file: string, schema: z.ZodType<T>): Promise<ProtocolFile<T> | undefined> {
  let text: string;
  try {
    text = await readSmallText(file, "clarification file", MAX_FILE_BYTES);
  } catch (error) {
    if (errorCode(error) === "not_found" || errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
  // Taken after the text, so that a write in between makes the file look newer and never older.
  const stats = await unlessMissing(fs.stat(file));
  if (!stats) return undefined;
  const { parseProtocol, endingOf } = await import("./protocol-yaml.js");
  const fields = parseProtocol(text, file) || {};
  const parsed = schema.safeParse(fields, { reportInput: true });
  if (!parsed.success)
    throw new WatchmateError(
      "bad_file",
      `${file}: ${describeIssues(parsed.error, schema, "field")}`,
      "Correct the file.",
    );
  return { data: parsed.data, fields: { ...fields }, ending: endingOf(text), modifiedMs: stats.mtimeMs };
}

/** Atomic, so that a script that polls never sees half a file. */
export async function writeProtocolFile(file: string, fields: object, maxBytes = MAX_FILE_BYTES): Promise<void> {
  const { stringifyProtocol } = await import("./protocol-yaml.js");
  const text = stringifyProtocol({
    format_version: FORMAT_VERSION,
    ...fields,
    ...("format_version" in fields && { format_version: FORMAT_VERSION }),
  });
  if (Buffer.byteLength(text) > maxBytes) {
    throw new WatchmateError(
      "too_large",
      `That would make ${file} larger than ${maxBytes} bytes.`,
      "Shorten the text, or point to a file that holds it.",
    );
  }
  await writePrivateFile(file, text);
}
