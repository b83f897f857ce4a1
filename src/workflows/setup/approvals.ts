import fs from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Agent } from "../../agents/agent.js";
import type { McpTool } from "../../agents/kit/tool-approvals.js";
import type { Context } from "../../core/context.js";
import { parseConfig, readConfigText, withChanges } from "./config-file.js";
import { SERVER_NAME } from "./registration.js";

export const APPROVAL_LEVELS = ["read", "all", "none"] as const;
export type ApprovalLevel = (typeof APPROVAL_LEVELS)[number];

/** Has an agent call these of watchmate's tools without asking. Gives the file, if that changes it. */
export async function approveTools(
  agent: Agent,
  wanted: { level: ApprovalLevel; tools: readonly McpTool[]; dryRun: boolean },
  context: Context,
): Promise<string | undefined> {
  const { level, tools, dryRun } = wanted;
  const approvals = await agent.approvals?.();
  if (!approvals) return undefined;
  const file = approvals.file(context);
  const text = await readConfigText(file);
  const approved = tools.filter(({ effect }) => level === "all" || level === effect);
  const changed = withChanges(text, file, approvals.changes(parseConfig(text, file), SERVER_NAME, approved, tools));
  if (JSON.stringify(parseConfig(changed, file)) === JSON.stringify(parseConfig(text, file))) return undefined;
  if (dryRun) return file;
  await fs.mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, changed);
  return file;
}

/** How the user approves watchmate's tools, for an agent in which setup cannot. */
export async function approvalByHand(agent: Agent): Promise<string | undefined> {
  return (await agent.approvals?.())?.byHand?.(SERVER_NAME);
}

/** The tools before which an agent will ask, as far as the user's own config tells. */
export async function toolsThatAsk(
  agent: Agent,
  tools: readonly McpTool[],
  context: Context,
): Promise<McpTool[] | undefined> {
  const approvals = await agent.approvals?.();
  if (!approvals) return undefined;
  const file = approvals.file(context);
  const config = parseConfig(await readConfigText(file), file);
  return tools.filter((tool) => approvals.asks(config, SERVER_NAME, tool));
}
