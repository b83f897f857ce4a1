// The threads of the app server that Codex 0.177.3 runs by default. Its protocol is experimental.
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, perHost } from "../../../core/context.js";
import { errorCode, errorMessage, WatchmateError } from "../../../text/errors.js";
import type { DirectAnswer, DirectRequest, DirectSession } from "../../kit/direct.js";
import { type Fields, fields, list, records, text } from "../../kit/fields.js";
import { DaemonConnection } from "./connection.js";
import { readRequest } from "./requests.js";
import { daemonSocket } from "./socket.js";

/** After a failure, the panes serve for this long before the daemon is tried again. */
const RETRY_MS = 10_000;
/** A pending request is sent again just after a thread is joined. */
const RESEND_MS = 1000;
const RESOLVE_MS = 3000;

interface Pending {
  id: unknown;
  method: string;
  params: Fields;
}

const daemonOf = perHost((host) => {
  const daemon = new Daemon(daemonSocket(host));
  host.shutdown.addEventListener("abort", () => daemon.close());
  return daemon;
});

export function runningSessions(context: Context): Promise<DirectSession[]> {
  return daemonOf(context).sessions(context.note);
}

class Daemon {
  #connection: DaemonConnection | undefined;
  #listing: Promise<DirectSession[]> | undefined;
  #retryAtMs = 0;
  readonly #said = new Set<string>();
  /** By id. A thread is read again when its status changes. */
  readonly #threads = new Map<string, Fields>();
  readonly #joined = new Set<string>();
  readonly #pending = new Map<unknown, Pending>();
  /** The edits that have started, by their item's id. */
  readonly #edits = new Map<string, Fields>();

  constructor(private readonly socket: string) {}

  close(): void {
    this.#connection?.close();
  }

  /** Gives none when the daemon is not there or not understood, so that the panes serve. `note` is told each cause once. */
  sessions(note: (line: string) => void): Promise<DirectSession[]> {
    const sayOnce = (what: string): void => {
      if (!this.#said.has(what)) note(`Note: ${what} Codex is reached through its pane instead, where it has one.`);
      this.#said.add(what);
    };
    if (performance.now() < this.#retryAtMs) return Promise.resolve([]);
    this.#listing ??= this.#list(sayOnce)
      .catch((error: unknown) => {
        this.close();
        // A daemon that has ended leaves its socket behind.
        if (["ECONNREFUSED", "ENOENT"].includes(errorCode(error) ?? "")) return [];
        this.#retryAtMs = performance.now() + RETRY_MS;
        sayOnce(
          error instanceof WatchmateError ? error.message : `Codex's daemon cannot be joined: ${errorMessage(error)}.`,
        );
        return [];
      })
      .finally(() => {
        this.#listing = undefined;
      });
    return this.#listing;
  }

  async #list(sayOnce: (what: string) => void): Promise<DirectSession[]> {
    const connection = await this.#connect();
    const { data } = await connection.call("thread/loaded/list", {});
    if (!Array.isArray(data))
      throw new WatchmateError("channel", "Codex's daemon lists its threads in a form that is not known.", "");
    const read = await Promise.all(data.map((id) => this.#thread(text(id), connection)));
    const threads = read.filter((thread) => thread.ephemeral !== true && text(thread.id) !== "");
    await Promise.all(threads.map((thread) => this.#follow(thread, connection)));
    const rootOf = (id: unknown, depth = 0): unknown => {
      const parent = threads.find((thread) => thread.id === id)?.parentThreadId;
      return parent && depth < threads.length ? rootOf(parent, depth + 1) : id;
    };
    return threads
      .filter(({ parentThreadId }) => !parentThreadId)
      .map((thread) => {
        const pending = [...this.#pending.values()].filter(({ params }) => rootOf(params.threadId) === thread.id);
        const requests = pending.flatMap((each) => this.#requestOf(each, connection, sayOnce) ?? []);
        const { type } = fields(thread.status);
        const waits = pending.length > 0 || isWaiting(thread);
        return {
          agent: "codex",
          session: text(thread.id),
          cwd: text(thread.cwd) || undefined,
          state: waits ? "waiting" : type === "idle" ? "idle" : type === "systemError" ? "error" : "working",
          detail: text(thread.lastError) || undefined,
          inDaemon: { createdMs: Number(thread.createdAt) * 1000, promptedMs: Number(thread.recencyAt) * 1000 },
          requests,
          send: (message) => say(text(thread.id), message, connection),
        };
      });
  }

  async #connect(): Promise<DaemonConnection> {
    if (this.#connection?.isOpen) return this.#connection;
    for (const known of [this.#threads, this.#joined, this.#pending, this.#edits]) known.clear();
    this.#connection = await DaemonConnection.open(this.socket, (message) => this.#hear(message));
    return this.#connection;
  }

  #hear({ id, method, params: given }: Fields): void {
    const params = fields(given);
    const item = fields(params.item);
    if (id !== undefined && params.threadId) this.#pending.set(id, { id, method: text(method), params });
    if (method === "serverRequest/resolved") this.#pending.delete(params.requestId);
    if (method === "item/started" && item.type === "fileChange") this.#edits.set(text(item.id), item);
    if (method === "item/completed") this.#edits.delete(text(item.id));
    if (method !== "thread/status/changed" && method !== "thread/closed") return;
    this.#threads.delete(text(params.threadId));
    if (fields(params.status).type === "active") return;
    for (const [key, { params: asked }] of this.#pending)
      if (asked.threadId === params.threadId) this.#pending.delete(key);
  }

  /** Empty for a thread that has closed since it was listed. */
  async #thread(threadId: string, connection: DaemonConnection): Promise<Fields> {
    const known = this.#threads.get(threadId);
    if (known) return known;
    // A change of status that arrives meanwhile removes this, and the thread is then not kept.
    const marker = {};
    this.#threads.set(threadId, marker);
    const reply = await connection.call("thread/read", { threadId }).catch((error: unknown) => {
      this.#threads.delete(threadId);
      return connection.isOpen ? undefined : Promise.reject(error);
    });
    const thread = { ...fields(reply?.thread) };
    if (fields(thread.status).type === "systemError")
      thread.lastError = fields((await lastTurn(threadId, connection)).error).message;
    if (this.#threads.get(threadId) === marker) this.#threads.set(threadId, thread);
    return thread;
  }

  /** A thread is joined only while it has work. The daemon keeps one that is joined, also after its terminal has gone. */
  async #follow(thread: Fields, connection: DaemonConnection): Promise<void> {
    const threadId = text(thread.id);
    const ownPending = (): Pending[] =>
      [...this.#pending.values()].filter(({ params }) => params.threadId === threadId);
    if (fields(thread.status).type !== "active") {
      if (this.#joined.delete(threadId)) await connection.call("thread/unsubscribe", { threadId });
      return;
    }
    if (!isWaiting(thread) || this.#joined.has(threadId)) return;
    await connection.call("thread/resume", { threadId, excludeTurns: true });
    this.#joined.add(threadId);
    await until(() => ownPending().length > 0, RESEND_MS);
    if (
      !ownPending().some(({ method, params }) => method.includes("fileChange") && !this.#edits.has(text(params.itemId)))
    )
      return;
    // Only the whole history has an edit that started before the thread was joined.
    const { turns } = fields((await connection.call("thread/resume", { threadId })).thread);
    for (const item of records(records(turns).at(-1)?.items))
      if (item.type === "fileChange" && item.status === "inProgress") this.#edits.set(text(item.id), item);
  }

  #requestOf(
    pending: Pending,
    connection: DaemonConnection,
    sayOnce: (what: string) => void,
  ): DirectRequest | undefined {
    const { id, method, params } = pending;
    const read = readRequest(method, params, this.#edits.get(text(params.itemId)));
    if (!read) return void sayOnce(`Codex's daemon sent a request that is not understood (${method.slice(0, 80)}).`);
    const answer = async (given: DirectAnswer): Promise<boolean> => {
      if (!this.#pending.has(id) || !connection.isOpen) return false;
      // A decline has no message, so that goes first. The model reads it with the result of the call.
      const message = given.effect === "deny" ? given.message : undefined;
      try {
        if (message) await steer(params.threadId, params.turnId, message, connection);
      } finally {
        // A message that is refused must not leave the agent waiting.
        connection.post({ id, result: read.result(given) });
      }
      if (await until(() => !this.#pending.has(id), RESOLVE_MS)) return true;
      throw new WatchmateError("channel", "Codex's daemon did not confirm the answer.", "Check the agent.");
    };
    // One item can bring several requests, one after the other.
    return {
      call: { ...read.call, id: `${read.call.id} ${id}` },
      approver: read.byUsersRule ? "owner" : "anyone",
      answer,
    };
  }
}

function isWaiting({ status }: Fields): boolean {
  return list(fields(status).activeFlags).some((flag) => text(flag).startsWith("waitingOn"));
}

async function lastTurn(threadId: string, connection: DaemonConnection): Promise<Fields> {
  return records((await connection.call("thread/turns/list", { threadId, limit: 1 })).data)[0] ?? {};
}

/** A draft in the terminal survives either way. */
async function say(threadId: string, message: string, connection: DaemonConnection): Promise<void> {
  const { status } = fields((await connection.call("thread/read", { threadId })).thread);
  if (fields(status).type === "active")
    return steer(threadId, (await lastTurn(threadId, connection)).id, message, connection);
  await connection.call("turn/start", { threadId, input: [{ type: "text", text: message }] });
}

async function steer(
  threadId: unknown,
  expectedTurnId: unknown,
  message: string,
  connection: DaemonConnection,
): Promise<void> {
  await connection.call("turn/steer", { threadId, expectedTurnId, input: [{ type: "text", text: message }] });
}

async function until(holds: () => boolean, timeoutMs: number): Promise<boolean> {
  for (const deadline = performance.now() + timeoutMs; !holds() && performance.now() < deadline; ) await sleep(20);
  return holds();
}
