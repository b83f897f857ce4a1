import type { LogEntry } from "../model.js";

/**
 * Of the prompts that were logged on entering a queue, those that the log also holds in another record, or that were
 * taken back. The rest were read in mid-turn or still wait, and the queue's record is the only one of them.
 */
export function supersededQueueEntries(entries: readonly LogEntry[]): Set<LogEntry> {
  const superseded = new Set<LogEntry>();
  let waiting: (LogEntry & { text: string })[] = [];
  let read: typeof waiting = [];
  for (const entry of entries) {
    if (entry.role === "signal") {
      if (entry.kind !== "queue") continue;
      for (const each of waiting.splice(0, entry.change === "taken_back" ? waiting.length : 1)) {
        if (entry.change === "read") read.push(each);
        else superseded.add(each);
      }
    } else if (entry.role === "user" && entry.via === "queued" && entry.fallback) waiting.push(entry);
    else if (entry.role === "user" && waiting.length + read.length > 0) {
      // Several queued prompts may be sent as one.
      for (const each of [...waiting, ...read])
        if (`\n${entry.text}\n`.includes(`\n${each.text}\n`)) superseded.add(each);
      waiting = waiting.filter((each) => !superseded.has(each));
      if (!entry.via) [waiting, read] = [[], []];
    }
  }
  return superseded;
}
