import type { ChildProcess } from "node:child_process";
import { errorCode } from "../text/errors.js";
import { readProcessTableSync } from "./process-table.js";

/** Kills a child that leads its own process group, with every descendant, also those that left the group. */
export function killProcessTree(pid: number): void {
  const table = readProcessTableSync();
  const tree = new Set([pid]);
  // A set's iteration also visits what is added on the way.
  for (const member of tree) {
    for (const child of table.childrenOf(member)) tree.add(child.pid);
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
