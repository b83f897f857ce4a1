import type { Stats } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { makePrivateFolder, unlessMissing } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";

const WORLD_WRITABLE = 0o002;
const STICKY = 0o1000;

/** Makes the folder if it is missing, and private if it is not. */
export async function prepareFolder(folder: string): Promise<void> {
  await checkFolder(folder);
  await makePrivateFolder(folder);
  // Checked again: in /tmp, somebody else may have been quicker.
  await checkFolder(folder);
  if ((await fs.stat(folder)).mode & 0o077) await fs.chmod(folder, 0o700);
}

/** Refuses a folder in which another user could read questions or plant answers, also by way of a parent or a link. */
export async function checkFolder(folder: string): Promise<void> {
  const me = process.getuid?.();
  const system = (await fs.stat("/")).uid;
  const real = (await unlessMissing(fs.realpath(folder))) ?? folder;
  for (const step of new Set([...lineage(folder), ...lineage(real)])) {
    const stats = await unlessMissing(fs.lstat(step));
    const fault = stats && faultOf(stats, step === real ? [me] : [me, system], step === real);
    if (!fault) continue;
    throw new WatchmateError(
      "unsafe_folder",
      `The clarifications folder ${folder} is refused: ${step} ${fault}.`,
      "Set WATCHMATE_CLARIFICATIONS_DIR, or clarifications.dir in the config, to a folder that only you control.",
    );
  }
}

function faultOf(stats: Stats, owners: readonly (number | undefined)[], isFolderItself: boolean): string | undefined {
  if (!owners.includes(stats.uid)) return "belongs to another user";
  if (stats.isSymbolicLink()) return undefined;
  if (!stats.isDirectory()) return "is not a folder";
  return stats.mode & WORLD_WRITABLE && (isFolderItself || !(stats.mode & STICKY))
    ? "can be written by every user"
    : undefined;
}

function lineage(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [] : [...lineage(parent), folder];
}
