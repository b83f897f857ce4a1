// State that processes share. A record is one small JSON file, replaced atomically under its own lock.
import fs from "node:fs";
import path from "node:path";
import { cannotWrite, errorCode, WatchmateError } from "../text/errors.js";
import { isObject, parseJson } from "../text/json.js";

export interface StoreContext {
  stateDir: string;
  signal: AbortSignal;
  /** Where a change is kept, by file, when the disk cannot take it. Without this, such a change fails. */
  unsaved?: Map<string, object | undefined> | undefined;
  /** With `unsaved`, nothing is written to the disk. */
  readOnly?: boolean | undefined;
}

/** The records of one kind, in a folder of that name in the state folder. A key must be safe as a file's name. */
export class Records<Value extends object> {
  constructor(
    private readonly name: string,
    private readonly version: number,
  ) {}

  folder({ stateDir }: Pick<StoreContext, "stateDir">): string {
    return path.join(stateDir, this.name);
  }

  /** Undefined for a record that is absent, or that a crash of the machine left unreadable. */
  read(key: string, context: Omit<StoreContext, "signal">): Value | undefined {
    const file = this.#fileOf(key, context);
    if (context.unsaved?.has(file)) return context.unsaved.get(file) as Value | undefined;
    const stored = parseJson(ifPresent(() => fs.readFileSync(file, "utf8").trim()) ?? "");
    if (!isObject(stored)) return undefined;
    const { version, ...value } = stored;
    if (version === this.version) return value as Value;
    throw new WatchmateError(
      "newer_format",
      `${file} has version ${JSON.stringify(version)}, and this release reads version ${this.version}.`,
      "Upgrade watchmate, or move the file away.",
    );
  }

  /** Every record, by key. */
  readAll(context: Omit<StoreContext, "signal">): Map<string, Value> {
    const folder = this.folder(context);
    const inMemory = [...(context.unsaved?.keys() ?? [])].filter((file) => path.dirname(file) === folder);
    const keys = [...(ifPresent(() => fs.readdirSync(folder)) ?? []), ...inMemory].flatMap(
      (file) => /^([\w-]+)\.json$/.exec(path.basename(file))?.[1] ?? [],
    );
    return new Map(
      keys.flatMap((key) => {
        const value = this.read(key, context);
        return value ? [[key, value]] : [];
      }),
    );
  }

  /** Replaces a record with what `change` makes of it, and gives that. Undefined removes it. `change` may run twice. */
  async update<Next extends Value | undefined>(
    key: string,
    context: StoreContext,
    change: (before: Value | undefined) => Next,
  ): Promise<Next> {
    const file = this.#fileOf(key, context);
    const { unsaved, signal } = context;
    if (!(unsaved && context.readOnly)) {
      // A hook that only reads should not pay for loading this.
      const { withLock } = await import("../system/lock.js");
      try {
        return await withLock(`${file}.lock`, { signal, what: `the record ${file}` }, async () => {
          const before = this.read(key, context);
          const after = change(before);
          if (after !== before || unsaved?.has(file)) this.write(key, after, context);
          return after;
        });
      } catch (error) {
        if (!unsaved || !cannotWrite(error)) throw error;
      }
    }
    const after = change(this.read(key, context));
    unsaved.set(file, after);
    return after;
  }

  /** Replaces or removes a record without the lock, for one that has a single writer. */
  write(key: string, value: Value | undefined, context: Omit<StoreContext, "signal">): void {
    const file = this.#fileOf(key, context);
    const draft = `${file}.${process.pid}.${Math.random().toString(36).slice(2)}`;
    try {
      if (value) {
        fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
        fs.writeFileSync(draft, `${JSON.stringify({ version: this.version, ...value })}\n`, { mode: 0o600 });
        fs.renameSync(draft, file);
      } else ifPresent(() => fs.unlinkSync(file));
    } catch (error) {
      ifPresent(() => fs.unlinkSync(draft));
      throw error;
    }
    context.unsaved?.delete(file);
  }

  #fileOf(key: string, context: Pick<StoreContext, "stateDir">): string {
    if (!/^[\w-]{1,200}$/.test(key)) throw new Error(`${JSON.stringify(key)} is no key for a record`);
    return path.join(this.folder(context), `${key}.json`);
  }
}

function ifPresent<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
