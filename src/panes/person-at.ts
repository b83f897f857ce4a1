import type { Context } from "../core/context.js";
import type { Pane } from "./multiplexers/multiplexer.js";

/** Someone who pressed a key this lately is still at work there. */
const AT_WORK_MS = 60_000;

/** Whether a person is at work in this agent's pane or terminal. */
export async function isPersonAt(pane: Pane, context: Context): Promise<boolean> {
  const typedMs = await pane.multiplexer.lastTypedMs?.(pane, context);
  return typedMs !== undefined && Date.now() - typedMs < AT_WORK_MS;
}
