import { type Command, Option } from "commander";
import { formatClock, parseClock } from "../casts/clock.js";
import { describeMasked } from "../casts/share/describe.js";
import type { ShareOptions } from "../casts/share/prepare.js";
import type { Masked } from "../casts/share/sightings.js";
import type { Context } from "../core/context.js";
import { BACKEND_CHOICES } from "../llm/backends/names.js";
import { plural, printable } from "../text/format.js";
import { action, type Invocation, withExamples } from "./invocation.js";
import { progressBar } from "./progress-bar.js";
import { commandAt } from "./tool-command.js";

/** What a person can do with casts beyond calling a tool. */
export function addCastCommands(program: Command): void {
  addRecordCommand(program);
  addExportCommand(program);
  addReportCommand(program);
}

function addRecordCommand(program: Command): void {
  const command = commandAt(program, "cast record")
    .summary("Record a tmux pane.")
    .description(
      "Record a running tmux pane as asciicast, from its present screen, until Ctrl-C or the end of the pane.",
    )
    .argument("<pane>", "the pane's id or name")
    .option("--output <file>", "where to write it (default: a new file in this folder)")
    .option("--history", "begin with the pane's scrollback");
  withExamples(command, ["cast record %3", "cast record api --output run.cast"]);
  action(command, async ({ context, print, json }) => {
    const { recordPane } = await import("../workflows/record/record.js");
    const onStart = (file: string): void => {
      if (!json) process.stderr.write(`Recording to ${printable(file)}. Press Ctrl-C to stop.\n`);
    };
    const flags = command.opts<{ output?: string; history?: boolean }>();
    const data = await recordPane({ ...flags, pane: String(command.processedArgs[0]), onStart }, await context());
    // A signal is the usual way to end a recording.
    process.exitCode = 0;
    print({ data, text: () => `Recorded ${formatClock(data.duration)} of ${data.pane} in ${printable(data.path)}.` });
  });
}

function addExportCommand(program: Command): void {
  const command = commandAt(program, "cast export")
    .summary("Make a copy of a recording that can be shared.")
    .description(
      "Write a copy without keystrokes, with shorter pauses and with its secrets masked, as a recording or as Markdown. The copy is replayed to prove that they are gone.",
    )
    .option("--output <file>", "where to write it (default: beside the recording, as .shared.cast or .md)")
    .addOption(
      new Option("--format <format>", "by default Markdown for an output that ends in .md").choices([
        "cast",
        "markdown",
      ]),
    )
    .option("--force", "overwrite the output");
  addShareOptions(command, "the recording's own limit, or 2");
  withExamples(command, [
    "cast export run.cast --from 1:30 --to 4:00 --mask acme.example",
    "cast export run.cast --output run.md",
  ]);
  action(command, async (invocation) => {
    const { exportCast } = await import("../casts/share/export.js");
    const data = await share(command, invocation, exportCast);
    const length = data.format === "cast" ? `${formatClock(data.duration)} long, ` : "";
    const wrote = `Wrote ${printable(data.path)} (${length}${Math.ceil(data.bytes / 1024)} KB).`;
    invocation.print({ data, text: () => [wrote, ...describeMasking(data)].join("\n") });
  });
}

function addReportCommand(program: Command): void {
  const command = commandAt(program, "cast report")
    .summary("Make a web page of a recording.")
    .description(
      "Make one self-contained HTML file with a summary, the player, a timeline of markers and a searchable transcript, all with secrets masked. It shows the file's markers, or else those that the rules find.",
    )
    .option("--output <file>", "where to write it (default: beside the recording, as .html)")
    .option("--original", "play the output as it was recorded, with its secrets");
  addShareOptions(command, "the recording's own limit, if it has one");
  withExamples(command, ["cast report run.cast", "cast report run.cast --from 10:00 --output review.html"]);
  action(command, async (invocation) => {
    const { writeReport } = await import("../casts/report/report.js");
    const data = await share(command, invocation, writeReport);
    const wrote = `Wrote ${printable(data.path)} (${Math.ceil(data.bytes / 1024)} KB) with ${plural(data.markers, "marker")} ${data.source}.`;
    invocation.print({
      data,
      text: ({ style }) =>
        [wrote, ...describeMasking(data), ...(data.warning ? [style.yellow(`Warning: ${data.warning}`)] : [])].join(
          "\n",
        ),
    });
  });
}

function addShareOptions(command: Command, defaultPause: string): void {
  command
    .argument("<path>", "the recording")
    .option("--from <time>", "start here, in seconds or m:ss")
    .option("--to <time>", "end here")
    .option("--max-pause <seconds>", `shorten longer pauses to this (default: ${defaultPause})`)
    .option(
      "--mask <text>",
      "mask this text too, in any case; may be repeated",
      (text: string, earlier: string[] | undefined) => [...(earlier ?? []), text],
    )
    .addOption(
      new Option("--backend <name>", "find the markers and the summary afresh with this backend").choices(
        BACKEND_CHOICES,
      ),
    );
}

async function share<Result>(
  command: Command,
  { context }: Invocation,
  write: (request: ShareOptions & { path: string }, context: Context) => Promise<Result>,
): Promise<Result> {
  const { parseWindow } = await import("../casts/arguments.js");
  const flags = command.opts<{ from?: string; to?: string; maxPause?: string }>();
  const maxPause = flags.maxPause === undefined ? undefined : parseClock(flags.maxPause, "--max-pause");
  const request = { ...flags, ...parseWindow(flags), maxPause, path: String(command.processedArgs[0]) };
  const bar = progressBar(process.stderr);
  return write(request, { ...(await context()), progress: bar.update }).finally(bar.clear);
}

const MAX_LISTED = 20;

function describeMasking({
  masked,
  strings_not_found: unseen,
}: {
  masked: Masked[];
  strings_not_found?: number;
}): string[] {
  return [
    masked.length === 0
      ? "No secret was recognised. Read it through before you share it."
      : "Masked, at these times of the original:",
    ...masked.slice(0, MAX_LISTED).map((each) => `  ${describeMasked(each)}`),
    ...(masked.length > MAX_LISTED ? [`  and ${masked.length - MAX_LISTED} more, which --json lists`] : []),
    ...(unseen
      ? [`${plural(unseen, "string")} given with --mask did not appear on the screen. Check the spelling.`]
      : []),
  ];
}
