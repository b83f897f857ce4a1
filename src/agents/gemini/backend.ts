import { randomUUID } from "node:crypto";
import path from "node:path";
import * as z from "zod";
import type { ProcessResult } from "../../system/process.js";
import { parseJson } from "../../text/json.js";
import type { AgentBackend, BackendFailure, ModelAnswer, Usage } from "../kit/backend.js";
import { addUsage, unexplained, wholePrompt } from "../kit/model-exchange.js";

const DENY_ALL_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

/** Gemini CLI 0.72.0 has no schema flag. `--skip-trust` trusts only the empty folder that it runs in. */
export const backend: AgentBackend = {
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  login: "run `gemini` and then /auth",
  wordings: { bad_login: /auth method|specify the \w+_API_KEY/i, usage_limit: /daily quota/i },

  // It waits a rate limit out by itself, for longer than any timeout, and says so only on stderr.
  explainTimeout(stderr) {
    const message = /^Attempt \d+ failed.*$/m.exec(stderr)?.[0];
    return message
      ? { message, fault: /429|quota|exhausted|rate limit/i.test(message) ? "rate_limit" : "timeout" }
      : undefined;
  },

  async complete(attempt, { run, file }) {
    const policy = await file("deny.toml", DENY_ALL_TOOLS);
    const noServers = ["--allowed-mcp-server-names", `none-${randomUUID()}`, "-e", "none"];
    const model = attempt.model ? ["-m", attempt.model] : [];
    const args = [
      "--output-format",
      "json",
      "--skip-trust",
      "--approval-mode",
      "default",
      "--policy",
      policy,
      ...noServers,
      ...model,
    ];
    // On an error it saves the whole prompt in TMPDIR. With a sandbox it would put the prompt on a command line.
    const env = { TMPDIR: path.dirname(policy), GEMINI_SANDBOX: "false" };
    return readGemini(await run(args, { input: wholePrompt(attempt), env }));
  },
};

const tokens = z.object({ prompt: z.number(), candidates: z.number() });
const success = z.object({
  response: z.string(),
  stats: z
    .object({ models: z.record(z.string(), z.object({ tokens })) })
    .optional()
    .catch(undefined),
});
const failure = z.object({ error: z.object({ message: z.string(), code: z.number().optional().catch(undefined) }) });

export function readGemini(output: ProcessResult): ModelAnswer | BackendFailure {
  const { data } = success.safeParse(lastDocumentOf(output.stdout));
  if (data && output.exitCode === 0) {
    const used = Object.values(data.stats?.models ?? {}).map(({ tokens }) => ({
      input_tokens: tokens.prompt,
      output_tokens: tokens.candidates,
    }));
    return { text: data.response, usage: used.reduce<Usage>(addUsage, {}) };
  }
  const error = failure.safeParse(lastDocumentOf(output.stderr)).data?.error;
  return error ? { message: error.message, status: error.code } : unexplained(output);
}

/** The indented JSON that ends a stream, after any warnings or stack trace. */
function lastDocumentOf(text: string): unknown {
  return parseJson(text.slice(text.lastIndexOf("\n{\n") + 1, text.lastIndexOf("}") + 1));
}
