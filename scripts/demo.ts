// Shows supervise, then calls the headline tools through a real MCP client, in a throw-away HOME with a private tmux server.
import assert from "node:assert/strict";
import fs from "node:fs";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { screen } from "../test/helpers/screens.js";

const box = createSandbox();
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => void box.dispose().finally(() => process.exit(1)));
const say = (text: string): void => console.log(`\n# ${text}`);

try {
  const server = await box.connect({ name: "demo" });
  const show = async (tool: string, args: object, expected: RegExp): Promise<string> => {
    console.log(`\n> ${tool} ${JSON.stringify(args)}`);
    const { failed, text } = await server.tool(tool, args);
    console.log(`${failed ? "(error) " : ""}${text}`);
    assert.match(text, expected);
    return text;
  };

  say("Supervising. The panes here are replayed screens of the real Claude Code, not running agents.");
  const asking = (command: string) => screen("claude/perm-bash-80x24", [/npm install --save-dev vitest/g, command]);
  const onYes = [{ on: "1", snapshot: screen("claude/working-thinking-80x24") }];
  const routine = await replayPane(box, asking("npm test"), { session: "api", next: onYes });
  const dangerous = await replayPane(box, asking("git push --force origin main"), { session: "web" });
  console.log("$ watchmate supervise");
  const supervisor = box.run(["supervise"], { timeout: 60_000 });
  let lines = 0;
  for await (const line of supervisor) {
    console.log(line);
    if (++lines === 2) supervisor.kill();
  }
  assert.deepEqual([routine.received(), dangerous.received()], ["1", ""]);
  console.log(`\n$ watchmate activity\n${(await box.run(["activity"])).stdout}`);

  say("Panes. An agent judges a dialog that is not routine.");
  const { pane, received } = await replayPane(box, screen("claude/perm-bash-80x24"), { session: "shop", next: onYes });
  const verdict = await show("check_pane", { pane }, /blocked/);
  await show("nudge_pane", { pane, text: "please continue" }, /^Refused/);
  await show("nudge_pane", { pane, option: "allow_once", dialog_id: /Dialog (\w+)/.exec(verdict)?.[1] }, /^Answered/);
  say(`All that the pane received: ${JSON.stringify(received())}`);

  say("Recordings. A real recording of Claude Code, driven by a scripted model; no model reads it here.");
  box.write("run.cast.gz", fs.readFileSync("test/fixtures/casts/claude-fullscreen.cast.gz"));
  await show("analyze_cast", { path: "run.cast.gz", max_markers: 12 }, /failure|FAILURE/);

  say("Session logs. The log that Claude Code wrote during such a run.");
  box.write("session.jsonl", fs.readFileSync("test/fixtures/sessions/claude.jsonl"));
  await show(
    "extract_session_context",
    { session: "./session.jsonl", until: "2026-12-25T05:45:00Z", max_chars: 4000 },
    /integer cents/,
  );

  say("Clarifications. The agent waits while a person answers from another terminal.");
  const questions = [{ text: "May two coupons be combined?", options: ["yes", "no"], current_assumption: "no" }];
  const waiting = show("request_clarification", { agent_id: "coupons", questions }, /Answer: no, one per order/);
  await box.run(["questions", "--wait-seconds", "30"]);
  console.log('$ watchmate answer coupons "no, one per order"');
  await Promise.all([box.run(["answer", "coupons", "no, one per order"]), waiting]);
} finally {
  await box.dispose();
}
