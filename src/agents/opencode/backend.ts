import * as z from "zod";
import type { ProcessResult } from "../../system/process.js";
import { jsonLinesOf, parseJson } from "../../text/json.js";
import type { AgentBackend, BackendFailure, HeadlessRun, ModelAnswer, Usage } from "../kit/backend.js";
import { addUsage, failureOfStop, unexplained, wholePrompt } from "../kit/model-exchange.js";

/** An agent of our own, because the rules of the user's default agent would win over a global denial. OpenCode 1.19.5. */
const AGENT = "watchmate-model";
const NO_TOOLS = { "*": "deny" };

export const backend: AgentBackend = {
  keyVariables: [],
  login: "run `opencode auth login`",
  wordings: { bad_login: /ProviderAuth/, prompt_too_long: /ContextOverflow/, reply_cut: /MessageOutputLength/ },

  async complete(attempt, { run, env }) {
    const unsafe = await refuseOtherVersions(run);
    if (unsafe) return unsafe;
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

    const inherited = z.looseObject({}).safeParse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? "")).data;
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
  },
};

/** OpenCode 2 hands a run to a background service, which need not obey the settings that deny the tools. */
async function refuseOtherVersions(run: HeadlessRun["run"]): Promise<BackendFailure | undefined> {
  const output = await run(["--version"]);
  const version = /\d+\.\d+\.\d+\S*/.exec(output.stdout)?.[0];
  if (version?.startsWith("1.")) return undefined;
  const found = version ? `this is ${version}` : `its version is not known (${unexplained(output).message})`;
  return { fault: "unsupported_version", message: `only OpenCode 1 can be run with its tools off, and ${found}` };
}

const errorData = z.object({
  message: z.string().default(""),
  statusCode: z.number().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
});
const event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal("step_finish"),
    part: z.object({
      reason: z.string().optional(),
      cost: z.number().optional(),
      tokens: z.object({ input: z.number(), output: z.number() }),
    }),
  }),
  z.object({ type: z.literal("error"), error: z.object({ name: z.string(), data: errorData.optional() }) }),
]);

export function readOpencode(output: ProcessResult): ModelAnswer | BackendFailure {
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
    const stopped = each.type === "step_finish" && failureOfStop(each.part.reason);
    if (stopped) return stopped;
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
