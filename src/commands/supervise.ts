import { setTimeout as sleep } from "node:timers/promises";
import { forDisplay, safeError } from "../core/tool.js";
import type { InboxItem } from "../inbox/items.js";
import { notifiersOf } from "../inbox/notifiers.js";
import { Supervisor, type SupervisorRound } from "../supervisor/index.js";
import type { SupervisorAction } from "../supervisor/report.js";
import { stayAwake } from "../system/stay-awake.js";
import { describeError, errorCode } from "../text/errors.js";
import { plural } from "../text/format.js";
import { mapStrings, redact } from "../text/redact.js";
import { loadCursor } from "../workflows/events/cursor.js";
import { newItems, type ReportedItem } from "../workflows/supervise/needs.js";
import { supervisedSoFar } from "../workflows/supervise/wait.js";
import type { Invocation } from "./invocation.js";

const RETRY_MS = 2000;
/** Each verb as it is printed, and as a dry run prints it. */
const VERBS: Record<SupervisorAction["did"], [string, string]> = {
  approved: ["approved", "would approve"],
  denied: ["denied", "would deny"],
  set_aside: ["set aside", "would set aside"],
  resumed: ["resumed", "would resume"],
  told: ["told", "would tell"],
  waits: ["waits", "waits"],
  failed: ["failed", "failed"],
};

export interface SuperviseFlags {
  filter?: string | undefined;
  cursor?: string | undefined;
  dry_run?: boolean | undefined;
  away?: boolean | undefined;
  wait_seconds?: number | undefined;
}

/** Prints a line for each thing that is done or waits, until interrupted. A fault, such as a broken config, pauses it and does not end it. */
export async function runSupervisor(invocation: Invocation, flags: SuperviseFlags): Promise<void> {
  const { host } = invocation;
  // The agents matter more than this output, which may go to a full disk or a closed pipe.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").on("error", () => {});
  const dryRun = flags.dry_run === true;
  const wakeAtMs = performance.now() + (flags.wait_seconds ?? Number.POSITIVE_INFINITY) * 1000;
  const context = await invocation.context();
  const told = supervisedSoFar(await loadCursor(flags.cursor, context), flags.away === true, context);
  const onAction = (action: SupervisorAction): void => printAction(action, dryRun, invocation);
  const supervisor = new Supervisor({ filter: flags.filter, dryRun, owner: told.owner, wakeAtMs, onAction }, context);
  const awake = dryRun ? undefined : await stayAwake(host.env);
  const say = (text: string): void => void (invocation.json || process.stderr.write(`${forDisplay(redact(text))}\n`));
  let wasAway: boolean | undefined;
  while (performance.now() < wakeAtMs) {
    try {
      for await (const round of supervisor.rounds()) {
        if (wasAway === undefined) say(greeting(round, flags, awake));
        else if (wasAway !== round.ownerAway)
          say(round.ownerAway ? AWAY : "You are back, so requests wait for you again.");
        wasAway = round.ownerAway;
        for (const { item, reported } of newItems(round, told)) printItem(item, reported, dryRun, invocation);
        if (performance.now() >= wakeAtMs && !round.busy) return;
      }
    } catch (error) {
      if (host.shutdown.aborted || errorCode(error) === "usage") throw error;
      const fault = describeError(safeError(error));
      if (await supervisor.reportFault(fault))
        onAction({ did: "failed", summary: `Nothing is answered until this is mended: ${fault}` });
      await sleep(RETRY_MS, undefined, { signal: host.shutdown });
    }
  }
}

const AWAY = "You are away: what only you can approve is set aside in `watchmate inbox`, and the agents go on.";

function greeting({ watched, ownerAway, context }: SupervisorRound, flags: SuperviseFlags, awake?: string): string {
  const agents = watched.filter(({ program }) => program.role === "agent").map(({ verdict }) => verdict.agent);
  const kinds = [...new Set(agents)].map((name) => `${agents.filter((each) => each === name).length} ${name}`);
  const found = agents.length > 0 ? `${plural(agents.length, "agent")} (${kinds.join(", ")})` : "no agent yet";
  const later = flags.filter ? `any later one that fits ${flags.filter}` : "any that starts later";
  const notified = notifiersOf(context).map(({ destination }) => destination);
  const { wait_minutes } = context.config.supervise;
  const patience =
    wait_minutes === "never"
      ? "however long that takes"
      : `for ${plural(wait_minutes, "minute")}, and is then set aside`;
  if (flags.dry_run) return `Supervising ${found} as a dry run, which sends nothing. Ctrl-C stops it.`;
  return [
    `Supervising ${found}, and ${later}. Ctrl-C stops it.`,
    ownerAway ? AWAY : `A request that is not routine waits for you ${patience}.`,
    notified.length > 0
      ? `Notices go to ${notified.join(" and ")}.`
      : `Nobody will be notified. To be, set notify in ${context.configFile}.`,
    awake ? `${awake} keeps this machine from idle sleep.` : "Nothing here can keep this machine from idle sleep.",
  ].join("\n");
}

function printAction(action: SupervisorAction, dryRun: boolean, invocation: Invocation): void {
  printLine(action, dryRun, invocation, ({ style }, summary) => {
    const paint = action.did === "failed" ? style.red : action.did === "set_aside" ? style.yellow : style.green;
    return `${paint(VERBS[action.did][dryRun ? 1 : 0])} ${summary}`;
  });
}

function printItem(item: InboxItem, reported: ReportedItem, dryRun: boolean, invocation: Invocation): void {
  // The wait for such a limit has been printed as an action.
  if (item.quiet && item.kind === "limit") return;
  printLine(reported, dryRun, invocation, ({ style, suggest }, summary) => {
    if (item.quiet || reported.need === "finished")
      return `${style.cyan(item.kind === "exited" ? "ended" : "idle")} ${summary}`;
    const approvable = item.request?.kind === "permission" && `watchmate approve ${dryRun ? reported.pane : item.id}`;
    const next = reported.resume ? suggest("start_agent", reported.resume) : approvable;
    return `${style.yellow("needs you")} ${summary}${next ? style.dim(` → ${forDisplay(next)}`) : ""}`;
  });
}

function printLine(
  given: SupervisorAction | ReportedItem,
  dryRun: boolean,
  { host, print }: Invocation,
  line: (view: Invocation["view"], summary: string) => string,
): void {
  const time = new Date(host.now());
  const data = mapStrings({ time: time.toISOString(), ...given, dry_run: dryRun || undefined }, redact);
  print({ data, text: (view) => `${time.toTimeString().slice(0, 8)} ${line(view, forDisplay(data.summary))}` });
}
