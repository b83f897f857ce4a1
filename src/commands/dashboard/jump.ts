import { spawn } from "node:child_process";
import { once } from "node:events";
import { paneContext } from "../../channels/context.js";
import type { Context } from "../../core/context.js";
import { resolvePane, survey } from "../../panes/find.js";
import { runTmux, targetOf, tmuxFailure } from "../../panes/multiplexers/tmux/client.js";
import type { DashboardTerminal } from "./terminal.js";

/** Shows the person a pane: inside its tmux server by switching, and from outside by attaching until they detach. */
export async function jumpTo(target: string, terminal: DashboardTerminal, context: Context): Promise<string> {
  const pane = resolvePane(target, await survey(paneContext(context)));
  if (pane.direct) return `${pane.id} has no pane to go to.`;
  if (pane.multiplexer.name !== "tmux")
    return `Only tmux can be steered from here. Run: zellij attach ${pane.sessions[0]}`;
  const server = ["-S", pane.address];
  const select = ["select-window", "-t", targetOf(pane), ";", "select-pane", "-t", targetOf(pane), ";"];
  if (context.env.TMUX?.split(",").at(-2) === pane.server.split(",").at(-1)) {
    const result = await runTmux(server, [...select, "switch-client", "-t", targetOf(pane)], context);
    if (result.exitCode !== 0) throw tmuxFailure(result);
    return "";
  }
  const attach = [...server, ...select, "attach-session", "-t", targetOf(pane)];
  const env = { ...context.env, TMUX: undefined };
  const [status] = await terminal.lend(() => once(spawn("tmux", attach, { env, stdio: "inherit" }), "exit"));
  return status === 0 ? "" : `tmux could not attach to ${pane.location}.`;
}
