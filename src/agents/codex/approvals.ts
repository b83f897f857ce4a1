// Codex CLI 0.177.3 asks only before a tool that is destructive or reaches beyond the machine, and never before one that reads.
import path from "node:path";
import { type ToolApprovals, valueAt } from "../kit/tool-approvals.js";

const MODE = "default_tools_approval_mode";

export const approvals: ToolApprovals = {
  file: ({ env, home }) => path.join(env.CODEX_HOME || path.join(home, ".codex"), "config.toml"),
  changes(config, server, approved, all) {
    const keys = ["mcp_servers", server, MODE];
    if (approved.length === all.length) return [{ keys, value: "approve" }];
    return valueAt(config, ...keys) === "approve" ? [{ keys, value: undefined }] : [];
  },
  asks(config, server, { name, effect, openWorld }) {
    const entry = valueAt(config, "mcp_servers", server);
    const mode = valueAt(entry, "tools", name, "approval_mode") ?? valueAt(entry, MODE);
    if (mode === "approve" || mode === "prompt") return mode === "prompt";
    return effect === "destructive" || (effect === "write" && openWorld === true);
  },
};
