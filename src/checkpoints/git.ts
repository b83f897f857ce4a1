import { spawn } from "node:child_process";
import { pipeline } from "node:stream/promises";
import type { Environment } from "../system/process.js";
import { errorCode, WatchmateError } from "../text/errors.js";

const TIMEOUT_MS = 300_000;

export interface GitAccess {
  env: Environment;
  signal: AbortSignal;
}

interface GitCall {
  gitDir: string;
  cwd?: string;
  settings?: readonly string[];
  /** Lets git read the user's own config, for the ignore rules that it names. */
  userConfig?: boolean;
  input?: Iterable<Buffer>;
  /** git is stopped once it has printed more than this. */
  maxBytes?: number;
}

/** Runs git and gives its output. No GIT_ variable of the caller reaches it. */
export async function git(args: readonly string[], call: GitCall, { env, signal }: GitAccess): Promise<Buffer> {
  const { gitDir, cwd = gitDir, settings = [], userConfig, input = [], maxBytes = Number.POSITIVE_INFINITY } = call;
  signal.throwIfAborted();
  const config = userConfig ? { HOME: env.HOME, XDG_CONFIG_HOME: env.XDG_CONFIG_HOME } : { GIT_CONFIG_NOSYSTEM: "1" };
  const child = spawn("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    env: { PATH: env.PATH, LC_ALL: "C", GIT_DIR: gitDir, GIT_ATTR_NOSYSTEM: "1", ...config },
    signal,
  });
  const timer = setTimeout(() => child.kill(), TIMEOUT_MS);
  const output: Buffer[] = [];
  let bytes = 0;
  let complaint = "";
  child.stdout.on("data", (chunk: Buffer) => {
    output.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) child.kill();
  });
  child.stderr.on("data", (chunk: Buffer) => {
    complaint ||= chunk.toString();
  });
  const [ended, fed] = await Promise.allSettled([
    new Promise<number | null>((resolve, reject) => child.once("error", reject).once("close", resolve)),
    pipeline(input, child.stdin),
  ]);
  clearTimeout(timer);
  signal.throwIfAborted();
  if (ended.status === "rejected") {
    if (errorCode(ended.reason) !== "ENOENT") throw ended.reason;
    throw new WatchmateError("no_git", "Checkpoints need git, which was not found.", "Install git, or add it to PATH.");
  }
  if (fed.status === "rejected" && !CLOSED_PIPE.has(errorCode(fed.reason) ?? "")) throw fed.reason;
  if (ended.value === 0 || bytes > maxBytes) return Buffer.concat(output);
  throw new WatchmateError(
    "git_failed",
    `git ${args[0]} failed: ${complaint.trim().split("\n")[0] || "it was stopped"}.`,
    `Check that the disk has room, and that ${gitDir} can be written.`,
  );
}

/** git has ended before it read everything, and its own status says why. */
const CLOSED_PIPE = new Set(["EPIPE", "ENOTCONN", "ERR_STREAM_PREMATURE_CLOSE", "ERR_STREAM_DESTROYED"]);

/** The items of git's `-z` output, with one character for each byte. */
export function nulSeparated(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}
