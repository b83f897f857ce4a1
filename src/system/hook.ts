import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { errorCode, errorMessage } from "../text/errors.js";
import { redactedLine } from "../text/redact.js";
import { killAtExit, killProcessTree } from "./kill.js";
import type { Environment } from "./process.js";

export const HOOK_TIMEOUT_MS = 30_000;

/**
 * Runs one of the owner's commands with a summary as its last argument, and gives the reason if it fails. What the
 * command leaves running in the background is left alone.
 */
export function runHook(
  [program = "", ...args]: readonly string[],
  summary: string,
  { env, home, shutdown }: { env: Environment; home: string; shutdown: AbortSignal },
): Promise<string | undefined> {
  const child = spawn(program, [...args, summary], {
    env,
    cwd: home,
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const kill = (): void => void (child.pid !== undefined && killProcessTree(child.pid));
  const timer = setTimeout(kill, HOOK_TIMEOUT_MS).unref();
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    said = (said + text).slice(0, 2000);
  });
  (child.stderr as Socket).unref();
  shutdown.addEventListener("abort", kill);
  killAtExit(child, kill);
  return new Promise<string | undefined>((resolve) => {
    child.on("error", (error) => resolve(errorCode(error) === "ENOENT" ? "it is not installed" : errorMessage(error)));
    child.on("exit", (status) => {
      if (status === 0 || status === null) resolve(status === 0 ? undefined : "it did not finish");
      // Its last words may arrive just after its end.
      else setTimeout(() => resolve(redactedLine(said, 200) || `exit status ${status}`), 50);
    });
  }).finally(() => {
    clearTimeout(timer);
    shutdown.removeEventListener("abort", kill);
  });
}
