// Cline 3.0.76 approves every tool or asks before each. It ignores `autoApprove` in a server's entry.
import type { ToolApprovals } from "../kit/tool-approvals.js";
import { serversFile } from "./places.js";

export const approvals: ToolApprovals = {
  file: serversFile,
  changes: () => [],
  asks: () => true,
  byHand: () =>
    "Cline cannot approve single tools: it asks before all while its auto-approval is off, and before none while it is on.",
};
