import { createReadStream } from "node:fs";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import { errorMessage, WatchmateError } from "../../text/errors.js";
import { linesOf, MAX_LINE_BYTES, NEWLINE } from "./chunks.js";

const MAX_UNPACKED_BYTES = 1024 * 1024 * 1024;
const MAX_WINDOW_BYTES = 32 * 1024 * 1024;
/** Four bytes can unpack to 128 kB, so small pieces keep what one step gives within 32 MB. */
const PIECE_BYTES = 1024;
const MAX_EXPANSION = 1000;

export function isZstd(head: Buffer): boolean {
  return head.toString("hex", 0, 4) === "28b52ffd";
}

/** The lines of a zstd file, some at a time, without ever holding all of it. */
export async function* zstdLines(path: string, signal: AbortSignal): AsyncGenerator<string[]> {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  for await (const data of unpack(path, signal)) {
    const end = data.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield linesOf(Buffer.concat([...held, data.subarray(0, end)]));
      [held, heldBytes] = [[], 0];
    }
    held.push(data.subarray(end));
    heldBytes += data.length - end;
    if (heldBytes > MAX_LINE_BYTES) throw refusal(path, "it holds a line of more than 32 MB");
  }
  yield linesOf(Buffer.concat(held));
}

async function* unpack(path: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import("fzstd");
  const ready: Uint8Array[] = [];
  const decoder = new Decompress((data) => ready.push(data));
  const push = (piece: Uint8Array, last: boolean): Uint8Array[] => {
    try {
      decoder.push(piece, last);
    } catch (error) {
      throw refusal(path, errorMessage(error));
    }
    return ready.splice(0);
  };
  let packedBytes = 0;
  let unpackedBytes = 0;
  for await (const packed of createReadStream(path, { signal }) as AsyncIterable<Buffer>) {
    if (packedBytes === 0 && windowBytes(packed) > MAX_WINDOW_BYTES) throw refusal(path, "its window is over 32 MB");
    for (let at = 0; at < packed.length; at += PIECE_BYTES) {
      packedBytes += PIECE_BYTES;
      for (const data of push(packed.subarray(at, at + PIECE_BYTES), false)) {
        unpackedBytes += data.length;
        if (unpackedBytes > MAX_UNPACKED_BYTES) throw refusal(path, "it unpacks to more than 1 GB");
        if (unpackedBytes > Math.max(MAX_LINE_BYTES, packedBytes * MAX_EXPANSION)) {
          throw refusal(path, `it unpacks to more than ${MAX_EXPANSION} times its size`);
        }
        yield data;
        await yieldToLoop();
      }
    }
  }
  yield* push(new Uint8Array(), true);
}

/** The memory that the first frame asks for (RFC 8878, section 3.1.1.1). */
function windowBytes(frame: Buffer): number {
  const descriptor = frame[4] ?? 0;
  if ((descriptor & 0x20) === 0) return 2 ** (10 + ((frame[5] ?? 0) >> 3));
  const at = 5 + ([0, 1, 2, 4][descriptor & 3] ?? 0);
  return frame.subarray(at, at + 2 ** (descriptor >> 6)).reduceRight((size, byte) => size * 256 + byte, 0);
}

function refusal(path: string, reason: string): WatchmateError {
  return new WatchmateError(
    "bad_log",
    `${path} cannot be unpacked: ${reason}.`,
    "If it is a real log, unpack it with `zstd -d` and give the path of the result.",
  );
}
