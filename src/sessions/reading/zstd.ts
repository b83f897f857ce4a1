import { createReadStream } from "node:fs";
import { unzstd } from "../../system/zstd.js";
import { errorCode, errorMessage, WatchmateError } from "../../text/errors.js";
import { linesOf, MAX_LINE_BYTES, NEWLINE, refuseIfMostlyEmpty } from "./lines.js";

const MAX_UNPACKED_BYTES = 1024 * 1024 * 1024;
const MAX_EXPANSION = 1000;

/** The lines of a zstd file, some at a time, without ever holding all of it. */
export async function* zstdLines(path: string, signal: AbortSignal): AsyncGenerator<string[]> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  const total = { lines: 0, bytes: 0 };
  for await (const data of unpack(path, signal)) {
    const end = data.lastIndexOf(NEWLINE) + 1;
    total.bytes += data.length;
    if (end > 0) {
      const lines = linesOf(Buffer.concat([...held, data.subarray(0, end)]));
      total.lines += lines.length;
      refuseIfMostlyEmpty(path, total.lines, total.bytes);
      yield lines;
      [held, heldBytes] = [[], 0];
    }
    held.push(data.subarray(end));
    heldBytes += data.length - end;
    if (heldBytes > MAX_LINE_BYTES) throw refusal(path, "it holds a line of more than 32 MB");
  }
  yield linesOf(Buffer.concat(held));
}

async function* unpack(path: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  const packed = createReadStream(path);
  let bytes = 0;
  try {
    for await (const data of unzstd(packed)) {
      signal.throwIfAborted();
      bytes += data.length;
      if (bytes > MAX_UNPACKED_BYTES) throw refusal(path, "it unpacks to more than 1 GB");
      if (bytes > Math.max(MAX_LINE_BYTES, packed.bytesRead * MAX_EXPANSION)) {
        throw refusal(path, `it unpacks to more than ${MAX_EXPANSION} times its size`);
      }
      yield data;
    }
  } catch (error) {
    throw errorCode(error)?.startsWith("Z_") ? refusal(path, errorMessage(error)) : error;
  } finally {
    packed.destroy();
  }
}

function refusal(path: string, reason: string): WatchmateError {
  return new WatchmateError(
    "bad_log",
    `${path} cannot be unpacked: ${reason}.`,
    "If it is a real log, unpack it with `zstd -d` and give the path of the result.",
  );
}
