import type { Context } from "../core/context.js";
import { runHook } from "../system/hook.js";

export interface Notifier {
  /** The setting that names it. */
  setting: string;
  /** Where a notice goes, for a person. */
  destination: string;
  /** Gives the reason if it fails. */
  send(summary: string, itemId?: string): Promise<string | undefined>;
}

export function notifiersOf(context: Context): Notifier[] {
  const { run } = context.config.notify;
  return run
    ? [{ setting: "notify.run", destination: run[0] ?? "", send: (summary) => runHook(run, summary, context) }]
    : [];
}
