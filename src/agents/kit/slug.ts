/** Claude Code 2.1.224 shortens longer slugs. */
const MAX_SLUG_CHARS = 200;

/** Whether a folder that is named after a path, with dashes for all but letters and digits, is for one of these folders or one below. */
export function slugMayHold(slug: string, folders: readonly string[]): boolean {
  return folders.some((folder) => slug.startsWith(folder.replace(/[^A-Za-z0-9]/g, "-").slice(0, MAX_SLUG_CHARS)));
}
