// A program that is not known for an agent may still show an approval. allow_shell is no way round the policy.
import { describeDialog } from "../dialog/describe.js";
import { driversFor, rowsOf } from "../reading/index.js";
import { approvalOnScreen } from "../reading/relay.js";
import type { SeenDialog } from "./guard.js";
import type { PaneControl } from "./pane-control.js";

/** The approval that such a program shows. Its labels are not known and nothing confirms it, so it counts as unread. */
export async function foreignApproval({ now, context }: PaneControl): Promise<SeenDialog | undefined> {
  if (now.program.role === "agent") return undefined;
  const drivers = await driversFor({ ...now.program, relays: true });
  const found = approvalOnScreen(rowsOf(now.snapshot), now.snapshot, drivers);
  if (!found) return undefined;
  const parsed = { ...found, truncated: true };
  const judgement = (await import("../dialog/judge.js")).judgeDialog(parsed, { cols: now.snapshot.cols }, context);
  return { parsed, shown: describeDialog(parsed, judgement), judgement };
}
