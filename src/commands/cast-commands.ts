import { type Command, Option } from "commander";
import { formatClock } from "../casts/clock.js";
import { BACKEND_CHOICES } from "../llm/backends/names.js";
import { plural, printable } from "../text/format.js";
import { action, withExamples } from "./invocation.js";
import { progressBar } from "./progress-bar.js";
import { commandAt } from "./tool-command.js";

/** What a person can do with casts beyond calling a tool. */
export function addCastCommands(program: Command): void {
  addRecordCommand(program);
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

function addReportCommand(program: Command): void {
  const command = commandAt(program, "cast report")
    .summary("Make a web page of a recording.")
    .description(
      "Make one self-contained HTML file with the player, a timeline of markers and a searchable transcript. It shows the file's markers, or else those that the rules find.",
    )
    .argument("<path>", "the recording")
    .option("--output <file>", "where to write it (default: beside the recording, as .html)")
    .addOption(new Option("--backend <name>", "analyse afresh with this backend").choices(BACKEND_CHOICES));
  withExamples(command, ["cast report run.cast", "cast report run.cast --backend claude --output review.html"]);
  action(command, async ({ context, print }) => {
    const { writeReport } = await import("../casts/report/report.js");
    const { output, backend } = command.opts<{ output?: string; backend?: string }>();
    const bar = progressBar(process.stderr);
    const request = { path: String(command.processedArgs[0]), output, backend };
    const data = await writeReport(request, { ...(await context()), progress: bar.update }).finally(bar.clear);
    print({
      data,
      text: ({ style }) =>
        `Wrote ${printable(data.path)} (${Math.ceil(data.bytes / 1024)} KB) with ${plural(data.markers, "marker")} ${data.source}.${data.warning ? `\n${style.yellow(`Warning: ${data.warning}`)}` : ""}`,
    });
  });
}
