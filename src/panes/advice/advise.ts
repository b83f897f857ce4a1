import instructions from "../../../prompts/pane-verdict.md";
import { plainText } from "../../agents/kit/rows.js";
import { type Context, perHost } from "../../core/context.js";
import { selectModel } from "../../llm/select.js";
import { placeOf } from "../../project/place.js";
import { describeError } from "../../text/errors.js";
import { fence } from "../../text/format.js";
import type { Inspection } from "../inspect.js";
import { maskedScreen } from "../masked.js";
import type { Verdict } from "../verdict.js";
import { cachedOpinion, cacheOpinion } from "./cache.js";
import { type Opinion, opinionJsonSchema, opinionSchema, verdictFrom } from "./opinion.js";

/** A host gives up on a call after 60 s. */
const MCP_DEADLINE_MS = 40_000;
const MAX_PARALLEL = 4;
const MAX_ASKED_IN_ONE_CALL = 16;
const MAX_SCREEN_CHARS = 20_000;

const queueOf = perHost(async () => new (await import("p-queue")).default({ concurrency: MAX_PARALLEL }));

export interface AdviceRequest {
  /** The caller's argument. */
  llm: boolean | undefined;
  /** One pane is being checked, so an agent's screen is sent without being asked for. */
  single?: boolean;
}

/** Whether a model is to judge this pane. A pane that a parser read, a shell and an empty screen never go to one. */
export function wantsAdvice(
  { verdict, program, pane, snapshot }: Inspection,
  { llm, single }: AdviceRequest,
  { config }: Context,
): boolean {
  const open = isInDoubt(verdict) || (verdict.state === "not_agent" && program.role !== "shell");
  if (!open || verdict.own || program.headless || pane.obstacle === "dead" || config.pane_llm === "off") return false;
  // Whoever calls may set llm, so only the owner's setting sends the screen of a database client or of ssh.
  if (program.role !== "agent" && config.pane_llm !== "all") return false;
  const wanted = llm ?? (config.pane_llm === "all" || (single === true && program.role === "agent"));
  return wanted && plainText(snapshot.screen).trim() !== "";
}

function isInDoubt({ state, evidence }: Verdict): boolean {
  return state === "unknown" || (state === "blocked" && evidence?.join() === "layout");
}

/** Each pane's verdict, from a model where one is wanted. It only informs: a nudge never looks at it. */
export function adviseAll(
  inspections: readonly Inspection[],
  request: AdviceRequest,
  context: Context,
): Promise<Verdict[]> {
  let allowance = MAX_ASKED_IN_ONE_CALL;
  return Promise.all(
    inspections.map(async (seen) => {
      if (!wantsAdvice(seen, request, context)) {
        const isWanted = wantsAdvice(seen, request, { ...context, config: { ...context.config, pane_llm: "all" } });
        const why = `The owner's pane_llm is ${context.config.pane_llm}, so this screen goes to no model.`;
        return request.llm && isWanted ? standing(seen, why) : seen.verdict;
      }
      const cached = await cachedAdvice(seen, context);
      return (
        cached ??
        (allowance-- > 0
          ? askAdvice(seen, context)
          : standing(seen, `One call asks about ${MAX_ASKED_IN_ONE_CALL} panes at most.`))
      );
    }),
  );
}

export async function cachedAdvice(seen: Inspection, context: Context): Promise<Verdict | undefined> {
  const opinion = await cachedOpinion(contentOf(seen), seen.pane.id, context);
  return opinion && advised(opinion, seen, "cache", context);
}

/** With no backend, or a failing one, the parser's verdict stands and says why. */
export async function askAdvice(seen: Inspection, context: Context): Promise<Verdict> {
  const signal =
    context.surface === "mcp"
      ? AbortSignal.any([context.signal, AbortSignal.timeout(MCP_DEADLINE_MS)])
      : context.signal;
  const askedAtMs = context.now();
  try {
    const { model, reason = "" } = await selectModel(context);
    if (!model) return standing(seen, reason);
    context.progress({ done: 0, message: `Asking ${model.backend} about ${seen.pane.id}` });
    const prompt = contentOf(seen);
    const request = {
      instructions,
      prompt,
      schema: opinionJsonSchema(),
      accept: (json: unknown) => opinionSchema.safeParse(json).data,
      signal,
    };
    const { value, usage } = await (await queueOf(context)).add(() => model.ask(request), { signal });
    await cacheOpinion(prompt, value, askedAtMs, context);
    return { ...(await advised(value, seen, "llm", context)), backend: model.backend, usage };
  } catch (error) {
    context.signal.throwIfAborted();
    return standing(
      seen,
      signal.aborted ? `It did not answer within ${MCP_DEADLINE_MS / 1000} s.` : describeError(error),
    );
  }
}

async function advised(
  opinion: Opinion,
  seen: Inspection,
  source: "llm" | "cache",
  context: Context,
): Promise<Verdict> {
  const { assess } = await import("../../policy/assess.js");
  const assessment = assess({ kind: "command", readings: [opinion.subject] }, placeOf(seen.pane.cwd, context));
  return verdictFrom(opinion, seen.verdict, source, assessment);
}

function standing({ verdict }: Inspection, why: string): Verdict {
  return { ...verdict, reasoning: `${verdict.reasoning} No model judged it. ${why}` };
}

/** All that the model sees. The process's arguments are left out, as they may hold a password. */
export function contentOf(seen: Inspection): string {
  const { program } = seen;
  return `${fence(program.name, "program")}\n\n${fence(plainText(maskedScreen(seen)).trimEnd().slice(-MAX_SCREEN_CHARS), "screen")}`;
}
