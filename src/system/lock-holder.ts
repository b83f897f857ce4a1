// Whether the holder of a lock still lives. No clock is asked: it may jump, and a laptop may sleep with a lock held.
import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import net from "node:net";
import { errorCode } from "../text/errors.js";
import { unlessMissing } from "./files.js";
import { isAlive } from "./process.js";
import { birthMarkOf, pidNamespace } from "./process-facts.js";
import { HAS_PROC } from "./process-table.js";

let ownMark: string | undefined;

/** A name for this process's entry in a lock. */
export function holderName(): string {
  ownMark ??= `${pidNamespace()}.${birthMarkOf(process.pid) ?? ""}`;
  return `${process.pid}.${Date.now()}.${randomUUID()}.${ownMark}`;
}

/**
 * Listens on a socket in the entry, and gives the function that stops it. The kernel closes the socket when this process
 * dies, which a waiter can tell from any pid namespace. Only Linux has those. Where a sandbox forbids sockets, there is none.
 */
export async function showLife(entry: string): Promise<() => Promise<void>> {
  if (!HAS_PROC) return async () => {};
  const folder = await fs.open(entry);
  const server = net.createServer((socket) => socket.destroy()).unref();
  await new Promise((resolve) => server.on("error", resolve).listen(socketIn(folder), () => resolve(undefined)));
  return () => {
    server.close();
    return folder.close();
  };
}

/** In doubt, it does. */
export async function holderLives(entry: string, name: string): Promise<boolean> {
  const [id, , , namespace, birthMark] = name.split(".");
  const pid = Number(id);
  if (!pid || namespace === undefined) return false;
  if (namespace !== pidNamespace()) return !(await refusesConnections(entry));
  const markNow = birthMarkOf(pid);
  return markNow && birthMark ? markNow === birthMark : isAlive(pid) && !(await refusesConnections(entry));
}

async function refusesConnections(entry: string): Promise<boolean> {
  const folder = HAS_PROC ? await unlessMissing(fs.open(entry)) : undefined;
  if (!folder) return false;
  const socket = net.connect(socketIn(folder));
  const failure = await new Promise((resolve) => socket.on("connect", resolve).on("error", resolve));
  socket.destroy();
  await folder.close();
  return errorCode(failure) === "ECONNREFUSED";
}

/** A socket's path may have only 107 bytes, so it is reached through the open folder. */
function socketIn({ fd }: fs.FileHandle): string {
  return `/proc/self/fd/${fd}/alive`;
}
