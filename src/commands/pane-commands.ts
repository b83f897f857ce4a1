import type { Command } from "commander";
import { capturePane } from "../../tools/capture-pane.js";
import { watchPanes } from "../../tools/watch-panes.js";
import { paneContext } from "../channels/context.js";
import { forDisplay, runTool, validate } from "../core/tool.js";
import { inspectPane } from "../panes/inspect.js";
import { maskedSnapshot, ROWS_FOR_MASKING } from "../panes/masked.js";
import { renderVerdict } from "../panes/render.js";
import { readSnapshot } from "../panes/snapshot-file.js";
import { evaluate } from "../panes/verdict.js";
import { resolvePath } from "../system/files.js";
import { mapStrings, redact } from "../text/redact.js";
import { eventLine } from "../workflows/events/render.js";
import { action, type Invocation, withExamples } from "./invocation.js";
import { argumentsOf, commandAt } from "./tool-command.js";

/** Each call of a stream waits this long at most; the cursor joins them without a gap. */
const STREAM_WAIT_SECONDS = 3600;

/** What a person can do with panes beyond calling a tool. */
export function addPaneCommands(program: Command): void {
  addExplain(program);
  addSnapshotFlag(commandAt(program, "capture"));
  streamWatch(commandAt(program, "watch"));
  keepSupervising(commandAt(program, "supervise"));
}

function keepSupervising(command: Command): void {
  command.description(
    "Look after your agents until you stop it: approve what is routine, keep them going, and tell you of the rest.",
  );
  command.summary("Look after your agents until you stop it.");
  const limit = command.options.find(({ long }) => long === "--wait-seconds");
  if (limit) limit.description = "Stop after this long; by default it runs until interrupted";
  action(command, async (invocation) => {
    const [{ runSupervisor }, { supervisePanes }] = await Promise.all([
      import("./supervise.js"),
      import("../../tools/supervise-panes.js"),
    ]);
    await runSupervisor(invocation, validate(supervisePanes, argumentsOf(command, supervisePanes)));
  });
}

function addExplain(program: Command): void {
  const command = program
    .command("explain")
    .description("Give the parsers' verdict on saved screens. It never uses a model.")
    .argument("<snapshot...>", "files written by capture --snapshot");
  withExamples(command, ["explain screen.json", "explain screens/*.json --json"]);
  action(command, async ({ host, print }) => {
    for (const file of command.args) {
      const snapshot = await readSnapshot(resolvePath(file, host));
      const { verdict } = await evaluate(file, snapshot, host);
      const data = mapStrings(verdict, redact);
      print({ data, text: (view) => renderVerdict(forDisplay(data), view) });
    }
  });
}

function addSnapshotFlag(command: Command): void {
  command.option("--snapshot", "print all that a verdict depends on, as JSON for `explain`");
  action(command, async ({ call, print, context }) => {
    if (!command.opts().snapshot) return print(await call(capturePane, argumentsOf(command, capturePane)));
    const data = maskedSnapshot(
      await inspectPane(command.args[0] ?? "", paneContext(await context()), ROWS_FOR_MASKING),
    );
    print({ data, text: () => JSON.stringify(data).replace(/[\x7f-\x9f]/g, "") });
  });
}

function streamWatch(command: Command): void {
  command
    .description(
      "Print a line whenever an agent becomes blocked, idle, in error or gone, until interrupted or --wait-seconds is up.",
    )
    .option("--once", "stop at the first event, as the tool does");
  action(command, async (invocation) => {
    const args = argumentsOf(command, watchPanes);
    if (command.opts().once)
      invocation.print(await invocation.call(watchPanes, { wait_seconds: STREAM_WAIT_SECONDS, ...args }));
    else await stream(args, invocation);
  });
}

async function stream(args: Record<string, unknown>, { host, print }: Invocation): Promise<void> {
  const endMs = typeof args.wait_seconds === "number" ? performance.now() + args.wait_seconds * 1000 : undefined;
  let next: Record<string, unknown> = { wait_seconds: STREAM_WAIT_SECONDS, ...args };
  for (;;) {
    const { events, others, cursor } = (await runTool(watchPanes, next, host, { surface: "cli" })).data;
    const time = new Date(host.now());
    for (const event of events) {
      const text = time.toTimeString().slice(0, 8);
      print({
        data: { time: time.toISOString(), ...event, cursor },
        text: (view) => `${text} ${eventLine(forDisplay(event), view)}`,
      });
    }
    const remaining = [
      ...others.map(({ pane }) => pane),
      ...events.flatMap((event) => (event.event !== "question" && event.verdict ? event.pane : [])),
    ];
    const leftMs = endMs === undefined ? STREAM_WAIT_SECONDS * 1000 : endMs - performance.now();
    if (leftMs <= 0 || (args.panes && remaining.length === 0)) return;
    next = { ...args, ...(args.panes ? { panes: remaining } : {}), cursor, wait_seconds: leftMs / 1000 };
  }
}
