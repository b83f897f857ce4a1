import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "./process.js";
import { findProgram } from "./programs.js";

/** A helper that the system refuses ends at once. */
const REFUSAL_MS = 300;

/**
 * Keeps the machine from idle sleep for as long as this process lives, however that ends. Gives the name of the program
 * that does it, or undefined where the system has no way.
 */
export async function stayAwake(env: Environment): Promise<string | undefined> {
  // `cat` ends when its input closes. A remote login may hold off idleness, but not sleep.
  const inhibit = (what: string): string[] => [`--what=${what}`, "--who=watchmate", "--why=Supervising agents", "cat"];
  const ways: [string, string[]][] = [
    ["caffeinate", ["-i", "-w", String(process.pid)]],
    ["systemd-inhibit", inhibit("idle:sleep")],
    ["systemd-inhibit", inhibit("idle")],
  ];
  for (const [name, args] of ways) {
    const program = findProgram(name, env);
    if (!program) continue;
    const child = spawn(program, args, { env, stdio: ["pipe", "ignore", "ignore"] });
    const ended = new Promise<boolean>((resolve) =>
      child.on("error", () => resolve(true)).on("exit", () => resolve(true)),
    );
    child.unref();
    (child.stdin as Socket).unref();
    if (!(await Promise.race([ended, sleep(REFUSAL_MS, false)]))) return name;
  }
  return undefined;
}
