import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { isObject, parseJson } from "../../text/json.js";
import { openSource, readBytes, refuseBomb, type Source } from "./bytes.js";
import { type Header, notARecording, parseHeader } from "./header.js";
import { DocumentSplitter, MAX_HEADER_BYTES } from "./split.js";

export interface Recording extends Source {
  header: Header;
  /** The offset just after the header's line, in the decompressed file. 0 in v1. */
  bodyStart: number;
  /** How the header's line ends; empty when the file ends with it. */
  newline: string;
}

/** Reads the header, and refuses what is not a recording. */
export async function openRecording(file: string, signal: AbortSignal): Promise<Recording> {
  const source = await openSource(file);
  const encoding = getBOMEncoding(await readHead(source, signal));
  if (encoding && encoding !== "utf-8") source.encoding = encoding;
  const head = await readHead(source, signal);
  const lead = /^(?:\xef\xbb\xbf)?[ \t\r\n]*/.exec(head.toString("latin1"))?.[0].length ?? 0;
  if (head[lead] !== 0x7b)
    throw notARecording(file, lead === head.length ? "it is empty" : "it does not start with a JSON header");
  const bodyStart = head.indexOf(0x0a, lead) + 1 || head.length;
  const first = parseJson(head.toString("utf8", lead, bodyStart));
  if (isObject(first) && first.version !== 1) {
    return {
      ...source,
      header: parseHeader(first, file),
      bodyStart,
      newline: /\r?\n$/.exec(head.toString("latin1", bodyStart - 2, bodyStart))?.[0] ?? "",
    };
  }
  // The keys of v1 come in any order, so its size may follow all of its output.
  await refuseBomb(source, signal);
  const document = new DocumentSplitter(file);
  for await (const chunk of readBytes(source, { signal })) {
    document.push(chunk);
    if (document.done) break;
  }
  const header = parseHeader(parseJson(document.header.trimStart()), file);
  if (header.version !== 1) throw notARecording(file, "its header is not one line that ends in LF or CRLF");
  if (!Array.isArray(header.fields.stdout)) throw notARecording(file, "it has no stdout list");
  return { ...source, header, bodyStart: 0, newline: "\n" };
}

async function readHead(source: Source, signal: AbortSignal): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of readBytes(source, { signal })) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= MAX_HEADER_BYTES || head.includes(0x0a, Math.max(0, head.indexOf(0x7b)))) break;
  }
  return head;
}
