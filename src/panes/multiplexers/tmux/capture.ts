import { randomUUID } from "node:crypto";
import type { Context } from "../../../core/context.js";
import type { Capture, Pane } from "../multiplexer.js";
import { isServerAbsent, runTmux, targetOf, tmuxFailure } from "./client.js";

const HEADER =
  "#{pane_id} #{pane_width} #{pane_height} #{cursor_x} #{cursor_y} #{cursor_flag} #{alternate_on} #{history_size}";

export async function capture(
  panes: readonly Pane[],
  context: Context,
  scrollbackLines = 0,
): Promise<Map<string, Capture>> {
  const servers = [...new Set(panes.map(({ address }) => address))].map((address) =>
    panes.filter((pane) => pane.address === address),
  );
  const captures = await Promise.all(servers.map((own) => captureServer(own, context, scrollbackLines)));
  return new Map(captures.flatMap((each) => [...each]));
}

/**
 * Captures any number of panes with one process. Commands read from stdin have no length limit and, unlike a chain on
 * the command line, carry on past a pane that has gone.
 */
async function captureServer(
  panes: readonly Pane[],
  context: Context,
  scrollbackLines: number,
): Promise<Map<string, Capture>> {
  const captures = new Map<string, Capture>();
  const [first] = panes;
  if (!first) return captures;
  const separator = `${randomUUID()} `;
  const range = scrollbackLines > 0 ? ` -S -${scrollbackLines}` : "";
  const script = panes
    .map(targetOf)
    .map((id) => `display-message -p -t ${id} '${separator}${HEADER}'\ncapture-pane -p -e${range} -t ${id}\n`);
  const result = await runTmux(["-S", first.address], ["source-file", "-"], context, script.join(""));
  const blocks = result.stdout.split(separator).slice(1);
  if (blocks.length === 0 && result.exitCode !== 0 && !isServerAbsent(result) && !/can't find/.test(result.stderr))
    throw tmuxFailure(result);
  for (const block of blocks) {
    const [header = "", ...lines] = block.split("\n").slice(0, -1);
    const [id = "", ...numbers] = header.split(" ");
    const [cols = 0, rows = 0, x = 0, y = 0, visible, alternate, history = 0] = numbers.map(Number);
    const above = Math.min(scrollbackLines, history);
    // For a pane that has gone, the header is blank or another pane's, and no lines follow.
    if (rows === 0 || lines.length < above + rows) continue;
    captures.set(first.id.replace(/%\d+$/, id), {
      cols,
      rows,
      cursor: { x, y, visible: visible === 1 },
      alternate_screen: alternate === 1,
      // Counting lines leaves out what a user's after-capture-pane hook prints.
      screen: `${lines.slice(above, above + rows).join("\n")}\n`,
      scrollback: above > 0 ? lines.slice(0, above).join("\n") : undefined,
    });
  }
  return captures;
}
