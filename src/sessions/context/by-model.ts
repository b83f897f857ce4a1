import path from "node:path";
import instructions from "../../../prompts/session-quotes.md";
import { type Context, perHost } from "../../core/context.js";
import { contentBudget, fitLine, type PromptChunk, planChunks } from "../../llm/chunks.js";
import type { Model } from "../../llm/model.js";
import { runChunks } from "../../llm/schedule.js";
import { selectModel } from "../../llm/select.js";
import { estimateTokens } from "../../llm/tokens.js";
import { DiskCache } from "../../system/cache.js";
import { Jobs } from "../../system/jobs.js";
import { describeError, WatchmateError } from "../../text/errors.js";
import { fence, oneLine, sha256 } from "../../text/format.js";
import { type LogMessage, messagesOf } from "../model.js";
import type { Window } from "../reading/window.js";
import { acceptPicks, type ModelPick, picksSchema } from "./model-reply.js";
import { HEADINGS, inLogOrder, type Quote, type QuoteIndex, quoteOf } from "./quotes.js";
import { withoutOtherReplies } from "./shares.js";

const PATIENCE_MS = 40_000;
const MAX_MESSAGES = 1500;
const SCHEDULE = { workers: 3, pauseMs: 2000 };

const jobsOf = perHost(() => new Jobs<ModelPick[]>());

/** The quotations that a model picks. Where there is none or it fails, only a warning, and the rules' result stands. */
export async function quotesByModel(
  window: Window,
  byForm: QuoteIndex,
  context: Context,
): Promise<{ index?: QuoteIndex; backend?: string; warning?: string }> {
  const instead = (why: string) => ({ warning: `The quotations were picked by rules. ${why}` });
  const earlier = messagesOf(window.earlier);
  const messages = [...withoutOtherReplies(earlier), ...messagesOf(window.steps)]
    .filter(({ role, mark }) => role !== "supervisor" && mark !== "rewound")
    .slice(-MAX_MESSAGES);
  try {
    const { model, reason = "" } = await selectModel(context);
    if (!model) return instead(reason);
    const key = sha256(JSON.stringify([model.backend, model.name, messages.map(({ line, text }) => [line, text])]));
    const waitMs = context.surface === "mcp" ? PATIENCE_MS : undefined;
    const job = await jobsOf(context).join(key, (own) => pickAll(model, messages, own), context, waitMs);
    if (!job.finished) return instead("The model is still reading; make the same call again for its choice.");
    if (job.result.length === 0) return instead("The model picked nothing.");
    return { index: indexOf(job.result, messages, earlier, byForm), backend: model.backend };
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof WatchmateError) return instead(describeError(error));
    throw error;
  }
}

/** Finished chunks are kept by their content, so none is paid for twice. */
async function pickAll(model: Model, messages: readonly LogMessage[], context: Context): Promise<ModelPick[]> {
  const cache = new DiskCache<ModelPick[]>(path.join(context.cacheDir, "session-quotes"), {
    maxBytes: 2 ** 24,
    maxFiles: 1000,
  });
  const budget = contentBudget(model.tokenBudget);
  const rows = messages.map(({ line, role, text }) => `L${line} ${role}: ${bothEnds(oneLine(text), budget)}`);
  const picks: ModelPick[] = [];
  const pickIn = async ({ first, last }: PromptChunk): Promise<void> => {
    const prompt = `${fence(rows.slice(first, last + 1).join("\n"), "conversation")}\n\nThat was the conversation. Reply with the JSON object.`;
    const key = sha256(JSON.stringify([model.backend, model.name, instructions, prompt]));
    const accept = (json: unknown): ModelPick[] | undefined => acceptPicks(json, messages.slice(first, last + 1));
    const known = await cache.get(key);
    const found =
      known ?? (await model.ask({ instructions, prompt, schema: picksSchema, accept, signal: context.signal })).value;
    if (!known) await cache.set(key, found);
    picks.push(...found);
  };
  const [failure] = await runChunks(planChunks(rows.map(estimateTokens), 0, budget), pickIn, {
    ...SCHEDULE,
    signal: context.signal,
    onProgress: (done, total) => context.progress({ done, total, message: `Asking ${model.backend}` }),
  });
  if (failure) throw failure.error;
  return picks;
}

/** A long reply ends with its question, and a long prompt often with its request. */
function bothEnds(text: string, budget: number): string {
  const start = fitLine(text, budget);
  const endChars = Math.min(text.length - start.length, start.length >> 2);
  return endChars > 0 ? `${start} ${text.slice(-endChars).replace(/^[\udc00-\udfff]/, "")}` : start;
}

function indexOf(
  picks: readonly ModelPick[],
  messages: readonly LogMessage[],
  earlier: readonly LogMessage[],
  byForm: QuoteIndex,
): QuoteIndex {
  // The request that the work belongs to is shown whether or not the model picked from it.
  const goals = byForm.goals.filter(({ line }) => !picks.some((pick) => pick.line === line));
  const index: QuoteIndex = { goals, decisions: [], constraints: [], patterns: [...byForm.patterns] };
  // Chunks overlap, and a model may file the same words twice.
  const known = new Map<string, Quote>();
  for (const { line, role, heading, text, overruledBy } of picks) {
    const message = messages.find((each) => each.line === line && each.role === role);
    if (!message) continue;
    const quote = known.get(`${line} ${text}`) ?? quoteOf(message, text, earlier.includes(message));
    quote.overruled_by ??= overruledBy;
    if (!known.has(`${line} ${text}`)) index[heading].push(quote);
    known.set(`${line} ${text}`, quote);
  }
  for (const heading of HEADINGS) index[heading].sort(inLogOrder);
  return index;
}
