import fs from "node:fs";
import { fields, parseRecord, records, text } from "../../kit/fields.js";
import type { HookCaller, RecentCall } from "../../kit/hook.js";
import { detailsOf, resultDrafts } from "../logs/tools.js";

const TAIL_BYTES = 256 * 1024;

/** The reader of whole logs costs more to load than the hook may take. */
export function recentCalls({ log }: HookCaller): RecentCall[] {
  const calls = new Map<string, RecentCall>();
  for (const line of tailOf(log).split("\n")) {
    const record = line.includes('"tool_use') ? parseRecord(line) : undefined;
    for (const block of records(fields(record?.message).content)) {
      if (block.type === "tool_use") {
        const { action, subject } = detailsOf(text(block.name), fields(block.input), "");
        calls.set(text(block.id), { id: text(block.id), action, subject, outcome: undefined });
      }
      const call = block.type === "tool_result" ? calls.get(text(block.tool_use_id)) : undefined;
      const [result] = call && record ? resultDrafts(block, record) : [];
      if (call && result?.role === "signal" && result.kind === "result") call.outcome = result.outcome;
    }
  }
  return [...calls.values()];
}

function tailOf(file: string): string {
  const stats = file ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) return "";
  const bytes = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
  const handle = fs.openSync(file, "r");
  try {
    return bytes.toString("utf8", 0, fs.readSync(handle, bytes, 0, bytes.length, stats.size - bytes.length));
  } finally {
    fs.closeSync(handle);
  }
}
