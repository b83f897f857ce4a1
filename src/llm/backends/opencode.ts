import { z } from "zod";
import type { ProcessResult } from "../../system/process.js";
import { parseJson } from "../../text/json.js";
import { runAgent, unexplained, wholePrompt } from "../agent-run.js";
import type { Answer, Complete } from "../backend.js";
import type { Failure } from "../faults.js";
import { jsonLinesOf } from "../json-values.js";
import { addUsage, type Usage } from "../model.js";

/** An agent of our own, because the rules of the user's default agent would win over a global denial. OpenCode 1.19.5. */
const AGENT = "watchmate-model";
const NO_TOOLS = { "*": "deny" };

export const complete: Complete = (attempt, context) =>
  runAgent("opencode", attempt, context, async ({ run }) => {
    const unsaved = { OPENCODE_DB: ":memory:" };
    // MCP servers can only be switched off by name.
    const listing = await run(["debug", "config", "--pure"], { env: unsaved });
    const { data: current } = z
      .object({ mcp: z.record(z.string(), z.unknown()).default({}) })
      .safeParse(parseJson(listing.stdout));
    if (!current)
      return {
        message: `its MCP servers could not be listed, so they cannot be switched off: ${unexplained(listing).message}`,
      };

    const inherited = z.looseObject({}).safeParse(parseJson(context.env.OPENCODE_CONFIG_CONTENT ?? "")).data;
    const config = {
      ...inherited,
      permission: NO_TOOLS,
      agent: { [AGENT]: { mode: "primary", permission: NO_TOOLS } },
      mcp: Object.fromEntries(Object.keys(current.mcp).map((name) => [name, { enabled: false }])),
      snapshot: false,
      share: "disabled",
    };
    // A title saves the request that would make one up.
    const args = [
      "run",
      "--pure",
      "--format",
      "json",
      "--title",
      "watchmate",
      "--agent",
      AGENT,
      ...(attempt.model ? ["-m", attempt.model] : []),
    ];
    return readOpencode(
      await run(args, {
        input: wholePrompt(attempt),
        env: { ...unsaved, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
      }),
    );
  });

const errorData = z.object({
  message: z.string().default(""),
  statusCode: z.number().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
});
const event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal("step_finish"),
    part: z.object({ cost: z.number().optional(), tokens: z.object({ input: z.number(), output: z.number() }) }),
  }),
  z.object({ type: z.literal("error"), error: z.object({ name: z.string(), data: errorData.optional() }) }),
]);

export function readOpencode(output: ProcessResult): Answer | Failure {
  let text = "";
  let usage: Usage = {};
  for (const each of jsonLinesOf(output.stdout, event)) {
    if (each.type === "error") {
      const { name, data } = each.error;
      return {
        message: `${name}: ${data?.message ?? ""}`,
        status: data?.statusCode,
        retryAfter: data?.responseHeaders?.["retry-after"],
      };
    }
    if (each.type === "text") text = each.part.text;
    // A cost of 0 stands for a model whose price is not known.
    else
      usage = addUsage(usage, {
        input_tokens: each.part.tokens.input,
        output_tokens: each.part.tokens.output,
        cost_usd: each.part.cost || undefined,
      });
  }
  return output.exitCode === 0 ? { text, usage } : unexplained(output);
}
