import { isDeepStrictEqual } from "node:util";
import type { Context } from "../../context.js";
import { describeError, WatchmateError } from "../../support/errors.js";
import { findProgram } from "../../support/programs.js";
import { redact, redactedLine } from "../../support/redact.js";
import { table } from "../../support/table.js";
import { printable, shellQuote } from "../../support/text.js";
import { safeError } from "../../tool.js";
import type { Invocation } from "../invocation.js";
import { type AgentHost, agentHosts } from "./agents.js";
import { deleteRegistration, readRegistration, serverCommand, updateRegistration } from "./registration.js";

const AGENT_TIMEOUT_MS = 60_000;

interface Step {
  outcome: "added" | "updated" | "removed" | "unchanged" | "not_installed" | "failed";
  detail: string;
  apply?: () => Promise<void>;
}

export async function setup(
  invocation: Invocation,
  names: readonly string[],
  { dryRun = false, remove = false }: { dryRun?: boolean; remove?: boolean },
): Promise<void> {
  const unknown = names.find((name) => !agentHosts.some((agent) => agent.name === name));
  if (unknown)
    throw new WatchmateError(
      "usage",
      `${unknown} is not an agent that setup knows.`,
      `Use one of: ${agentHosts.map(({ name }) => name).join(", ")}.`,
    );
  const context = await invocation.context();
  const agents = await Promise.all(
    agentHosts
      .filter(({ name }) => names.length === 0 || names.includes(name))
      .map(async (agent) => {
        try {
          const { outcome, detail, apply } = await plan(agent, remove, context);
          if (!dryRun) await apply?.();
          return { agent: agent.name, outcome, detail: redact(detail) };
        } catch (error) {
          return { agent: agent.name, outcome: "failed", detail: describeError(safeError(error)) };
        }
      }),
  );

  const has = (...outcomes: string[]): boolean => agents.some(({ outcome }) => outcomes.includes(outcome));
  const noneFound = !remove && !has("added", "updated", "unchanged", "failed");
  const notes = [
    dryRun && "This was a dry run: nothing was changed.",
    noneFound && "No agent was found on PATH. Install one, or register watchmate by hand as mcp.json shows.",
    !dryRun &&
      has("added", "updated", "removed") &&
      "Restart the agents that are running. `watchmate doctor` checks the result.",
    !remove &&
      (await serverCommand(context))[1]?.includes("/_npx/") &&
      "This copy lies in npx's cache, which npm may clear. Install it with `npm install -g` and run setup again.",
  ].filter((note) => typeof note === "string");
  invocation.print({
    data: { dry_run: dryRun, agents, notes },
    text: ({ style }) => {
      const rows = agents.map(({ agent, outcome, detail }) => {
        const colour = outcome === "failed" ? style.red : outcome === "not_installed" ? style.dim : style.green;
        return [
          agent,
          colour(`${dryRun && /^(?:add|updat|remov)ed$/.test(outcome) ? "to be " : ""}${outcome.replace("_", " ")}`),
          detail,
        ];
      });
      return [table(["AGENT", "OUTCOME", "DETAIL"], rows), ...notes].join("\n");
    },
  });
  if (noneFound || has("failed")) process.exitCode = 1;
}

async function plan(agent: AgentHost, remove: boolean, context: Context): Promise<Step> {
  const program = findProgram(agent.name, context.env);
  if (!program) return { outcome: "not_installed", detail: "" };
  const throughAgent = (outcome: Step["outcome"], args: readonly string[]): Step => ({
    outcome,
    detail: [agent.name, ...args].map(shellQuote).join(" "),
    apply: () => runAgent(program, args, context),
  });
  const existing = await readRegistration(agent, context);
  if (remove) {
    if (!existing) return { outcome: "unchanged", detail: "not registered" };
    if (agent.removeArguments) return throughAgent("removed", agent.removeArguments);
    return { outcome: "removed", detail: existing.file, apply: () => deleteRegistration(agent, existing) };
  }
  const command = await serverCommand(context, existing);
  if (!existing) return throughAgent("added", agent.addArguments(command));
  if (isDeepStrictEqual(existing.command, command)) return { outcome: "unchanged", detail: existing.file };
  return {
    outcome: "updated",
    detail: `${existing.file}: ${command.map(shellQuote).join(" ")}`,
    apply: () => updateRegistration(agent, existing, command),
  };
}

async function runAgent(program: string, args: readonly string[], context: Context): Promise<void> {
  const { exitCode, stdout, stderr, timedOut } = await context.run(program, args, {
    timeoutMs: AGENT_TIMEOUT_MS,
    killTree: true,
  });
  if (exitCode === 0) return;
  const said = timedOut ? "it did not finish" : redactedLine(printable(stderr || stdout), 300);
  throw new WatchmateError(
    "setup",
    `\`mcp ${args[1]}\` failed: ${said}.`,
    "Run setup with --dry-run to see the command, and try it by hand.",
  );
}
