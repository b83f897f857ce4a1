// What watchmate typed must never pass for a person. So a pane that it has typed into is marked for as long as it lives.
import { birthMarkOf, isSameProcess, type ProcessIdentity } from "../system/process-facts.js";
import { ancestry, readProcessTableSync } from "../system/process-table.js";
import { Records, type StoreContext } from "./records.js";

const typedShells = new Records<ProcessIdentity>("typed-shells", 1);

/** `pid` is the pane's first process. */
export function markTypedShell(pid: number, context: Pick<StoreContext, "stateDir">): void {
  for (const [key, shell] of typedShells.readAll(context))
    if (!isSameProcess(shell)) typedShells.write(key, undefined, context);
  typedShells.write(String(pid), { pid, birth: birthMarkOf(pid) }, context);
}

export function runsInTypedShell(context: Pick<StoreContext, "stateDir">): boolean {
  const shells = [...typedShells.readAll(context).values()];
  const chain = shells.length > 0 ? ancestry(readProcessTableSync(), process.pid) : [];
  return shells.some((shell) => chain.includes(shell.pid) && isSameProcess(shell));
}
