import { WatchmateError } from "../text/errors.js";
import type { BytePath } from "./byte-path.js";
import type { Entries, Entry } from "./entries.js";
import { git, nulSeparated } from "./git.js";
import type { CheckpointStore } from "./store.js";

/*
 * The stored form of entries. A git tree has no place for modes, empty folders or a name such as `.git`, so each name
 * carries a prefix: the file /shop/run.sh is `in.shop/file.755.run.sh`, and its folder is the empty `folder.755.shop`.
 */
const STORED = /^\d+ blob (\w+) +(\d+)\t((?:in\.[^/]*\/)*)(file|link|folder|skipped|absent)\.([0-7]+)\.([^/]*)$/;

export function storedName(file: BytePath, { kind, mode }: Entry): string {
  const cut = file.lastIndexOf("/");
  const folders = file.slice(0, cut).replaceAll("/", "/in.");
  return `${folders}/${kind}.${mode.toString(8)}.${file.slice(cut + 1)}`.slice(1);
}

/** Each folder comes before its content. */
export async function readTree(tree: string, store: CheckpointStore): Promise<Entries> {
  const lines = nulSeparated(await git(["ls-tree", "-r", "-l", "-z", tree], store, store));
  const entries = lines.map((line): [BytePath, Entry] => {
    const [, blob, size, folders = "", kind, mode = "", name] = STORED.exec(line) ?? [];
    if (!kind) throw new WatchmateError("damaged", "A part of this checkpoint is missing.", "Use another one.");
    const entry = { kind: kind as Entry["kind"], mode: Number.parseInt(mode, 8), size: Number(size) };
    const file = `/${folders}`.replaceAll("/in.", "/") + name;
    return [file, kind === "file" || kind === "link" ? { ...entry, blob } : entry];
  });
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** One change to a tree. `blob` names content that the store has, and `data` is new content. */
export type TreeEdit =
  { name: string; remove: true } | { name: string; data: Buffer } | { name: string; blob: string; gitMode: string };

const IMPORT_SETTINGS = [
  "core.compression=1",
  "core.fsync=objects",
  "core.fsyncMethod=batch",
  // These trees are never checked out, so any name will do.
  "core.protectNTFS=false",
  "core.protectHFS=false",
];

/** Stores a tree with one process, and gives its id. It uses no index and no ref, so a kill leaves no lock behind. */
export async function writeTree(
  base: string | undefined,
  edits: Iterable<TreeEdit>,
  store: CheckpointStore,
): Promise<string> {
  const call = { gitDir: store.gitDir, settings: IMPORT_SETTINGS, input: importStream(base, edits) };
  const reply = await git(["fast-import", "--quiet", "--done", "--depth=0"], call, store);
  return /^040000 tree (\w+)/.exec(reply.toString())?.[1] ?? EMPTY_TREE;
}

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

function* importStream(base: string | undefined, edits: Iterable<TreeEdit>): Generator<Buffer> {
  const line = (text: string): Buffer => Buffer.from(`${text}\n`, "latin1");
  yield line("commit refs/draft\ncommitter watchmate <> 0 +0000\ndata 0");
  if (base && base !== EMPTY_TREE) yield line(`M 040000 ${base} ""`);
  for (const edit of edits) {
    const name = `"${edit.name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
    if ("remove" in edit) yield line(`D ${name}`);
    else if ("blob" in edit) yield line(`M ${edit.gitMode} ${edit.blob} ${name}`);
    else yield Buffer.concat([line(`M 100644 inline ${name}\ndata ${edit.data.length}`), edit.data, line("")]);
  }
  yield line('ls ""\n\nreset refs/draft\n\ndone');
}
