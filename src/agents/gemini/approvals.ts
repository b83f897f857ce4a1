// Gemini CLI 0.72.0 asks before every MCP tool, unless a rule in one of the user's policy files allows it.
import path from "node:path";
import { listAt, type ToolApprovals, valueAt } from "../kit/tool-approvals.js";

const allows = (rule: unknown, server: string): boolean =>
  valueAt(rule, "mcpName") === server && valueAt(rule, "decision") === "allow";

export const approvals: ToolApprovals = {
  file: ({ env, home }) => path.join(env.GEMINI_CLI_HOME || home, ".gemini", "policies", "watchmate.toml"),
  changes(config, server, approved) {
    const before = listAt(config, "rule");
    const others = before.filter((rule) => !allows(rule, server));
    if (approved.length === 0 && others.length === before.length) return [];
    const rules = [
      ...others,
      ...approved.map(({ name }) => ({ mcpName: server, toolName: name, decision: "allow", priority: 100 })),
    ];
    return [{ keys: ["rule"], value: rules.length > 0 ? rules : undefined, whole: true }];
  },
  asks: (config, server, { name }) =>
    !listAt(config, "rule").some(
      (rule) => allows(rule, server) && [name, "*", undefined].some((each) => each === valueAt(rule, "toolName")),
    ),
};
