import { setTimeout as sleep } from "node:timers/promises";
import { forDisplay, safeError } from "../core/tool.js";
import { describeError, errorCode } from "../text/errors.js";
import { mapStrings, redact } from "../text/redact.js";
import { loadCursor } from "../workflows/events/cursor.js";
import { supervise } from "../workflows/supervise/index.js";
import { notify } from "../workflows/supervise/notices.js";
import type { Deed, Need } from "../workflows/supervise/report.js";
import type { Invocation } from "./invocation.js";

const RETRY_MS = 2000;
const WOULD = {
  approved: "would approve",
  denied: "would deny",
  resumed: "would resume",
  waits: "waits",
  failed: "failed",
};

export interface SuperviseFlags {
  filter?: string | undefined;
  cursor?: string | undefined;
  dry_run?: boolean | undefined;
  wait_seconds?: number | undefined;
}

/** Prints a line for each thing that is done or waits, until interrupted. A fault, such as a broken config, pauses it and does not end it. */
export async function runSupervisor(invocation: Invocation, flags: SuperviseFlags): Promise<void> {
  const { host } = invocation;
  const dryRun = flags.dry_run === true;
  const wakeAtMs = performance.now() + (flags.wait_seconds ?? Number.POSITIVE_INFINITY) * 1000;
  let context = await invocation.context();
  const cursor = await loadCursor(flags.cursor, context);
  const onDeed = (deed: Deed): void => printLine(deed, dryRun, invocation);
  let fault = "";
  if (!invocation.json)
    process.stderr.write(`Supervising${dryRun ? " as a dry run, which sends nothing" : ""}. Ctrl-C stops it.\n`);
  while (performance.now() < wakeAtMs) {
    try {
      context = await invocation.context();
      for await (const { needs, busy } of supervise(
        { filter: flags.filter, dryRun, wakeAtMs, onDeed },
        cursor,
        context,
      )) {
        fault = "";
        for (const need of needs) printLine(need, dryRun, invocation);
        if (performance.now() >= wakeAtMs && !busy) return;
      }
    } catch (error) {
      if (host.shutdown.aborted || errorCode(error) === "usage") throw error;
      const summary = `Nothing is answered until this is mended: ${describeError(safeError(error))}`;
      if (summary !== fault) onDeed({ did: "failed", summary });
      if (summary !== fault && !dryRun) await notify(summary, context);
      fault = summary;
      await sleep(RETRY_MS, undefined, { signal: host.shutdown });
    }
  }
}

function printLine(given: Deed | Need, dryRun: boolean, { host, print }: Invocation): void {
  const time = new Date(host.now());
  const data = mapStrings(
    { time: time.toISOString(), ...given, identity: undefined, dry_run: dryRun || undefined },
    redact,
  );
  print({
    data,
    text: ({ style, suggest }) => {
      const { summary } = forDisplay(data);
      const clock = time.toTimeString().slice(0, 8);
      if ("did" in given)
        return `${clock} ${(given.did === "failed" ? style.red : style.green)(dryRun ? WOULD[given.did] : given.did)} ${summary}`;
      if (given.need === "finished") return `${clock} ${style.cyan("idle")} ${summary}`;
      const next = given.resume
        ? suggest("start_agent", given.resume)
        : given.verdict?.kind === "permission"
          ? `watchmate approve ${given.pane}`
          : "";
      return `${clock} ${style.yellow("needs you")} ${summary}${next && style.dim(` → ${forDisplay(next)}`)}`;
    },
  });
}
