import { describeError } from "../../support/errors.js";
import { mapStrings, redact } from "../../support/redact.js";
import { table } from "../../support/table.js";
import { plural, printable } from "../../support/text.js";
import { safeError } from "../../tool.js";
import type { Invocation } from "../invocation.js";
import { checksOf, type Finding, nodeFinding } from "./checks.js";

export async function doctor(invocation: Invocation): Promise<void> {
  const found: (Finding & { check: string })[] = [{ check: "node", ...nodeFinding() }];
  try {
    const checks = Object.entries(checksOf(await invocation.context()));
    const results = await Promise.all(
      checks.map(async ([check, run]) => ({ check, finding: await run().catch(asFinding) })),
    );
    found.push(...results.flatMap(({ check, finding }) => (finding ? [{ check, ...finding }] : [])));
  } catch (error) {
    // Every other check depends on the settings.
    found.push({ check: "config", ...asFinding(error) });
  }
  const checks = mapStrings(found, (text) => redact(printable(text)));
  const count = (wanted: Finding["status"]): number => checks.filter(({ status }) => status === wanted).length;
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

function asFinding(error: unknown): Finding {
  const safe = safeError(error);
  return safe.next
    ? { status: "fault", detail: safe.message, remedy: safe.next }
    : { status: "fault", detail: describeError(safe) };
}
