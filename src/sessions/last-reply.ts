import type { Context } from "../core/context.js";
import { isMessage, type Session, type ShownMessage, type Step, showMessage } from "./model.js";
import { takeBytes, withLog } from "./reading/reader.js";

const TAIL_BYTES = 4 * 1024 * 1024;

/** What the assistant last said, in full. Undefined when it has said nothing since the last prompt. */
export async function lastReply(session: Session, context: Context): Promise<ShownMessage | undefined> {
  const steps = await latestSteps(session, context);
  const end = steps.findLastIndex((step) => step.role !== "tool");
  // One reply can be spread over several records.
  const parts = steps.slice(steps.findLastIndex((step, at) => at <= end && step.role !== "assistant") + 1, end + 1);
  return parts[0] && { ...showMessage(parts[0]), text: parts.map((part) => part.text).join("\n\n") };
}

/** The newest steps of the session's own conversation, by time. */
function latestSteps(session: Session, context: Context): Promise<Step[]> {
  return withLog(session, context, async (log) => {
    const { steps } = await log.load(
      takeBytes(
        log.blocks.toSorted((a, b) => b.maxMs - a.maxMs),
        TAIL_BYTES,
      ),
    );
    return steps
      .filter((step) => (isMessage(step) || (step.role === "tool" && !step.sidechain)) && step.mark !== "rewound")
      .sort((a, b) => a.timeMs - b.timeMs);
  });
}
