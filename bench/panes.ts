// A scan through the MCP server, against one `tmux capture-pane` process for each pane.

import { execFileSync } from "node:child_process";
import { inspectPanes } from "../src/panes/inspect.js";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { screen } from "../test/helpers/screens.js";
import { median, timed } from "./support/measure.js";

const SCENES = [
  "claude/idle-after-answer-80x24",
  "codex/working-80x24",
  "claude/perm-bash-80x24",
  "gemini/working-tool-80x24",
  "opencode/idle-after-answer-80x24",
];
const ROUNDS = 7;

const box = createSandbox();
try {
  const { tool } = await box.connect();
  const context = await box.paneContext();
  const ids = [];
  for (const size of [50, 500]) {
    while (ids.length < size) ids.push((await replayPane(box, screen(SCENES[ids.length % SCENES.length]))).pane);
    let processes = 0;
    const run = (...args) => {
      processes++;
      return context.run(...args);
    };
    const found = (await inspectPanes(undefined, { ...context, run })).filter(
      ({ verdict }) => verdict.agent !== "none",
    );
    if (found.length !== size) throw new Error(`The scan found ${found.length} of ${size} agents.`);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const serialMs = await timed(async () => {
        for (const id of ids)
          execFileSync("tmux", ["-S", box.env.WATCHMATE_TMUX_SOCKET, "capture-pane", "-p", "-t", id], { env: box.env });
      });
      const scanMs = await timed(async () => {
        const { failed, text } = await tool("scan_panes");
        if (failed) throw new Error(text);
      });
      rounds.push({ serialMs, scanMs });
    }
    const [scanMs, serialMs] = ["scanMs", "serialMs"].map((key) =>
      median(rounds.map((round) => round[key])).toFixed(0),
    );
    const ratio = median(rounds.map((round) => round.scanMs / round.serialMs)).toFixed(2);
    console.log(
      `scan of ${size} panes: ${scanMs} ms with ${processes} processes; a capture each: ${serialMs} ms; ${ratio}x (target 0.30x)`,
    );
  }
} finally {
  await box.dispose();
}
