import type { Context } from "../../../core/context.js";
import type { Pane } from "../multiplexer.js";
import { runTmux, targetOf } from "./client.js";

/** A client that is read-only or has no size of its own is a program, such as a recorder. */
export async function lastTypedMs(pane: Pane, context: Context): Promise<number | undefined> {
  const format = "#{pane_id} #{client_readonly} #{client_activity} #{client_flags}";
  const { stdout } = await runTmux(["-S", pane.address], ["list-clients", "-F", format], context);
  const times = stdout
    .split("\n")
    .map((line) => line.split(" "))
    .filter(
      ([id, readOnly, , flags = ""]) => id === targetOf(pane) && readOnly === "0" && !flags.includes("ignore-size"),
    )
    .map(([, , seconds]) => Number(seconds) * 1000);
  return times.length > 0 ? Math.max(...times) : undefined;
}
