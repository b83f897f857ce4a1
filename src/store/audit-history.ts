import fs from "node:fs/promises";
import type { Context } from "../core/context.js";
import { unlessMissing } from "../system/files.js";
import { decodeText } from "../text/decode.js";
import { parseJson } from "../text/json.js";
import { auditFiles } from "./audit.js";
import { type AuditEntry, auditEntry } from "./audit-entry.js";

/** The entries whose line holds `word`, oldest first, from the files that were written after `sinceMs`. */
export async function readAudit(
  { stateDir }: Pick<Context, "stateDir">,
  { word = "", sinceMs = 0 } = {},
): Promise<{ entries: AuditEntry[]; skipped: number }> {
  const entries: AuditEntry[] = [];
  let skipped = 0;
  for (const { file } of auditFiles(stateDir).filter(({ writtenMs }) => writtenMs >= sinceMs)) {
    const text = decodeText((await unlessMissing(fs.readFile(file))) ?? Buffer.alloc(0));
    for (const line of text.split("\n").filter((each) => each.trim() !== "" && each.includes(word))) {
      const { data } = auditEntry.safeParse(parseJson(line));
      if (data) entries.push(data);
      else skipped++;
    }
  }
  return { entries, skipped };
}

/** An outcome replaces its intent. An intent that stands alone is from a process that was killed. */
export function lastOfEach(entries: readonly AuditEntry[]): AuditEntry[] {
  const keyOf = (entry: AuditEntry, at: number): string | number =>
    entry.outcome === "noticed" ? at : (entry.id ?? at);
  return [...new Map(entries.map((entry, at) => [keyOf(entry, at), entry])).values()];
}
