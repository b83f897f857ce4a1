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
  const { run, ntfy } = context.config.notify;
  return [run && program(run, context), ntfy && topic(ntfy, context)].filter((each) => typeof each === "object");
}

function program(run: string[], context: Context): Notifier {
  return { setting: "notify.run", destination: run[0] ?? "", send: (summary) => runHook(run, summary, context) };
}

function topic(address: string, context: Context): Notifier {
  const page = context.config.web.url;
  return {
    setting: "notify.ntfy",
    // Whoever knows the topic's name can read it.
    destination: new URL(address).host,
    async send(summary, itemId) {
      const link = page && `${page}/${itemId ? `#item/${itemId}` : ""}`;
      return (await import("./ntfy.js")).publish(address, summary, link, context);
    },
  };
}
