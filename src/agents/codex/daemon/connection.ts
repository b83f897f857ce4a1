// JSON-RPC over a WebSocket on a Unix socket, as the app server of Codex 0.177.3 speaks it.
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import WebSocket from "ws";
import { version } from "../../../core/version.js";
import { WatchmateError } from "../../../text/errors.js";
import { type Fields, fields, parseRecord, text } from "../../kit/fields.js";

const TIMEOUT_MS = 5000;

export class DaemonConnection {
  readonly #replies = new Map<unknown, (message: Fields) => void>();
  #calls = 0;

  private constructor(private readonly socket: WebSocket) {}

  /** `onMessage` gets the daemon's notifications and requests. The connection never keeps the process alive. */
  static async open(file: string, onMessage: (message: Fields) => void): Promise<DaemonConnection> {
    // The socket's own name is a link, whose path can be longer than a socket's may be.
    const createConnection = (): net.Socket => net.connect(fs.realpathSync(file)).unref();
    const socket = new WebSocket("ws://localhost/", { createConnection, perMessageDeflate: false });
    const connection = new DaemonConnection(socket);
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      for (const settle of connection.#replies.values()) settle({ error: { message: "the connection closed" } });
    });
    socket.on("message", (data) => {
      const message = parseRecord(String(data)) ?? {};
      if (typeof message.method === "string") onMessage(message);
      else connection.#replies.get(message.id)?.(message);
    });
    const timer = setTimeout(() => socket.terminate(), TIMEOUT_MS);
    try {
      await once(socket, "open").finally(() => clearTimeout(timer));
      await connection.call("initialize", { clientInfo: { name: "watchmate", version }, capabilities: {} });
    } catch (error) {
      socket.terminate();
      throw error;
    }
    connection.post({ method: "initialized" });
    return connection;
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  async call(method: string, params: object): Promise<Fields> {
    const id = `watchmate-${++this.#calls}`;
    let timer: NodeJS.Timeout | undefined;
    const { result, error } = await new Promise<Fields>((settle) => {
      timer = setTimeout(settle, this.isOpen ? TIMEOUT_MS : 0, { error: { message: "no reply came" } });
      this.#replies.set(id, settle);
      this.post({ id, method, params });
    });
    clearTimeout(timer);
    this.#replies.delete(id);
    if (error === undefined) return fields(result);
    const why = text(fields(error).message).slice(0, 200);
    throw new WatchmateError(
      "channel",
      `Codex's daemon failed at ${method}: ${why}.`,
      "Try again, or use its terminal.",
    );
  }

  post(message: object): void {
    if (this.isOpen) this.socket.send(JSON.stringify(message));
  }

  close(): void {
    this.socket.terminate();
  }
}
