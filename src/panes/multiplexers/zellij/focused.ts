// zellij 0.43.1: every action goes to the pane that an attached client has in focus, and exits with 0 whatever happened.

import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../../../core/context.js";
import { unlessMissing } from "../../../system/files.js";
import { parseJson } from "../../../text/json.js";
import { runAction, type ZellijSession } from "./client.js";
import type { Dialect, ZellijPane } from "./dialect.js";

const REWRITE = { tries: 20, pauseMs: 25 };

export function focusedOnly(version: string): Dialect {
  const limit = `zellij ${version} reaches only the pane in focus in an attached session. Ask the human to focus it, or to install zellij 0.44 or later.`;
  return {
    hasPaste: false,
    async terminals(session, context) {
      const [blocks, focus] = await Promise.all([readMetadata(session, version, context), focusOf(session, context)]);
      // A session that was never attached lists a client all the same; only a dump tells.
      const reachable = focus && (await dumpFocused(session, false, context)) !== undefined ? focus : undefined;
      const synced = new Set(
        blocks.filter((block) => block.is_sync_panes_active === true).map(({ position }) => position),
      );
      const panes = blocks.filter((block) => block.kind === "pane" && block.is_plugin === false);
      return panes.map((block): ZellijPane => {
        const inFocus = reachable?.terminal === `terminal_${block.id}`;
        const dead = block.exited === true || block.is_held === true;
        return {
          id: Number(block.id),
          title: String(block.title ?? ""),
          commands: [String(block.terminal_command ?? ""), inFocus ? reachable.command : ""],
          obstacle: dead ? "dead" : synced.has(block.tab_position) ? "synchronized" : undefined,
          unreadable: inFocus ? undefined : limit,
        };
      });
    },
    async dump(session, terminal, full, context) {
      const screen = await dumpFocused(session, full, context);
      return (await focusOf(session, context))?.terminal === terminal ? screen : undefined;
    },
    async write(session, terminal, action, words, context) {
      if ((await focusOf(session, context))?.terminal !== terminal) return false;
      return (await runAction(session, [action, ...words], context)).exitCode === 0;
    },
  };
}

/** With clients on different panes, it is not known which one an action would follow. */
async function focusOf(
  session: ZellijSession,
  context: Context,
): Promise<{ terminal: string; command: string } | undefined> {
  const { stdout } = await runAction(session, ["list-clients"], context);
  const clients = [...stdout.matchAll(/^\d+ +(\w+)(.*)$/gm)].map(([, terminal = "", command = ""]) => ({
    terminal,
    command: command.trim().replace(/^N\/A$/, ""),
  }));
  return new Set(clients.map(({ terminal }) => terminal)).size === 1 ? clients[0] : undefined;
}

async function dumpFocused(session: ZellijSession, full: boolean, context: Context): Promise<string | undefined> {
  // Beside zellij's sockets, the folder is one that both programs see, and is mostly in memory when the disk is full.
  const folder = await fs.mkdtemp(path.join(session.socketFolder || os.tmpdir(), "watchmate-"));
  try {
    await runAction(session, ["dump-screen", ...(full ? ["--full"] : []), path.join(folder, "screen")], context);
    return await unlessMissing(fs.readFile(path.join(folder, "screen"), "utf8"));
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

/** The tabs and panes of the KDL file that zellij rewrites every second. No command lists them. */
async function readMetadata(
  { name }: ZellijSession,
  version: string,
  { env, home }: Context,
): Promise<Record<string, unknown>[]> {
  const cache =
    process.platform === "darwin"
      ? path.join(home, "Library/Caches/org.Zellij-Contributors.Zellij")
      : path.join(env.XDG_CACHE_HOME || path.join(home, ".cache"), "zellij");
  const text = await readWhenWritten(path.join(cache, version, "session_info", name, "session-metadata.kdl"));
  return [...text.matchAll(/^ {4}(tab|pane) \{\n((?: {8}.*\n)*) {4}\}/gm)].map(([, kind, body = ""]) => {
    const fields = [...body.matchAll(/^ {8}(\w+) (.*)$/gm)].map(([, key, value = ""]) => [key, parseJson(value)]);
    return { ...Object.fromEntries(fields), kind };
  });
}

/** zellij empties the file before it writes it, and an empty one would mean that every pane has gone. */
async function readWhenWritten(file: string): Promise<string> {
  for (let tries = 1; ; tries++) {
    const text = await unlessMissing(fs.readFile(file, "utf8"));
    if (text !== "" || tries === REWRITE.tries) return text ?? "";
    await sleep(REWRITE.pauseMs);
  }
}
