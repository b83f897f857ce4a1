import type { Context } from "../../../core/context.js";
import type { ProcessOptions, ProcessResult } from "../../../system/process.js";
import { openFilesOf } from "../../../system/process-facts.js";
import { ancestry, type ProcessTable, readProc } from "../../../system/process-table.js";
import { WatchmateError } from "../../../text/errors.js";
import type { Pane } from "../multiplexer.js";

/** `-u` keeps tabs and non-ASCII text intact when there is no locale, as under Codex. */
export async function runTmux(
  server: readonly string[],
  args: readonly string[],
  context: Context,
  input?: string,
  options: Partial<ProcessOptions> = {},
): Promise<ProcessResult> {
  const result = await context.run("tmux", ["-u", ...server, ...args], { ...options, input });
  if (result.missing) {
    throw new WatchmateError(
      "not_installed",
      "tmux is not installed, or not on the PATH.",
      "Install it: apt install tmux, or brew install tmux.",
    );
  }
  if (result.timedOut)
    throw new WatchmateError(
      "tmux",
      "tmux did not answer in time.",
      "Check that its server is not stopped or overloaded.",
    );
  return result;
}

export function isServerAbsent({ stderr }: ProcessResult): boolean {
  return /no server running|error connecting to .*\((?:No such file|Connection refused)|server exited|lost server|no current target/.test(
    stderr,
  );
}

export function tmuxFailure({ stderr }: ProcessResult): WatchmateError {
  return new WatchmateError(
    "tmux",
    `tmux failed: ${stderr.trim()}.`,
    "Check that `tmux list-panes -a` works for this user, on the same socket.",
  );
}

/** The flags that select the server: the configured one, the one that we run under, or else tmux's default. */
export async function serverFlags(context: Context, processes: ProcessTable): Promise<string[]> {
  const socket = context.tmuxSocket ?? context.env.TMUX?.replace(/,\d+,-?\d+$/, "");
  if (socket) return ["-S", socket];
  // Codex starts its MCP servers without the TMUX variable.
  const server = ancestry(processes, process.pid).find((pid) =>
    /(?:^|\/)tmux(?::|$)/.test(processes.argvOf(pid)[0] ?? ""),
  );
  if (server === undefined) return [];
  const listening = process.platform === "linux" ? await listeningSocket(server, context) : undefined;
  if (listening) return ["-S", listening];
  const [, flag, value] =
    /^\S+(?: -[^LS]\S*(?: [^-]\S*)?)* (-[LS]) ?(\S+)/.exec(processes.argvOf(server).join(" ")) ?? [];
  return flag && value ? [flag, value] : [];
}

async function listeningSocket(pid: number, context: Context): Promise<string | undefined> {
  const open = await openFilesOf(pid, context);
  const listening = [...readProc("net/unix").matchAll(/^\S+ \S+ \S+ 00010000 \S+ \S+ +(\d+) (\/.*)$/gm)];
  return listening.find(([, inode]) => open.includes(`socket:[${inode}]`))?.[2];
}

/** The id by which its own server knows a pane. Ours has the server's name in front when that is not the first. */
export function targetOf({ id }: Pick<Pane, "id">): string {
  return id.slice(id.lastIndexOf("%"));
}
