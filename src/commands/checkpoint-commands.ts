import type { Command } from "commander";
import type { CheckpointDiff } from "../checkpoints/diff.js";
import type { Checkpoint } from "../checkpoints/records.js";
import type { UndoPlan, UndoResult } from "../checkpoints/undo.js";
import type { Host } from "../core/context.js";
import { forDisplay } from "../core/tool.js";
import { resolvePath } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";
import { clip, duration, localTime, plural } from "../text/format.js";
import { mapStrings, redact } from "../text/redact.js";
import { table } from "../text/table.js";
import { confirms } from "./confirm.js";
import { action, withExamples } from "./invocation.js";

const MAX_LISTED = 40;

export function addCheckpointCommands(program: Command): void {
  addList(program);
  addDiff(program);
  addUndo(program);
}

function addList(program: Command): void {
  const command = program
    .command("checkpoints")
    .description("List the checkpoints that were saved before approvals, the newest first.")
    .option("--cwd <folder>", "a folder of the project", ".")
    .option("--agent <name>", "only this agent's")
    .option("--session <id>", "only this session's");
  withExamples(command, ["checkpoints", "checkpoints --cwd ~/shop"]);
  action(command, async ({ host, context, print }) => {
    const { listCheckpoints } = await import("../checkpoints/list.js");
    const { agent, session } = command.opts();
    const cwd = resolvePath(command.opts().cwd, host);
    const data = mapStrings({ checkpoints: await listCheckpoints({ cwd, agent, session }, await context()) }, redact);
    print({ data, text: () => renderList(forDisplay(data.checkpoints), forDisplay(cwd), host.now()) });
  });
}

function addDiff(program: Command): void {
  const command = takingCheckpoint(program.command("diff").description("Show what has changed since a checkpoint."));
  withExamples(command, ["diff 3f9c01ab7e", "diff 3f9c01ab7e src"]);
  action(command, async ({ host, context, print, json }) => {
    const { diffSince } = await import("../checkpoints/diff.js");
    const { patch, ...rest } = await diffSince(requestOf(command, host), await context());
    const data = { ...mapStrings(rest, redact), patch };
    if (json || patch) print({ data, text: () => patch.replace(/\n$/, "") });
    if (!json)
      process.stderr.write(
        notesOnDiff(data)
          .map((note) => `${forDisplay(note)}\n`)
          .join(""),
      );
  });
}

function addUndo(program: Command): void {
  const command = takingCheckpoint(
    program.command("undo").description("Put files back as they were at a checkpoint. The present is saved first."),
  ).option("--yes", "do not ask");
  withExamples(command, ["undo 3f9c01ab7e", "undo 3f9c01ab7e src/cart.js --yes"]);
  action(command, async (invocation) => {
    const { planUndo, undo } = await import("../checkpoints/undo.js");
    const [request, context] = [requestOf(command, invocation.host), await invocation.context()];
    const show = (result: UndoResult): void => {
      const data = mapStrings(result, redact);
      invocation.print({ data, text: () => forDisplay(renderUndo(data)) });
      if (result.left.length > 0) process.exitCode = 1;
    };
    if (!command.opts().yes) {
      const plan = await planUndo(request, context);
      if (plan.steps.length === 0) return show(plan);
      await confirmUndo(plan, invocation.json, context.signal);
    }
    show(await undo(request, context));
  });
}

async function confirmUndo(plan: UndoPlan, json: boolean, signal: AbortSignal): Promise<void> {
  const lines = [`${heading(plan.checkpoint)} An undo would:`, ...stepLines(plan)];
  (json ? process.stderr : process.stdout).write(`${forDisplay(redact(lines.join("\n")))}\n`);
  if (json || !process.stdin.isTTY || !process.stdout.isTTY) {
    throw new WatchmateError(
      "needs_yes",
      "Nothing was changed, because nobody can be asked here.",
      "Add --yes to undo.",
    );
  }
  if (!(await confirms("The present is saved first. Type yes to undo: ", signal))) {
    throw new WatchmateError("declined", "Nothing was changed.", "");
  }
}

function takingCheckpoint(command: Command): Command {
  return command
    .argument("<checkpoint>", "an id from `watchmate checkpoints`")
    .argument("[paths...]", "only these files and folders")
    .option("--cwd <folder>", "the folder that the paths start from", ".");
}

function requestOf(command: Command, host: Host): { id: string; paths: string[] } {
  const [id = "", ...paths] = command.args;
  const cwd = resolvePath(command.opts().cwd, host);
  return { id, paths: paths.map((file) => resolvePath(file, { cwd, home: host.home })) };
}

function renderList(checkpoints: Checkpoint[], cwd: string, nowMs: number): string {
  if (checkpoints.length === 0)
    return `There are no checkpoints for ${cwd}. One is saved before an approval that may write.`;
  const isOneProject = new Set(checkpoints.map(({ root }) => root)).size === 1;
  const rows = checkpoints.slice(0, MAX_LISTED).map(({ id, time, agent = "", label, root = "" }) => {
    return [id, `${duration(nowMs - Date.parse(time))} ago`, agent, ...(isOneProject ? [] : [root]), clip(label, 70)];
  });
  return [
    table(["CHECKPOINT", "SAVED", "AGENT", ...(isOneProject ? [] : ["PROJECT"]), "BEFORE"], rows),
    ...(checkpoints.length > rows.length ? [`and ${checkpoints.length - rows.length} older; --json has all.`] : []),
    "`watchmate diff CHECKPOINT` shows what has changed since, and `watchmate undo CHECKPOINT` puts it back.",
  ].join("\n");
}

/** What a patch cannot show. */
function notesOnDiff({ files, truncated }: CheckpointDiff): string[] {
  return [
    ...(files.length === 0 ? ["No file has changed since this checkpoint."] : []),
    ...files.flatMap(({ path, change, secret }) =>
      secret ? [`${name(path)} was ${change}. It holds secrets, so it is not shown.`] : [],
    ),
    ...files.flatMap(({ path, mode }) => (mode ? [`${name(path)} went from mode ${mode.from} to ${mode.to}.`] : [])),
    ...(truncated ? ["The patch is cut short. Name some paths to see the rest."] : []),
  ];
}

function renderUndo(result: UndoResult): string {
  const { checkpoint, saved_as } = result;
  return [
    `${heading(checkpoint)} ${saved_as ? "Done:" : "There is nothing to put back."}`,
    ...stepLines(result),
    ...(saved_as ? [`To take this back: watchmate undo ${saved_as}`] : []),
  ].join("\n");
}

function heading({ id, time, label, root }: Checkpoint): string {
  return `Checkpoint ${id}${root ? ` of ${name(root)}` : ""} was saved at ${localTime(Date.parse(time), true)}, before ${JSON.stringify(label)}.`;
}

function stepLines({ steps, left, not_held }: UndoPlan): string[] {
  const section = (title: string, paths: string[]): string[] => [
    ...paths.slice(0, MAX_LISTED).map((file) => `  ${title} ${name(file)}`),
    ...(paths.length > MAX_LISTED ? [`  ${title} ${plural(paths.length - MAX_LISTED, "more path")}`] : []),
  ];
  const pathsTo = (wanted: string): string[] => steps.filter((step) => step.action === wanted).map(({ path }) => path);
  return [
    ...["restore", "recreate", "remove"].flatMap((each) => section(each.padEnd(8), pathsTo(each))),
    ...(left.length > 0 ? ["What is now at these paths could not be saved. Move it away, and undo again:"] : []),
    ...section("left", left),
    ...(not_held.length > 0 ? ["These were ignored or too large, so the checkpoint does not hold them:"] : []),
    ...section("gone", not_held),
  ];
}

/** A name with a line break or an escape sequence must not pass for another. */
function name(file: string): string {
  return /\p{Cc}/u.test(file) ? JSON.stringify(file) : file;
}
