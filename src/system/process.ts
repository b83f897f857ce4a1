import { errorCode } from "../text/errors.js";
import { killAtExit, killGroup, killProcessTree } from "./kill.js";
import type { ProcessOptions, ProcessResult } from "./runner.js";

export type { Environment, ProcessOptions, ProcessResult, Runner } from "./runner.js";

/** Runs a program without a shell. It throws only on cancellation; any other failure is in the result. */
export async function runProcess(
  program: string,
  args: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { execa } = await import("execa");
  const { env, cwd, input, signal, timeoutMs, killTree = false } = options;
  signal.throwIfAborted();
  const child = execa(program, args, {
    env,
    extendEnv: false,
    cwd,
    ...(input === undefined ? { stdin: "ignore" } : { input }),
    detached: killTree,
    reject: false,
    stripFinalNewline: false,
  });
  const kill = (): void => {
    if (killTree && child.pid !== undefined) killProcessTree(child.pid);
    child.kill("SIGKILL");
    // A descendant that left the group may still hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    kill();
  }, timeoutMs);
  signal.addEventListener("abort", kill);
  if (killTree) {
    killAtExit(child, kill);
    // What the program leaves behind would keep the pipes open, and the call with them.
    child.once("exit", () => child.pid !== undefined && killGroup(child.pid));
  }
  const result = await child;
  clearTimeout(timer);
  signal.removeEventListener("abort", kill);
  signal.throwIfAborted();
  const { exitCode, stdout = "", stderr = "" } = result;
  return { exitCode, stdout, stderr, missing: errorCode(result) === "ENOENT", timedOut };
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
