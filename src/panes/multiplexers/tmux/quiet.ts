import type { Context } from "../../../core/context.js";
import type { Pane } from "../multiplexer.js";
import { runTmux } from "./client.js";

const TICK_MS = 150;

/**
 * Waits until a window has output at or after `sinceMs`, or a pane opens, closes or dies. `panes` are all of one server.
 * The server does the looking, so a quiet wait costs one process and not one for each look.
 */
export async function awaitActivity(
  panes: readonly Pane[],
  sinceMs: number,
  maxMs: number,
  context: Context,
): Promise<void> {
  const [first] = panes;
  if (!first) return;
  const living = panes.flatMap(({ sessions, obstacle }) => (obstacle === "dead" ? [] : sessions)).length;
  const active = `#{?#{e|>=:#{window_activity},${Math.floor(sinceMs / 1000)}},x,}`;
  const quiet = `#{==:#{S:#{W:${active}#{P:#{?pane_dead,,p}}}},${"p".repeat(living)}}`;
  // Once the condition fails, the remaining lines fall through at once.
  const script = `if-shell -F '${quiet}' 'run-shell -d ${TICK_MS / 1000}'\n`.repeat(Math.ceil(maxMs / TICK_MS));
  await runTmux(["-S", first.address], ["source-file", "-"], context, script, { timeoutMs: 2 * maxMs + 10_000 });
}
