import { agentsWith } from "../../agents/index.js";
import { catalog } from "../../catalog.js";
import { safeError } from "../../core/tool.js";
import { describeError, WatchmateError } from "../../text/errors.js";
import { redact } from "../../text/redact.js";
import { table } from "../../text/table.js";
import { type ApprovalLevel, approvalByHand, approveTools } from "../../workflows/setup/approvals.js";
import { installHook } from "../../workflows/setup/hooks.js";
import { planSetup } from "../../workflows/setup/plan.js";
import { serverCommand } from "../../workflows/setup/registration.js";
import type { Invocation } from "../invocation.js";

export async function setup(
  invocation: Invocation,
  names: readonly string[],
  {
    dryRun = false,
    remove = false,
    hooks = true,
    approve,
  }: { dryRun?: boolean; remove?: boolean; hooks?: boolean; approve?: ApprovalLevel },
): Promise<void> {
  const known = agentsWith("registration");
  const unknown = names.find((name) => !known.some((agent) => agent.id === name));
  if (unknown)
    throw new WatchmateError(
      "usage",
      `${unknown} is not an agent that setup knows.`,
      `Use one of: ${known.map(({ id }) => id).join(", ")}.`,
    );
  const context = await invocation.context();
  const hooked: string[] = [];
  const agents = await Promise.all(
    known
      .filter(({ id }) => names.length === 0 || names.includes(id))
      .map(async (agent) => {
        try {
          const { outcome, detail, apply } = await planSetup(agent, remove, context);
          if (!dryRun) await apply?.();
          const level = remove ? "none" : approve;
          const approvals =
            level && outcome !== "not_installed"
              ? await approveTools(agent, { level, tools: catalog, dryRun }, context)
              : undefined;
          const hook =
            remove || (hooks && outcome !== "not_installed")
              ? await installHook(agent, { remove, dryRun }, context)
              : undefined;
          const details = [detail, approvals && `approvals in ${approvals}`, hook && `hook in ${hook}`].filter(Boolean);
          const changed = remove ? "removed" : "updated";
          const isOnlyChange = (approvals || hook) && (outcome === "unchanged" || outcome === "not_installed");
          if (hook && !remove) hooked.push(agent.title);
          return { agent: agent.id, outcome: isOnlyChange ? changed : outcome, detail: redact(details.join("; ")) };
        } catch (error) {
          return { agent: agent.id, outcome: "failed", detail: describeError(safeError(error)) };
        }
      }),
  );

  const has = (...outcomes: string[]): boolean => agents.some(({ outcome }) => outcomes.includes(outcome));
  const noneFound = !remove && !has("added", "updated", "unchanged", "failed");
  const present = known.filter(({ id }) => agents.some((row) => row.agent === id && row.outcome !== "not_installed"));
  const notes = [
    ...(approve === "all" && !remove ? await Promise.all(present.map(approvalByHand)) : []),
    hooked.length > 0 &&
      `A hook in ${hooked.join(" and ")}, beside your own, applies your watchmate rules before each tool call and lets \`supervise\` answer in any terminal. --no-hooks leaves it out, and --remove takes it away.`,
    dryRun && "This was a dry run: nothing was changed.",
    noneFound && "No agent was found on PATH. Install one, or register watchmate by hand as mcp.json shows.",
    !dryRun &&
      has("added", "updated", "removed") &&
      "Restart the agents that are running. `watchmate doctor` checks the result.",
    !remove &&
      !approve &&
      has("added") &&
      "Some agents ask before each of watchmate's tools. `watchmate setup --approve read` or `all` pre-approves them.",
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
