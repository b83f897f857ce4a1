import { isUtf8 } from "node:buffer";
import fs from "node:fs/promises";
import * as z from "zod";
import { readSmallText, unlessMissing, writePrivateFile } from "../system/files.js";
import { errorCode, WatchmateError } from "../text/errors.js";
import { describeIssues } from "../text/validation.js";
import { cached } from "./parsed-cache.js";
import { ANSWERERS, FORMAT_VERSION, QUESTION_TYPES, STATUSES } from "./request.js";
import { doubtAbout, type Mapping, RESPONSE_HOMES, withStray } from "./stray-keys.js";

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

const answerer = z.enum(ANSWERERS).optional().catch(undefined);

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
  project: optionalProse,
  task: optionalProse,
  parent: optionalProse,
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
  answerer,
});

const response = z.object({
  format_version: version,
  request_id: optionalProse,
  answered_by: optionalProse,
  answerer,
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
  /** Why a part of the file may not be read as its writer meant it. */
  doubt: string | undefined;
}

export type NeededFile = ProtocolFile<z.output<typeof needed> & { other_fields?: string | undefined }>;
export type ResponseFile = ProtocolFile<z.output<typeof response>>;

export const readNeeded = cached(async (file): Promise<NeededFile | undefined> => {
  const found = await read(file, needed);
  if (!found) return undefined;
  const { data, fields } = found;
  const top = { fields, known: [...Object.keys(needed.shape), "agent_id"] };
  const item = itemsIn(fields.questions, question);
  const questions = data.questions.map((each, at) => withText(each, "context", item(at)));
  const doubt = found.doubt ?? doubtAbout(questions.map((_, at) => item(at)));
  return { ...found, doubt, data: withText({ ...data, questions, other_fields: undefined }, "other_fields", top) };
});

export const readResponse = cached(async (file): Promise<ResponseFile | undefined> => {
  const found = await read(file, response);
  if (!found) return undefined;
  const { data, fields } = found;
  const top = { fields, known: [...Object.keys(response.shape), "agent_id", "timestamp"] };
  const item = itemsIn(fields.responses, answer);
  const responses = data.responses.map((each, at) => withText(each, "additional_context", item(at)));
  const doubt = found.doubt ?? doubtAbout([top, ...responses.map((_, at) => item(at))], RESPONSE_HOMES);
  return { ...found, doubt, data: withText({ ...data, responses }, "additional_context", top) };
});

function itemsIn(list: unknown, schema: z.ZodObject): (at: number) => Mapping {
  return (at) => ({ fields: Array.isArray(list) ? list[at] : undefined, known: Object.keys(schema.shape) });
}

function withText<Key extends string, T extends { [K in Key]?: string | undefined }>(
  data: T,
  key: Key,
  from: Mapping,
): T {
  const text = withStray(data[key], from);
  return text ? { ...data, [key]: text } : data;
}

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
  const doubt = await encodingFault(text, file);
  return { data: parsed.data, fields: { ...fields }, ending: endingOf(text), modifiedMs: stats.mtimeMs, doubt };
}

async function encodingFault(text: string, file: string): Promise<string | undefined> {
  const line = text.split("\n").findIndex((each) => each.includes("\ufffd")) + 1;
  const bytes = line > 0 ? await unlessMissing(fs.readFile(file)) : undefined;
  return bytes && !isUtf8(bytes)
    ? `line ${line} is not UTF-8; it may be Windows-1252. Save the file as UTF-8.`
    : undefined;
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
