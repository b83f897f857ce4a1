// Claude Code 2.1.358 asks before every MCP tool, also one that only reads.
import path from "node:path";
import { allowList } from "../kit/tool-approvals.js";

export const approvals = allowList(({ env, home }) =>
  path.join(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude"), "settings.json"),
);
