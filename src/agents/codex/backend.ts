import * as z from "zod";
import type { ProcessResult } from "../../system/process.js";
import { jsonLinesOf, parseJson } from "../../text/json.js";
import type { AgentBackend, BackendFailure, HeadlessRun, ModelAnswer } from "../kit/backend.js";
import { unexplained, wholePrompt } from "../kit/model-exchange.js";

/** Codex 0.177.3 cannot run with no tools at all; what is left is held by the read-only sandbox. */
const FLAGS = ["exec", "--json", "--skip-git-repo-check", "--ephemeral", "-s", "read-only", "--color", "never"];
/** Set through `-c`, because `--disable` fails on a feature that another version does not know. */
const FEATURES_OFF = ["shell_tool", "view_image", "goals", "apps", "plugins", "sleep_tool", "hooks", "memories"].map(
  (name) => `features.${name}=false`,
);
/** With approvals off, a request to leave the sandbox is refused rather than put to an automatic reviewer. */
const SETTINGS = [
  ...FEATURES_OFF,
  "agents.enabled=false",
  'web_search="disabled"',
  'approval_policy="never"',
  "notify=[]",
  "project_doc_max_bytes=0",
];

const asFlags = (settings: readonly string[]): string[] => settings.flatMap((setting) => ["-c", setting]);

export const backend: AgentBackend = {
  keyVariables: ["CODEX_API_KEY", "OPENAI_API_KEY"],
  login: "run `codex login`",
  wordings: {
    bad_login: /not logged in|missing environment variable/i,
    usage_limit: /hit your .{0,20}limit/i,
    prompt_too_long: /input_too_large/i,
    reply_cut: /reason: max_output_tokens/,
    refused: /reason: content_filter/,
  },

  async complete(attempt, { run, file }) {
    const serversOff = await switchOffServers(run);
    if (typeof serversOff !== "string") return serversOff;
    const schema = await file("schema.json", JSON.stringify(attempt.schema));
    const model = attempt.model ? ["-m", attempt.model] : [];
    const args = [...FLAGS, ...asFlags([...SETTINGS, serversOff]), "--output-schema", schema, ...model, "-"];
    return readCodex(await run(args, { input: wholePrompt(attempt) }));
  },
};

/** There is no switch for all MCP servers, and a name that is not configured is an error, so Codex is asked for them. */
async function switchOffServers(run: HeadlessRun["run"]): Promise<string | BackendFailure> {
  const output = await run(["mcp", "list", "--json", ...asFlags(FEATURES_OFF)]);
  const { data: servers } = z.array(z.object({ name: z.string() })).safeParse(parseJson(output.stdout));
  if (!servers)
    return {
      message: `its MCP servers could not be listed, so they cannot be switched off: ${unexplained(output).message}`,
    };
  return `mcp_servers={${servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`;
}

const event = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.literal("agent_message"), text: z.string() }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  }),
  // A plain `error` event can be a mere retry.
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export function readCodex(output: ProcessResult): ModelAnswer | BackendFailure {
  let text = "";
  for (const each of jsonLinesOf(output.stdout, event)) {
    if (each.type === "turn.failed") return each.error;
    if (each.type === "turn.completed") return { text, usage: each.usage ?? {} };
    text = each.item.text;
  }
  return unexplained(output);
}
