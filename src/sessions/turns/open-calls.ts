import path from "node:path";
import type { LoggedCall } from "../../agents/kit/logged-turn.js";

interface Open {
  timeMs: number;
  /** A script is parsed only if it is still open when someone asks. */
  calls: LoggedCall[] | (() => LoggedCall[]);
  /** What a script has already done. */
  over?: LoggedCall[];
}

/** The calls that have no result yet. */
export class OpenCalls {
  readonly #open = new Map<string, Open>();
  /** A record can be written again after its result. */
  readonly #closed = new Set<string>();

  open(call: LoggedCall, timeMs: number): void {
    if (!this.#closed.has(call.id)) this.#open.set(call.id, { timeMs, calls: [call] });
  }

  openScript(id: string, calls: () => LoggedCall[], timeMs: number): void {
    this.#open.set(id, { timeMs, calls, over: [] });
  }

  /** `cwd` is where the call left the shell, and so where the commands that still wait will run. */
  close(id: string, cwd: string | undefined): void {
    this.#open.delete(id);
    this.#closed.add(id);
    for (const open of cwd ? this.#open.values() : []) {
      open.calls = callsOf(open).map((call) => (call.action === "command" ? { ...call, cwd } : call));
    }
  }

  /** A script's call is logged under an id of its own, so it is known again by what it did. */
  closeLike(call: LoggedCall): void {
    for (const open of this.#open.values()) open.over?.push(call);
  }

  clear(): void {
    this.#open.clear();
    this.#closed.clear();
  }

  since(timeMs: number): LoggedCall[] {
    return [...this.#open.values()].flatMap((open) => {
      const left = open.timeMs >= timeMs ? [...callsOf(open)] : [];
      for (const done of open.over ?? []) {
        const at = left.findIndex((call) => !call.partial && isSame(call, done));
        if (at >= 0) left.splice(at, 1);
      }
      return left;
    });
  }
}

function callsOf(open: Open): LoggedCall[] {
  if (typeof open.calls === "function") open.calls = open.calls();
  return open.calls;
}

function isSame(asked: LoggedCall, done: LoggedCall): boolean {
  const names = ({ files = [] }: LoggedCall): string =>
    files
      .map((file) => path.basename(file.path))
      .sort()
      .join("/");
  return asked.action === done.action && asked.subject === done.subject && names(asked) === names(done);
}
