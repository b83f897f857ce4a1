import picomatch from "picomatch";
import { namesIn } from "../../project/disk.js";
import { isTameGlob } from "../../project/tree.js";
import { openValue } from "../shell/open-value.js";

const MAX_MATCHES = 300;

/**
 * The pattern, and the files that it matches now. The pattern stays, since an earlier command may make more files,
 * and since deleting `*.js` is more than deleting one file.
 */
export function expandGlob(pattern: string, folders: readonly string[]): string[] {
  const found = new Set(folders.flatMap((folder) => matchesIn(folder, pattern)));
  return [pattern, ...found];
}

function matchesIn(folder: string, pattern: string): string[] {
  const base = pattern.startsWith("/") ? "" : `${folder}/`;
  let heads = [""];
  for (const segment of pattern.split("/")) {
    const isPattern = /[*?[]/.test(segment);
    if (isPattern && !isTameGlob(segment)) return [openValue(pattern)];
    const fits = isPattern ? picomatch(segment) : undefined;
    heads = heads.flatMap((head) =>
      (fits ? namesIn(base + head).filter((name) => fits(name)) : [segment]).map((name) => `${head}${name}/`),
    );
    if (heads.length > MAX_MATCHES) return [openValue(pattern)];
  }
  return heads.map((head) => head.slice(0, -1));
}
