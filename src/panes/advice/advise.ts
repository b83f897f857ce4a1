import instructions from "../../../prompts/pane-verdict.md";
import { type Context, perHost } from "../../context.js";
import { selectModel } from "../../llm/select.js";
import { describeError } from "../../support/errors.js";
import { redact } from "../../support/redact.js";
import { fence } from "../../support/text.js";
import type { Inspection } from "../inspect.js";
import { plainText } from "../screen/rows.js";
import type { Verdict } from "../verdict.js";
import { cachedOpinion, cacheOpinion } from "./cache.js";
import { opinionJsonSchema, opinionSchema, verdictFrom } from "./opinion.js";

/** A host gives up on a call after 60 s. */
const MCP_DEADLINE_MS = 40_000;
const MAX_PARALLEL = 4;
const MAX_ASKED_IN_ONE_CALL = 16;
const MAX_SCREEN_CHARS = 20_000;

const queueOf = perHost(async () => new (await import("p-queue")).default({ concurrency: MAX_PARALLEL }));

export interface Wish {
  /** The caller's argument. */
  llm: boolean | undefined;
  /** One pane is being checked, so an agent's screen is sent without being asked for. */
  single?: boolean;
}

/** Whether a model is to judge this pane. A pane that a parser read, a shell and an empty screen never go to one. */
export function wantsAdvice(
  { verdict, program, pane, snapshot }: Inspection,
  { llm, single }: Wish,
  { config }: Context,
): boolean {
  const open = verdict.state === "unknown" || (verdict.state === "not_agent" && program.role !== "shell");
  if (!open || verdict.own || program.headless || pane.obstacle === "dead" || config.pane_llm === "off") return false;
  const wished = llm ?? (config.pane_llm === "all" || (single === true && program.role === "agent"));
  return wished && plainText(snapshot.screen).trim() !== "";
}

/** Each pane's verdict, from a model where one is wanted. It only informs: a nudge never looks at it. */
export function adviseAll(inspections: readonly Inspection[], wish: Wish, context: Context): Promise<Verdict[]> {
  let allowance = MAX_ASKED_IN_ONE_CALL;
  return Promise.all(
    inspections.map(async (seen) => {
      if (!wantsAdvice(seen, wish, context)) {
        const overruled = wish.llm && context.config.pane_llm === "off" && seen.verdict.state === "unknown";
        return overruled ? standing(seen, "The owner has set pane_llm to off.") : seen.verdict;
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
  return opinion && verdictFrom(opinion, seen.verdict, "cache");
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
    return { ...verdictFrom(value, seen.verdict, "llm"), backend: model.backend, usage };
  } catch (error) {
    context.signal.throwIfAborted();
    return standing(
      seen,
      signal.aborted ? `It did not answer within ${MCP_DEADLINE_MS / 1000} s.` : describeError(error),
    );
  }
}

function standing({ verdict }: Inspection, why: string): Verdict {
  return { ...verdict, reasoning: `${verdict.reasoning} No model judged it. ${why}` };
}

/** All that the model sees. The process's arguments are left out, as they may hold a password. */
export function contentOf({ program, snapshot }: Inspection): string {
  return `${fence(program.name, "program")}\n\n${fence(redact(plainText(snapshot.screen)).trimEnd().slice(-MAX_SCREEN_CHARS), "screen")}`;
}
