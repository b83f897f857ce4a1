import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { withCurrentConfig, withSignal } from "../core/context.js";
import { safeError } from "../core/tool.js";
import { openItems } from "../inbox/items.js";
import type { PaneContext } from "../panes/context.js";
import type { Inspection } from "../panes/inspect.js";
import { followInbox } from "../supervisor/current-inbox.js";
import { describeError, errorCode } from "../text/errors.js";
import { type PageBoard, readBoard } from "./board.js";
import { browsers } from "./browsers.js";

/** Tunnels end a request that stays silent for a minute or so. */
const HOLD_MS = 20_000;
const UNUSED_MS = 60_000;
const RETRY_MS = 2000;

/** Keeps the board current for as long as a browser asks for it. With no page open, it looks at nothing. */
export class Feed {
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #reads = new PQueue({ concurrency: 1 });
  #unused: NodeJS.Timeout | undefined;
  #board: PageBoard | undefined;

  constructor(private readonly context: PaneContext) {}

  /** The board once it differs from the version `after`. Null if it has stayed the same for a while. */
  async next(after: string | undefined, gone: AbortSignal): Promise<PageBoard | null> {
    this.#unused = this.#unused?.refresh() ?? this.#start();
    if (!this.#board || this.#board.version === after) {
      const timer = setTimeout(() => this.#changes.emit("change"), HOLD_MS).unref();
      await once(this.#changes, "change", { signal: gone }).finally(() => clearTimeout(timer));
    }
    return this.#board && this.#board.version !== after ? this.#board : null;
  }

  #start(): NodeJS.Timeout {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, this.context.shutdown]);
    void this.#follow(withSignal(this.context, signal));
    return setTimeout(() => {
      stop.abort();
      [this.#unused, this.#board] = [undefined, undefined];
    }, UNUSED_MS).unref();
  }

  /** A fault, such as a broken config, is shown on the page until it has been mended. */
  async #follow(given: PaneContext): Promise<void> {
    while (!given.signal.aborted) {
      const watching = new AbortController();
      try {
        await this.#followUntilFault(withSignal(given, AbortSignal.any([given.signal, watching.signal])));
      } catch (error) {
        watching.abort();
        if (given.signal.aborted) return;
        const warning = describeError(safeError(error));
        this.#publish({ version: warning.slice(0, 100), items: [], agents: [], supervised: true, home: "", warning });
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
  }

  async #followUntilFault(given: PaneContext): Promise<void> {
    let latest: { inspections: Inspection[]; context: PaneContext } | undefined;
    const read = () =>
      this.#reads.add(async () => {
        const board = latest && (await readBoard(latest.inspections, latest.context));
        if (board && !given.signal.aborted) this.#publish(board);
      });
    // A supervisor's item shows at once, without a look at the panes. The next look reports a read that fails here.
    watchFolder(openItems.folder(given), given.signal, () => this.#reads.size === 0 && read().catch(() => {}));
    watchFolder(browsers.folder(given), given.signal, () => this.#changes.emit("change"));
    for await (latest of followInbox(await withCurrentConfig(given))) await read();
  }

  #publish(board: PageBoard): void {
    if (board.version === this.#board?.version) return;
    this.#board = board;
    this.#changes.emit("change");
  }
}

/** Where the system has no watch to spare, a change shows with the next look at the panes. */
function watchFolder(folder: string, signal: AbortSignal, onChange: () => void): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    // Locks and drafts come and go in the same folder.
    fs.watch(folder, { signal }, (_, name) => name?.endsWith(".json") && onChange()).on("error", onChange);
  } catch (error) {
    if (errorCode(error) !== "ENOSPC" && errorCode(error) !== "EMFILE") throw error;
  }
}
