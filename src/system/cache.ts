import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import v8 from "node:v8";
import { errorCode } from "../text/errors.js";
import { pruneFolder, writePrivateFile } from "./files.js";

const CHECKSUM_BYTES = 20;

/** Plain data by key, in a bounded folder. A cache that is damaged, full or read-only costs time, never a result. */
export class DiskCache<Value> {
  constructor(
    private readonly folder: string,
    private readonly bounds: { maxBytes: number; maxFiles: number },
  ) {}

  async get(key: string): Promise<Value | undefined> {
    const stored = await fs.readFile(this.fileOf(key)).catch(unlessSystemError);
    const data = stored?.subarray(CHECKSUM_BYTES);
    return data && stored?.subarray(0, CHECKSUM_BYTES).equals(checksum(data)) ? v8.deserialize(data) : undefined;
  }

  async set(key: string, value: Value): Promise<void> {
    if (await this.put(key, value)) await this.prune();
  }

  /** Stores without pruning, for a caller that stores many and prunes once. False when it could not be written. */
  async put(key: string, value: Value): Promise<boolean> {
    const data = v8.serialize(value);
    const written = writePrivateFile(this.fileOf(key), Buffer.concat([checksum(data), data]), { durable: false });
    return (await written.then(() => true).catch(unlessSystemError)) ?? false;
  }

  async prune(): Promise<void> {
    await pruneFolder(this.folder, this.bounds).catch(unlessSystemError);
  }

  /** V8 cannot read what a later version of its format wrote, so the format's own first bytes are in the name. */
  private fileOf(key: string): string {
    return path.join(this.folder, `${key}.${v8.serialize(null).toString("hex")}`);
  }
}

function checksum(data: Buffer): Buffer {
  return createHash("sha1").update(data).digest();
}

function unlessSystemError(error: unknown): undefined {
  if (!/^E[A-Z]+$/.test(errorCode(error) ?? "")) throw error;
  return undefined;
}
