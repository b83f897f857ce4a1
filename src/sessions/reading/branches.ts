import type { LogEntry } from "../model.js";

/** In a log whose records form a tree, a test for the lines that are not on the way to its last record. */
export function abandonedLineTest(entries: readonly LogEntry[]): (line: number) => boolean {
  const nodes = entries.filter(
    (entry): entry is Extract<LogEntry, { kind: "node" }> => entry.role === "signal" && entry.kind === "node",
  );
  const placeOf = new Map(nodes.map(({ id }, at) => [id, at]));
  const abandoned = new Set<number>();
  for (let at = nodes.length - 1; at >= 0; ) {
    const parent = nodes[at]?.parent;
    // A parent in a part that was not read leaves the records between as they are.
    const next = Math.min(at - 1, parent === null ? -1 : (placeOf.get(parent ?? "") ?? at));
    for (const { line } of nodes.slice(next + 1, at)) abandoned.add(line);
    at = next;
  }
  return (line) => abandoned.has(line);
}
