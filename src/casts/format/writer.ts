import fs from "node:fs";
import { errorCode } from "../../text/errors.js";
import { occupied } from "../marking/target.js";

/** Writes a new asciicast v2 file, each event as it happens and in one write, so a kill leaves a readable file. */
export class CastWriter {
  private readonly descriptor: number;
  private startedAt: number | undefined;
  bytes = 0;

  constructor(
    file: string,
    private readonly header: { title: string; timestamp: number },
  ) {
    try {
      this.descriptor = fs.openSync(file, "wx", 0o600);
    } catch (error) {
      throw errorCode(error) === "EEXIST" ? occupied(file, "a recording never overwrites a file") : error;
    }
  }

  get seconds(): number {
    return this.startedAt === undefined ? 0 : Math.round((performance.now() - this.startedAt) * 1000) / 1e6;
  }

  /** The first size goes into the header. */
  size(cols: number, rows: number): void {
    this.append(
      this.startedAt === undefined
        ? { version: 2, width: cols, height: rows, ...this.header }
        : [this.seconds, "r", `${cols}x${rows}`],
    );
    this.startedAt ??= performance.now();
  }

  output(text: string): void {
    if (text !== "") this.append([this.seconds, "o", text]);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  private append(record: object): void {
    const line = Buffer.from(`${JSON.stringify(record)}\n`);
    fs.writeFileSync(this.descriptor, line);
    this.bytes += line.length;
  }
}
