import { type ChildProcess, spawnSync } from "node:child_process";
import { errorCode } from "./errors.js";
import { procPids, statFields } from "./proc.js";

/** Kills a child that leads its own process group, with every descendant, also those that left the group. */
export function killProcessTree(pid: number): void {
  const parents = parentsByPid();
  const tree = new Set([pid]);
  // A set's iteration also visits what is added on the way.
  for (const member of tree) {
    for (const [child, parent] of parents) if (parent === member) tree.add(child);
  }
  for (const member of tree) {
    killGroup(member);
    kill(member);
  }
}

export function killGroup(leader: number): void {
  kill(-leader);
}

const running = new Set<() => void>();
const killAll = (): void => {
  for (const stop of running) stop();
};

/** A child in its own group gets no signal when this process exits, so it is killed here. */
export function killAtExit(child: Pick<ChildProcess, "once">, stop: () => void): void {
  if (running.size === 0) process.once("exit", killAll);
  running.add(stop);
  const forget = (): void => {
    running.delete(stop);
    if (running.size === 0) process.off("exit", killAll);
  };
  child.once("exit", forget).once("error", forget);
}

function kill(target: number): void {
  try {
    process.kill(target, "SIGKILL");
  } catch (error) {
    if (errorCode(error) !== "ESRCH" && errorCode(error) !== "EPERM") throw error;
  }
}

/** Synchronous, because it also runs while the process exits. */
function parentsByPid(): [pid: number, parent: number][] {
  if (process.platform !== "linux") {
    const { stdout } = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8", timeout: 2000 });
    return [...(stdout ?? "").matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
  }
  return procPids().flatMap((pid): [number, number][] => {
    try {
      const [, parent] = statFields(pid, 2);
      return parent === undefined ? [] : [[pid, Number(parent)]];
    } catch {
      // One entry that cannot be read must not keep the rest of the tree alive.
      return [];
    }
  });
}
