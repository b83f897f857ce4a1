import { promisify } from "node:util";
import { createGzip } from "node:zlib";

export type Write = (data: Buffer | string) => Promise<void>;

/** Compresses what `fill` writes, and hands it to `append` piece by piece. */
export async function throughGzip(fill: (write: Write) => Promise<void>, append: Write): Promise<void> {
  const compressor = createGzip();
  const output: Buffer[] = [];
  compressor.on("data", (chunk) => output.push(chunk));
  const push = promisify((data: Buffer | string, done: (error?: Error | null) => void) => compressor.write(data, done));
  await fill(async (data) => {
    await push(data);
    await append(Buffer.concat(output.splice(0)));
  });
  await new Promise((resolve) => compressor.once("end", resolve).end());
  await append(Buffer.concat(output));
}
