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
import { type Message, messagesOf } from "../model.js";
import type { Window } from "../reading/window.js";
import { acceptPicks, type ModelPick, picksSchema } from "./model-reply.js";
import { type Candidate, quoteOf, type Relevance } from "./quotes.js";
import { keyOf, sentencesOf } from "./sentences.js";
import { TYPED } from "./weights.js";

const PATIENCE_MS = 40_000;
const MAX_MESSAGES = 1500;
const SCHEDULE = { workers: 3, pauseMs: 2000 };

const jobsOf = perHost(() => new Jobs<ModelPick[]>());

/** The quotations that a model picks. Where there is none or it fails, only a warning, and the rules' result stands. */
export async function quotesByModel(
  window: Window,
  byRules: readonly Candidate[],
  relevance: Relevance,
  context: Context,
): Promise<{ quotes?: Candidate[]; backend?: string; warning?: string }> {
  const instead = (why: string) => ({ warning: `The quotations were picked by rules. ${why}` });
  const earlier = messagesOf(window.earlier);
  // Of what the assistant said earlier, only what the human answered matters.
  const answered = earlier.filter(({ role }, at) => role !== "assistant" || earlier[at + 1]?.role !== "assistant");
  const messages = [...answered, ...messagesOf(window.steps)]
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
    const picked = job.result.flatMap((pick) => candidateOf(pick, messages, earlier, relevance));
    // The request that the work belongs to is shown whether or not the model picked from it.
    const framing = byRules.filter(
      ({ weight, quote }) => weight >= 2 * TYPED && !picked.some((each) => each.quote.line === quote.line),
    );
    return {
      quotes: withoutRepeats([...framing, ...picked].sort((a, b) => b.weight - a.weight)),
      backend: model.backend,
    };
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof WatchmateError) return instead(describeError(error));
    throw error;
  }
}

/** Finished chunks are kept by their content, so none is paid for twice. */
async function pickAll(model: Model, messages: readonly Message[], context: Context): Promise<ModelPick[]> {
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

function candidateOf(
  pick: ModelPick,
  messages: readonly Message[],
  earlier: readonly Message[],
  relevance: Relevance,
): Candidate[] {
  const message = messages.find(({ line, role }) => line === pick.line && role === pick.role);
  if (!message) return [];
  const quote = { ...quoteOf(message, pick.text, earlier.includes(message)), overruled_by: pick.overruledBy };
  const weight = (pick.overruledBy ? 4 : message.role === "assistant" ? TYPED / 2 : TYPED) + relevance(pick.text);
  return [
    {
      heading: pick.heading,
      quote,
      weight,
      sentences: sentencesOf(pick.text).map((each) => ({ ...each, weights: {} })),
    },
  ];
}

/** Chunks overlap, and a model may file the same words twice. */
function withoutRepeats(candidates: readonly Candidate[]): Candidate[] {
  const overruled = (candidate: Candidate): boolean => candidate.quote.overruled_by !== undefined;
  const kept = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const key = keyOf(candidate.quote.text);
    if (!kept.has(key) || overruled(candidate)) kept.set(key, candidate);
  }
  return [...kept.values()].sort((a, b) => b.weight - a.weight);
}
