import { setImmediate as nextTurn } from "node:timers/promises";
import { errorMessage } from "../text/errors.js";

const FRAME_MAGIC = 0xfd2fb528;
const MAX_WINDOW_BYTES = 128 * 2 ** 20;
const MAX_FRAME_HEADER_BYTES = 18;
/** The library moves its whole window for each block, so a few bytes can ask for much copying. These bound that. */
const FREE_COPY_BYTES = 16 * 2 ** 30;
const COPY_BYTES_PER_PACKED_BYTE = 2 ** 17;
const MIN_COPY_BYTES_PER_BLOCK = 2 ** 20;

/** Whether a file that starts with these bytes is zstd. One from pzstd opens with a skippable frame. */
export function isZstd(head: Buffer): boolean {
  return head.length >= 4 && (head.readUInt32LE() === FRAME_MAGIC || isSkippable(head));
}

/**
 * Decompresses zstd frames one block at a time. The library allocates whatever window a frame asks for and expands
 * all that it is given at once, so the frames are walked here. Errors carry the codes that zlib would give:
 * `Z_BUF_ERROR` when the data stops short, else `Z_DATA_ERROR`. The caller limits how much it takes.
 */
export async function* unzstd(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const reader = byteReader(input);
  const work = { copyBytesLeft: FREE_COPY_BYTES };
  while (await reader.hasMore()) {
    const magic = await reader.take(4);
    if (isSkippable(magic)) {
      for (let left = (await reader.take(4)).readUInt32LE(); left > 0; left -= 65_536)
        await reader.take(Math.min(left, 65_536));
    } else if (magic.readUInt32LE() === FRAME_MAGIC) yield* readFrame(magic, reader.take, work);
    else throw fault("Z_DATA_ERROR", "a frame does not start as one should");
  }
}

function isSkippable(magic: Buffer): boolean {
  return magic.readUInt32LE() >>> 4 === 0x184d2a5;
}

async function* readFrame(
  magic: Buffer,
  take: (bytes: number) => Promise<Buffer>,
  work: { copyBytesLeft: number },
): AsyncGenerator<Buffer> {
  const flags = (await take(1)).readUInt8();
  const singleSegment = (flags & 0x20) !== 0;
  const sizeBytes = flags >> 6 === 0 ? Number(singleSegment) : 1 << (flags >> 6);
  const fields = await take(Number(!singleSegment) + ((1 << (flags & 3)) >> 1) + sizeBytes);
  const windowBytes = singleSegment
    ? fields.subarray(-sizeBytes).reduceRight((size, byte) => size * 256 + byte, 0)
    : 2 ** (10 + (fields.readUInt8() >> 3));
  if (windowBytes > MAX_WINDOW_BYTES) throw fault("Z_DATA_ERROR", "it needs a window of more than 128 MB");

  const { Decompress } = await import("fzstd");
  const output: Buffer[] = [];
  const decoder = new Decompress((data) => output.push(Buffer.from(data)));
  let unsent = [magic, Buffer.of(flags), fields];
  for (let last = false; !last; ) {
    const head = await take(3);
    const block = head.readUIntLE(0, 3);
    last = (block & 1) === 1;
    const runLength = ((block >> 1) & 3) === 1;
    unsent.push(head, await take((runLength ? 1 : block >> 3) + (last && flags & 4 ? 4 : 0)));
    const packedBytes = head.length + (unsent.at(-1)?.length ?? 0);
    work.copyBytesLeft += packedBytes * COPY_BYTES_PER_PACKED_BYTE - Math.max(windowBytes, MIN_COPY_BYTES_PER_BLOCK);
    if (work.copyBytesLeft < 0) throw fault("Z_DATA_ERROR", "it has far more blocks than a file of its size needs");
    const data = Buffer.concat(unsent);
    if (!last && data.length < MAX_FRAME_HEADER_BYTES) continue;
    unsent = [];
    try {
      decoder.push(data, last);
    } catch (error) {
      throw fault("Z_DATA_ERROR", errorMessage(error));
    }
    yield* output.splice(0);
    await nextTurn();
  }
}

function byteReader(input: AsyncIterable<Buffer>) {
  const chunks = input[Symbol.asyncIterator]();
  let buffered: Buffer = Buffer.alloc(0);
  const fill = async (bytes: number): Promise<boolean> => {
    while (buffered.length < bytes) {
      const next = await chunks.next();
      if (next.done) return false;
      buffered = Buffer.concat([buffered, next.value]);
    }
    return true;
  };
  return {
    hasMore: () => fill(1),
    take: async (bytes: number): Promise<Buffer> => {
      if (!(await fill(bytes))) throw fault("Z_BUF_ERROR", "it ends within a frame");
      const taken = buffered.subarray(0, bytes);
      buffered = buffered.subarray(bytes);
      return taken;
    },
  };
}

function fault(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}
