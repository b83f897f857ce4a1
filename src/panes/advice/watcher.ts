import type { Context } from "../../core/context.js";
import type { Inspection } from "../inspect.js";
import type { Verdict } from "../verdict.js";
import { askAdvice, cachedAdvice, contentOf, wantsAdvice } from "./advise.js";

/** A screen that keeps changing would cost a call at every look. */
const STILL_MS = 2000;

interface Case {
  content: string;
  sinceMs: number;
  asked: boolean;
  verdict: Verdict | undefined;
}

/**
 * A model's advice during a watch. It is asked once for each screen that holds still, in the background so that other
 * panes are not held up. The function gives a pane with the verdict to use, or nothing while there is none yet.
 */
export function watchAdvisor(
  llm: boolean | undefined,
): (seen: Inspection, context: Context) => Promise<Inspection | undefined> {
  const cases = new Map<string, Case>();
  return async (seen, context) => {
    if (!wantsAdvice(seen, { llm }, context)) return seen;
    const content = contentOf(seen);
    const earlier = cases.get(seen.pane.id);
    const open =
      earlier?.content === content
        ? earlier
        : { content, sinceMs: performance.now(), asked: false, verdict: await cachedAdvice(seen, context) };
    cases.set(seen.pane.id, open);
    if (!open.verdict && !open.asked && performance.now() - open.sinceMs >= STILL_MS) {
      open.asked = true;
      // It rejects only when the watch has ended, and then nobody looks again.
      askAdvice(seen, context).then(
        (verdict) => Object.assign(open, { verdict }),
        () => Object.assign(open, { verdict: seen.verdict }),
      );
    }
    return open.verdict && { ...seen, verdict: open.verdict };
  };
}
