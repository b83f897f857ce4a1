import { renderFitting } from "../../core/budget.js";
import type { Context } from "../../core/context.js";
import { isSpeech, type LogMessage, type LogStep, messagesOf, type Session } from "../model.js";
import { withLog } from "../reading/reader.js";
import { readWindow, type WindowRequest } from "../reading/window.js";
import { fold, tellingTerms } from "../search/query.js";
import { workState } from "../state/state.js";
import { subagentCalls } from "../state/subagent-calls.js";
import { type SessionUsage, usageIn } from "../state/usage.js";
import { isoTime } from "../time.js";
import { activeFiles } from "./active-files.js";
import { type Digest, sharedDigest, wholeDigest } from "./digest.js";
import { indexByForm, type QuoteIndex } from "./quotes.js";
import { type HandoffMaterial, type Relevance, sharesInOrder, withoutOtherReplies } from "./shares.js";

const MAX_QUOTES_PER_HEADING = 15;

/** Tells whether a message in the user's role was typed by a supervisor. The text is redacted. */
export type RelayTest = (message: { text: string; timeMs: number }) => boolean;

export interface ContextRequest extends WindowRequest {
  /** What is being handed over. Messages that share its words get more room. */
  task?: string | undefined;
  /** Has a model pick the quotations. */
  llm?: boolean | undefined;
  isRelayed?: RelayTest | undefined;
  /** The result holds as much as lets `render` stay within `maxChars`. */
  maxChars: number;
  render: (extracted: SessionContext) => string;
}

export interface SessionContext extends Digest {
  window: {
    from: string;
    until: string;
    /** The time of its last message. */
    last: string | undefined;
    messages: number;
    /** It reaches further back than was asked, to hold enough messages. */
    widened: boolean;
    /** Set when the search for what came earlier stopped here, short of the start of the log. */
    looked_back_to_line?: number | undefined;
  };
  /** What the session has spent up to `until`. */
  usage: SessionUsage | undefined;
  /** `rules`, or the backend whose model picked the quotations. */
  picked_by: string;
  warnings: string[];
}

/** Where the work stands, and what was asked, decided and said in a window of time, each with its source. */
export async function extractContext(
  session: Session,
  request: ContextRequest,
  context: Context,
): Promise<SessionContext> {
  const read = await withLog(session, context, (log) => readWindow(log, request));
  const window = {
    ...read,
    steps: withRelays(read.steps, request.isRelayed),
    earlier: withRelays(read.earlier, request.isRelayed),
  };
  const relevance = relevanceTo(request.task ?? "");
  const delegated = await subagentCalls(session, window.fromMs, request.untilMs, context);
  const recent = [...window.steps, ...delegated].sort((a, b) => a.timeMs - b.timeMs);
  const history = [...window.earlier, ...recent].filter(({ mark }) => mark !== "inherited");
  const { state, patterns } = await workState(history, session, window.fromMs, context);
  const byForm = { ...indexByForm(window.earlier, window.steps), patterns };
  const byModel = request.llm
    ? await (await import("./by-model.js")).quotesByModel(window, byForm, context)
    : undefined;
  const material: HandoffMaterial = {
    index: capped(byModel?.index ?? byForm),
    files: activeFiles(recent, session.cwd).sort(
      (a, b) => a.action.localeCompare(b.action) || relevance(b.path) - relevance(a.path),
    ),
    earlier: withoutOtherReplies(messagesOf(window.earlier).filter(({ mark }) => mark !== "rewound")),
    messages: messagesOf(window.steps),
    summary: history.findLast(
      (step): step is LogMessage =>
        isSpeech(step) && step.via === "summary" && !step.sidechain && step.mark !== "rewound",
    ),
  };
  const frame = {
    window: {
      from: isoTime(window.fromMs),
      until: isoTime(request.untilMs),
      last: material.messages.slice(-1).map(({ timeMs }) => isoTime(timeMs))[0],
      messages: material.messages.length,
      widened: window.widened,
      looked_back_to_line: window.lookedBackToLine,
    },
    usage: usageIn(window.entries, 0, request.untilMs),
    picked_by: byModel?.backend ?? "rules",
    warnings: [...(byModel?.warning ? [byModel.warning] : []), ...window.warnings],
  };
  if (request.maxChars === Number.POSITIVE_INFINITY) return { ...frame, ...wholeDigest(material, state) };
  let fitted = { ...frame, ...sharedDigest([], material, state) };
  // The first item is always taken, and in a very small result it is one that shows nothing.
  renderFitting([undefined, ...sharesInOrder(material, request.maxChars, relevance)], request.maxChars, (taken) => {
    fitted = {
      ...frame,
      ...sharedDigest(
        taken.flatMap((share) => share ?? []),
        material,
        state,
      ),
    };
    return request.render(fitted);
  });
  return fitted;
}

/** Each heading keeps its first quotation, such as the opening request, and its latest. */
function capped(index: QuoteIndex): QuoteIndex {
  for (const quotes of Object.values(index)) quotes.splice(1, Math.max(0, quotes.length - MAX_QUOTES_PER_HEADING));
  return index;
}

export function withRelays(steps: readonly LogStep[], isRelayed: RelayTest | undefined): LogStep[] {
  return steps.map((step) => (step.role === "user" && isRelayed?.(step) ? { ...step, role: "supervisor" } : step));
}

function relevanceTo(task: string): Relevance {
  const stems = tellingTerms(task).slice(0, 60);
  return (text) => {
    const folded = stems.length > 0 ? fold(text) : "";
    return Math.min(1, stems.filter((stem) => folded.includes(stem)).length / Math.min(4, stems.length || 1));
  };
}
