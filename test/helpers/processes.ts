import { spawnSync } from "node:child_process";

/** False for a process that has ended, also when nobody has reaped it yet. */
export function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}
