// zellij 0.44 and later, from its source and manual. It is tested against a stand-in only.

import * as z from "zod";
import { parseJson } from "../../../text/json.js";
import { runAction } from "./client.js";
import type { Dialect } from "./dialect.js";

const listing = z.array(
  z.object({
    id: z.int(),
    is_plugin: z.boolean(),
    title: z.string().catch(""),
    exited: z.boolean().catch(false),
    /** It waits for Enter to run its command again. */
    is_held: z.boolean().catch(false),
    pane_command: z.string().nullish(),
    terminal_command: z.string().nullish(),
    pane_cwd: z.string().nullish(),
  }),
);

export const addressed: Dialect = {
  hasPaste: true,
  async terminals(session, context) {
    const { stdout } = await runAction(session, ["list-panes", "--all", "--json"], context);
    // Plugins are numbered apart from terminals.
    const entries = listing.safeParse(parseJson(stdout)).data?.filter(({ is_plugin }) => !is_plugin);
    return entries?.map(({ id, title, exited, is_held, pane_command, terminal_command, pane_cwd }) => ({
      id,
      title,
      commands: [terminal_command ?? "", pane_command ?? ""],
      cwd: pane_cwd ?? undefined,
      obstacle: exited || is_held ? "dead" : undefined,
    }));
  },
  async dump(session, terminal, full, context) {
    const { exitCode, stdout } = await runAction(
      session,
      ["dump-screen", "--pane-id", terminal, "--ansi", ...(full ? ["--full"] : [])],
      context,
    );
    return exitCode === 0 ? stdout : undefined;
  },
  // zellij reports no error for a pane that has gone; the nudge finds that out when it looks again.
  write: async (session, terminal, action, words, context) =>
    (await runAction(session, [action, "--pane-id", terminal, ...words], context)).exitCode === 0,
};
