import { runTool } from "../../src/core/tool.js";
import { checkPane } from "../../tools/check-pane.js";
import { nudgePane } from "../../tools/nudge-pane.js";
import { replayPane } from "./replay-pane.js";
import { createSandbox } from "./sandbox.js";
import { screen } from "./screens.js";

export const pasted = (text) => `\x1b[200~${text}\x1b[201~`;
export const [DOWN, RIGHT] = ["\x1b[B", "\x1b[C"];

/**
 * A replayed pane, and tools that run in this process. `steps` are `[input, scene]`, where a scene is a name or a snapshot.
 * It takes the test's own context, because most of these tests wait and so run concurrently.
 */
export async function supervise({ onTestFinished }, first, ...steps) {
  const box = createSandbox();
  onTestFinished(box.dispose);
  const snapshotOf = (scene) => (typeof scene === "string" ? screen(scene) : scene);
  const replay = await replayPane(box, snapshotOf(first), {
    next: steps.map(([on, scene]) => ({ on, snapshot: snapshotOf(scene) })),
  });
  const host = await box.context();
  const call = async (tool, args) => (await runTool(tool, args, host)).data;
  const check = () => call(checkPane, { pane: replay.pane });
  const nudge = (args) => call(nudgePane, { pane: replay.pane, ...args });
  return {
    box,
    ...replay,
    call,
    check,
    nudge,
    answer: async (args) => nudge({ dialog_id: (await check()).dialog.id, ...args }),
  };
}
