import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Environment } from "../../../system/process.js";

export interface ControlClient {
  /** Sends commands that tmux runs with no output between them. `onReplies` gets each one's lines, or none if one failed. */
  send(commands: readonly string[], onReplies?: (replies: string[][] | undefined) => void): void;
  /** Resolves when the client has gone, with what it said on stderr. */
  ended: Promise<string>;
  close(): void;
}

/** tmux pauses our copy of a pane's output when we fall this far behind. Without it, tmux would hold up the pane. */
const PAUSE_AFTER_SECONDS = 5;
/**
 * tmux keeps a client, and cannot itself exit, until that client's output has been read. If we are killed, the first
 * `cat` dies of the broken pipe and the second reads the rest. It runs detached, so a signal to our group spares it.
 */
const DRAINED_TMUX = 'tmux "$@" | { command -p cat; command -p cat >/dev/null; }';

/**
 * Attaches to a session in control mode, with no size, so that no window changes. The client is not read-only, since
 * tmux 3.7 would then refuse other clients' keys. In all text, each character stands for one byte.
 */
export function attachControlClient(
  target: { socket: string; session: string; env: Environment },
  onNotification: (line: string) => void,
): ControlClient {
  const flags = `ignore-size,pause-after=${PAUSE_AFTER_SECONDS}`;
  const args = ["-u", "-S", target.socket, "-C", "attach-session", "-E", "-f", flags, "-t", target.session];
  const child = spawn("/bin/sh", ["-c", DRAINED_TMUX, "sh", ...args], {
    env: { ...target.env, TMUX: undefined },
    detached: true,
  });
  const pending: { count: number; replies: string[][]; onReplies?: (replies: string[][] | undefined) => void }[] = [];
  let block: { guard: string; lines: string[] } | undefined;
  let stderr = "";
  child.stderr.on("data", (data) => {
    stderr += data;
  });
  // A write fails when tmux has gone, which `ended` reports.
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout.setEncoding("latin1") }).on("line", (line) => {
    if (!block) {
      if (line.startsWith("%begin ")) block = { guard: line.slice("%begin".length), lines: [] };
      else onNotification(line);
    } else if (line === `%end${block.guard}` || line === `%error${block.guard}`) {
      // The last number is 0 for commands that are not ours, such as the attach itself and the user's hooks.
      const batch = block.guard.endsWith(" 0") ? undefined : pending[0];
      const failed = line.startsWith("%error");
      if (batch && (batch.replies.push(block.lines) === batch.count || failed)) {
        pending.shift();
        batch.onReplies?.(failed ? undefined : batch.replies);
      }
      block = undefined;
    } else block.lines.push(line);
  });
  return {
    send(commands, onReplies) {
      pending.push({ count: commands.length, replies: [], onReplies });
      child.stdin.write(`${commands.join(" ; ")}\n`);
    },
    ended: new Promise((resolve) => {
      child.once("error", (error) => resolve(error.message)).once("close", () => resolve(stderr.trim()));
    }),
    close: () => child.stdin.end(),
  };
}
