import { type Block, type LogEntry, type LogMessage, type LogStep, messagesOf } from "../model.js";
import { type Log, readingWarnings, takeBytes } from "./reader.js";

/** How much is read before a window, for the rules stated there and the state of the work. */
const LOOK_BACK_BYTES = 8 * 1024 * 1024;
/** The opening of a log is read too, since that is where most rules are laid down. */
const OPENING_BYTES = 1024 * 1024;
/** How much is read after a range, for the records that interrupt, rewind or repeat what is in it. */
export const LOOK_AROUND_BYTES = 2 * 1024 * 1024;

export interface WindowRequest {
  fromMs: number;
  untilMs: number;
  minMessages: number;
}

export interface Window {
  fromMs: number;
  widened: boolean;
  /** Messages and tool calls, by time. */
  steps: LogStep[];
  /** The steps before the window, as far as the look-back went. */
  earlier: LogStep[];
  /** All that was read, in file order. */
  entries: LogEntry[];
  /** Set when the look-back stopped before the start of the log. */
  lookedBackToLine: number | undefined;
  warnings: string[];
}

/** All that happened between two times, whatever its place in the file; at least the last `minMessages` messages. */
export async function readWindow(log: Log, request: WindowRequest): Promise<Window> {
  const { untilMs, minMessages } = request;
  const newestFirst = log.blocks
    .filter((block) => block.minMs <= untilMs)
    .sort((a, b) => b.maxMs - a.maxMs || b.firstLine - a.firstLine);
  const reaching = (timeMs: number): number => newestFirst.findLastIndex((block) => block.maxMs >= timeMs) + 1;
  const opening = takeBytes(log.blocks, OPENING_BYTES);
  for (let count = Math.max(1, reaching(request.fromMs)); ; ) {
    const chosen = newestFirst.slice(0, count);
    const behind = takeBytes(newestFirst.slice(count), LOOK_BACK_BYTES);
    const {
      steps: all,
      entries,
      skipped,
    } = await log.load([...opening, ...chosen, ...behind, ...following(log, chosen)]);
    const steps = all.filter((step) => step.timeMs <= untilMs).sort((a, b) => a.timeMs - b.timeMs);
    const cut = cutWindow(steps, request);
    const enough = turnsOf(cut.steps).length >= minMessages;
    // Messages from the opening can fill the count early, so growth is bounded until the window stops moving.
    const needed = Math.min(enough ? reaching(cut.fromMs) : newestFirst.length, 2 * (count + behind.length));
    if (needed > count) {
      count = needed;
      continue;
    }
    const unread = newestFirst.slice(count + behind.length).some((block) => !opening.includes(block));
    const anyMessage = messagesOf(all).length > 0;
    const later = steps.length === 0 && anyMessage ? ["The session starts later than until."] : [];
    return {
      ...cut,
      entries,
      lookedBackToLine: unread ? behind.at(-1)?.firstLine : undefined,
      warnings: [...later, ...readingWarnings(log, { skipped, anyMessage })],
    };
  }
}

/** What is said inside a tool call (a plan, an answer, a rejection) comes on top of the messages that were asked for. */
function turnsOf(steps: readonly LogStep[]): LogMessage[] {
  return messagesOf(steps).filter(({ via }) => via !== "plan" && via !== "answer" && via !== "rejection");
}

function following(log: Log, chosen: readonly Block[]): Block[] {
  const lastLine = chosen.reduce((last, block) => Math.max(last, block.lastLine), 0);
  return takeBytes(
    log.blocks.filter((block) => block.firstLine > lastLine),
    LOOK_AROUND_BYTES,
  );
}

function cutWindow(steps: LogStep[], request: WindowRequest): Pick<Window, "fromMs" | "widened" | "steps" | "earlier"> {
  // Inherited history bears the time of the fork, but is older than anything the session did itself.
  const timely = steps.findIndex((step) => step.timeMs >= request.fromMs && step.mark !== "inherited");
  const natural = timely < 0 ? steps.length : timely;
  const oldestNeeded = request.minMessages > 0 ? turnsOf(steps).slice(-request.minMessages)[0] : undefined;
  const start = Math.min(natural, oldestNeeded ? steps.indexOf(oldestNeeded) : natural);
  return {
    fromMs: Math.min(request.fromMs, steps[start]?.timeMs ?? request.fromMs),
    widened: start < natural,
    steps: steps.slice(start),
    earlier: steps.slice(0, start),
  };
}
