import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { errorCode } from "../text/errors.js";
import { killAtExit, killGroup, killProcessTree } from "./kill.js";
import type { ProcessOptions, ProcessResult } from "./runner.js";

export type { Environment, ProcessOptions, ProcessResult, Runner } from "./runner.js";

const MAX_OUTPUT_CHARS = 100_000_000;

/** Runs a program without a shell. It throws only on cancellation; any other failure is in the result. */
export async function runProcess(
  program: string,
  args: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { env, cwd, input, signal, timeoutMs, killTree = false } = options;
  signal.throwIfAborted();
  const stdin = input === undefined ? "ignore" : "pipe";
  const child = spawn(program, args, { env, cwd, detached: killTree, stdio: [stdin, "pipe", "pipe"] });
  const kill = (): void => {
    if (killTree && child.pid !== undefined) killProcessTree(child.pid);
    child.kill("SIGKILL");
    // A descendant that left the group may still hold the pipes open.
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const [stdout, stderr] = [collect(child.stdout, kill), collect(child.stderr, kill)];
  // A program need not read its input.
  child.stdin?.on("error", () => {}).end(input);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    kill();
  }, timeoutMs);
  signal.addEventListener("abort", kill);
  killAtExit(child, kill);
  // What the program leaves behind would keep the pipes open, and the call with them.
  if (killTree) child.once("exit", () => child.pid !== undefined && killGroup(child.pid));
  const ending = await new Promise<number | null | Error>((resolve) => child.on("error", resolve).on("close", resolve));
  clearTimeout(timer);
  signal.removeEventListener("abort", kill);
  signal.throwIfAborted();
  const exitCode = typeof ending === "number" ? ending : undefined;
  return { exitCode, stdout: stdout(), stderr: stderr(), missing: errorCode(ending) === "ENOENT", timedOut };
}

function collect(stream: Readable | null, onFlood: () => void): () => string {
  let text = "";
  stream?.setEncoding("utf8").on("data", (more: string) => {
    text += more;
    if (text.length > MAX_OUTPUT_CHARS) onFlood();
  });
  return () => text;
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
