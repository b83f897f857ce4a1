import fs from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream";
import { statRegularFile } from "../../system/files.js";
import { isZstd, unzstd } from "../../system/zstd.js";
import { errorCode, errorMessage, WatchmateError } from "../../text/errors.js";

export type Compression = "none" | "gzip" | "zstd";

/** A file as it was when it was opened. What a recorder appends later is not read. */
export interface Source {
  file: string;
  stats: fs.Stats;
  compression: Compression;
  /** Set for a file in UTF-16, which is read as if it had been converted to UTF-8. */
  encoding?: string | undefined;
}

export interface ReadOptions {
  signal: AbortSignal;
  /** Gets the share of the file that has been read, from 0 to 1. */
  onProgress?: (share: number) => void;
  /** Called when the compressed data stops short; what came before it was delivered. */
  onCutOff?: () => void;
}

const CHUNK_BYTES = 2 ** 20;
const PACKED_CHUNK_BYTES = 2 ** 16;
const MAX_EXPANSION = 500;
const ALWAYS_ALLOWED_BYTES = 256 * 2 ** 20;

export async function openSource(file: string): Promise<Source> {
  const stats = await statRegularFile(file, "recording");
  const handle = await open(file);
  try {
    const magic = (await handle.read(Buffer.alloc(4), 0, 4, 0)).buffer;
    const compression = magic.readUInt16BE() === 0x1f8b ? "gzip" : isZstd(magic) ? "zstd" : "none";
    return { file, stats, compression };
  } finally {
    await handle.close();
  }
}

/** Changes whenever the file does. */
export function revisionOf({ dev, ino, size, mtimeMs, ctimeMs }: fs.Stats): string {
  return [dev, ino, size, mtimeMs, ctimeMs].join(":");
}

/** The file's content as UTF-8, in pieces small enough for the event loop to turn between them. */
export async function* readBytes(source: Source, options: ReadOptions): AsyncGenerator<Buffer> {
  const decoder = source.encoding && new TextDecoder(source.encoding);
  for await (const chunk of unpack(source, options))
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
}

const measured = new WeakSet<fs.Stats>();

/** Unpacks a compressed file once without parsing it, so that one past the limit is refused before any slow work. */
export async function refuseBomb(source: Source, signal: AbortSignal): Promise<void> {
  if (source.compression === "none" || measured.has(source.stats)) return;
  for await (const _ of unpack(source, { signal }));
  measured.add(source.stats);
}

async function* unpack(source: Source, options: ReadOptions): AsyncGenerator<Buffer> {
  const { file, stats, compression } = source;
  if (stats.size === 0) return;
  const raw = fs.createReadStream(file, {
    highWaterMark: compression === "none" ? CHUNK_BYTES : PACKED_CHUNK_BYTES,
    end: stats.size - 1,
  });
  let bytes = 0;
  try {
    for await (const chunk of await decompress(raw, compression)) {
      options.signal.throwIfAborted();
      bytes += chunk.length;
      if (bytes > Math.max(ALWAYS_ALLOWED_BYTES, raw.bytesRead * MAX_EXPANSION)) {
        throw new WatchmateError(
          "too_large",
          `${file} expands to more than ${MAX_EXPANSION} times its size.`,
          "If it is a real recording, decompress it first.",
        );
      }
      yield chunk;
      options.onProgress?.(raw.bytesRead / stats.size);
    }
  } catch (error) {
    if (errorCode(error) === "Z_BUF_ERROR") return options.onCutOff?.();
    if (!errorCode(error)?.startsWith("Z_")) throw error;
    throw new WatchmateError(
      "bad_recording",
      `The ${compression} data of ${file} cannot be read: ${errorMessage(error)}.`,
      `Decompress it with ${compression} -d, or fetch it again.`,
    );
  } finally {
    raw.destroy();
  }
}

async function decompress(raw: fs.ReadStream, compression: Compression): Promise<AsyncIterable<Buffer>> {
  if (compression === "none") return raw;
  if (compression === "zstd") return unzstd(raw);
  const { createGunzip } = await import("node:zlib");
  // A failure reaches the reader through the stream that is returned.
  return pipeline(raw, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}
