import { isSecret } from "../project/secret-files.js";
import { printable } from "../text/format.js";
import { isWithin } from "../text/is-within.js";
import { redactLines } from "../text/redact.js";
import { type BytePath, toBytePath, toText } from "./byte-path.js";
import { compare, type Difference, shownPath } from "./compare.js";
import { type Entry, hasContent } from "./entries.js";
import { git, nulSeparated } from "./git.js";
import { type Checkpoint, findRecord, withoutTree } from "./records.js";
import { type CheckpointContext, type CheckpointStore, withStore } from "./store.js";
import { type TreeEdit, writeTree } from "./tree.js";

export interface DiffRequest {
  id: string;
  /** Absolute files and folders. Without any, everything is compared. */
  paths?: readonly string[] | undefined;
  /** 0 gives only the counts. */
  maxPatchBytes?: number | undefined;
}

export interface FileChange {
  /** Relative to the project, or absolute outside it. */
  path: string;
  change: "added" | "removed" | "modified";
  /** Lines. Absent for a binary file, and for one of more than 1 MB. */
  added?: number | undefined;
  removed?: number | undefined;
  /** The permissions in octal, where they have changed. */
  mode?: { from: string; to: string } | undefined;
  /** The file holds credentials, so the patch leaves it out. */
  secret?: true | undefined;
}

export interface CheckpointDiff {
  checkpoint: Checkpoint;
  files: FileChange[];
  /** With secrets masked and without control characters. */
  patch: string;
  /** The patch was cut at `maxPatchBytes`. */
  truncated: boolean;
}

/** Files whose names in a patch are taken from one folder. */
interface Group {
  base: BytePath;
  isOutside: boolean;
  differences: Difference[];
}

const MAX_PATCH_BYTES = 5 * 2 ** 20;
const SETTINGS = ["core.bigFileThreshold=1m", "core.quotePath=false"];

/** What has changed from a checkpoint to now. */
export async function diffSince(request: DiffRequest, context: CheckpointContext): Promise<CheckpointDiff> {
  const { id, paths = [], maxPatchBytes = MAX_PATCH_BYTES } = request;
  const { store, record } = await findRecord(id, context);
  return withStore(store, async () => {
    const { differences } = await compare(record, paths, store);
    const files: FileChange[] = [];
    const patches: Buffer[] = [];
    for (const group of groupsOf(differences, record.root)) {
      const counts = await lineCounts(group, store);
      files.push(...group.differences.map((each) => ({ ...changeOf(each, record.root), ...counts.get(each.file) })));
      if (maxPatchBytes > 0) patches.push(await patchOf(group, maxPatchBytes, store));
    }
    const whole = Buffer.concat(patches);
    const truncated = whole.length > maxPatchBytes;
    const kept = truncated ? whole.subarray(0, whole.lastIndexOf("\n", maxPatchBytes - 1) + 1) : whole;
    return { checkpoint: withoutTree(record), files, patch: masked(kept.toString()), truncated };
  });
}

/** A saved repository's own files are put back by an undo, but are nothing to read. */
function groupsOf(all: Difference[], root: string | undefined): Group[] {
  const base = toBytePath(root ?? "");
  const files = all.filter(
    ({ file, saved, present }) => (hasContent(saved) || hasContent(present)) && !/\/\.git(?:\/|$)/i.test(file),
  );
  const isInside = ({ file }: Difference): boolean => base !== "" && file !== base && isWithin(file, base);
  return [
    { base, isOutside: false, differences: files.filter(isInside) },
    { base: "", isOutside: true, differences: files.filter((each) => !isInside(each)) },
  ].filter(({ differences }) => differences.length > 0);
}

function changeOf({ file, saved, present }: Difference, root: string | undefined): FileChange {
  const hasNewMode = saved.kind === "file" && present.kind === "file" && saved.mode !== present.mode;
  return {
    path: shownPath(file, root),
    change: hasContent(saved) ? (hasContent(present) ? "modified" : "removed") : "added",
    mode: hasNewMode ? { from: saved.mode.toString(8), to: present.mode.toString(8) } : undefined,
    secret: isSecret(toText(file)) || undefined,
  };
}

async function lineCounts(
  group: Group,
  store: CheckpointStore,
): Promise<Map<BytePath, Pick<FileChange, "added" | "removed">>> {
  const rows = nulSeparated(await diffTrees(group, ["--numstat", "-z"], Number.POSITIVE_INFINITY, store));
  return new Map(
    rows.flatMap((row) => {
      const [, added, removed, name] = /^(\d+)\t(\d+)\t(.*)$/s.exec(row) ?? [];
      return name ? [[`${group.base}/${name}`, { added: Number(added), removed: Number(removed) }]] : [];
    }),
  );
}

function patchOf(group: Group, maxBytes: number, store: CheckpointStore): Promise<Buffer> {
  const differences = group.differences.filter(({ file }) => !isSecret(toText(file)));
  const prefixes = group.isOutside ? ["--src-prefix=/", "--dst-prefix=/"] : [];
  return diffTrees({ ...group, differences }, ["--patch", ...prefixes], maxBytes, store);
}

/** git compares two trees that hold just these files, under their real names. */
async function diffTrees(
  { base, differences }: Group,
  options: string[],
  maxBytes: number,
  store: CheckpointStore,
): Promise<Buffer> {
  const treeOf = (side: "saved" | "present"): Promise<string> => {
    const edits = differences.flatMap((each) => editFor(each.file.slice(base.length + 1), each[side]));
    return writeTree(undefined, edits, store);
  };
  const trees = [await treeOf("saved"), await treeOf("present")];
  const call = { gitDir: store.gitDir, settings: SETTINGS, maxBytes };
  return git(["diff-tree", "-r", "--no-renames", ...options, ...trees], call, store);
}

function editFor(name: string, { kind, mode, blob }: Entry): TreeEdit[] {
  if (!blob) return [];
  return [{ name, blob, gitMode: kind === "link" ? "120000" : mode & 0o100 ? "100755" : "100644" }];
}

/** A secret is looked for in the lines as the file has them, without the patch's signs. A hunk's heading could hold half of one. */
function masked(patch: string): string {
  const lines = patch.split("\n").map((line) => printable(line).replace(/^(@@ [^@]* @@).*/s, "$1"));
  const signs = lines.map((line) => /^[-+ ]/.exec(line)?.[0] ?? "");
  const texts = redactLines(lines.map((line, index) => line.slice(signs[index]?.length)));
  return texts.map((text, index) => `${signs[index]}${text}`).join("\n");
}
