import { catalog } from "../../catalog.js";
import { safeError } from "../../core/tool.js";
import { describeError } from "../../text/errors.js";
import { plural, printable } from "../../text/format.js";
import { mapStrings, redact } from "../../text/redact.js";
import { table } from "../../text/table.js";
import { checksOf, type Diagnosis, diagnoseNode, testNotices } from "../../workflows/doctor.js";
import type { Invocation } from "../invocation.js";

export async function doctor(invocation: Invocation, { notify }: { notify?: boolean }): Promise<void> {
  const found: (Diagnosis & { check: string })[] = [{ check: "node", ...diagnoseNode() }];
  try {
    const context = await invocation.context();
    const checks = Object.entries({
      ...checksOf(context, catalog),
      ...(notify && { notices: () => testNotices(context) }),
    });
    const results = await Promise.all(
      checks.map(async ([check, run]) => ({ check, finding: await run().catch(asDiagnosis) })),
    );
    found.push(...results.flatMap(({ check, finding }) => (finding ? [{ check, ...finding }] : [])));
  } catch (error) {
    // Every other check depends on the settings.
    found.push({ check: "config", ...asDiagnosis(error) });
  }
  const checks = mapStrings(found, (text) => redact(printable(text)));
  const count = (wanted: Diagnosis["status"]): number => checks.filter(({ status }) => status === wanted).length;
  invocation.print({
    data: { ok: count("fault") === 0, checks },
    text: ({ style }) => {
      const colours = { ok: style.green, warning: style.yellow, fault: style.red };
      const rows = checks.flatMap(({ check, status, detail, remedy }) => [
        [check, colours[status](status), detail],
        ...(remedy ? [["", "", `→ ${remedy}`]] : []),
      ]);
      return `${table(["CHECK", "STATUS", "DETAIL"], rows)}\n${plural(count("fault"), "fault")}, ${plural(count("warning"), "warning")}.`;
    },
  });
  if (count("fault") > 0) process.exitCode = 1;
}

function asDiagnosis(error: unknown): Diagnosis {
  const safe = safeError(error);
  return safe.next
    ? { status: "fault", detail: safe.message, remedy: safe.next }
    : { status: "fault", detail: describeError(safe) };
}
