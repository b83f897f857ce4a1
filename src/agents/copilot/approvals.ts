// Copilot CLI 1.0.102 calls a read-only tool unasked. It remembers other approvals for one project at a time.
import path from "node:path";
import type { ToolApprovals } from "../kit/tool-approvals.js";

export const approvals: ToolApprovals = {
  file: ({ env, home }) => path.join(env.COPILOT_HOME || path.join(home, ".copilot"), "permissions-config.json"),
  changes: () => [],
  asks: (_config, _server, { effect }) => effect !== "read",
  byHand: (server) =>
    `Copilot CLI keeps approvals for one project at a time: choose "don't ask again" there, or start it with --allow-tool=${server}.`,
};
