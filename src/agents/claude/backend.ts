import * as z from "zod";
import type { ProcessResult } from "../../system/process.js";
import { parseJson } from "../../text/json.js";
import type { AgentBackend, BackendFailure, ModelAnswer } from "../kit/backend.js";
import { defuseMentions, failureOfStop, unexplained } from "../kit/model-exchange.js";

/** `--tools ""` alone still starts the user's MCP servers; `--strict-mcp-config` stops that. Claude Code 2.1.358. */
const FLAGS = [
  "-p",
  "--output-format",
  "json",
  "--tools",
  "",
  "--strict-mcp-config",
  "--no-session-persistence",
  "--safe-mode",
  "--disable-slash-commands",
];

export const backend: AgentBackend = {
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  login: "run `claude` and then /login",
  wordings: {
    bad_login: /not logged in/i,
    usage_limit: /hit your .{0,20}limit/i,
    refused: /violate our Usage Policy/i,
    reply_cut: /exceeded the \d+ output token maximum/i,
  },

  async complete(attempt, { run }) {
    const model = attempt.model ? ["--model", attempt.model] : [];
    const args = [
      ...FLAGS,
      "--system-prompt",
      attempt.instructions,
      "--json-schema",
      JSON.stringify(attempt.schema),
      ...model,
    ];
    // Left to itself it waits out a 429, and retries a bad key, in silence.
    const env = { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1", CLAUDE_CODE_MAX_RETRIES: "0" };
    return readClaude(await run(args, { input: defuseMentions(attempt.prompt), env }));
  },
};

const result = z.object({
  type: z.literal("result"),
  // `subtype` is "success" on errors too.
  is_error: z.boolean(),
  subtype: z.string().nullish(),
  result: z.string().nullish(),
  stop_reason: z.string().nullish(),
  structured_output: z.unknown().optional(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_creation_input_tokens: z.number().default(0),
      cache_read_input_tokens: z.number().default(0),
    })
    .optional(),
});

export function readClaude(output: ProcessResult): ModelAnswer | BackendFailure {
  // With `verbose` in the user's settings, the result is the last of a list of messages.
  const { data } = result.safeParse([parseJson(output.stdout)].flat().at(-1));
  if (!data) return unexplained(output);
  const stopped = data.structured_output ? undefined : failureOfStop(data.stop_reason);
  if (stopped) return stopped;
  const brokeSchema = data.subtype?.includes("structured_output") === true;
  if (data.is_error && !brokeSchema)
    return { message: data.result || data.subtype || "an error without a message", status: data.api_error_status };
  const tokens = data.usage && {
    input_tokens: data.usage.input_tokens + data.usage.cache_creation_input_tokens + data.usage.cache_read_input_tokens,
    output_tokens: data.usage.output_tokens,
  };
  const text = data.structured_output ? JSON.stringify(data.structured_output) : (data.result ?? "");
  return { text, usage: { ...tokens, cost_usd: data.total_cost_usd } };
}
