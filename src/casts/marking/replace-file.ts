import type { Stats } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { errorCode } from "../../text/errors.js";
import { throughGzip, type Write } from "../format/gzip.js";

interface Replacement {
  /** The file whose mode and owner the new one gets. */
  like: Stats;
  gzip: boolean;
  fill: (write: Write) => Promise<void>;
  /** The last chance to refuse, once the new content is safely on disk. */
  beforeRename: () => Promise<void>;
}

/** Builds the new file beside the old and renames it, so a kill or a full disk leaves the old whole. Hold its lock. */
export async function replaceFile(file: string, { like, gzip, fill, beforeRename }: Replacement): Promise<void> {
  // The name is fixed, so that the next attempt clears away what a killed one left.
  const temporary = path.join(path.dirname(file), `.${path.basename(file).slice(-100)}.watchmate-tmp`);
  await fs.rm(temporary, { force: true });
  const handle = await fs.open(temporary, "wx", 0o600);
  try {
    const append: Write = (data) => handle.appendFile(data);
    await (gzip ? throughGzip(fill, append) : fill(append));
    await handle.chown(like.uid, like.gid).catch((error) => {
      if (errorCode(error) !== "EPERM" && errorCode(error) !== "EINVAL") throw error;
    });
    await handle.chmod(like.mode & 0o7777);
    await handle.sync();
    await beforeRename();
    await fs.rename(temporary, file);
  } finally {
    await handle.close();
    await fs.rm(temporary, { force: true });
  }
}
