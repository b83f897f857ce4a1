// Shows a night and its morning, then calls the headline tools through a real MCP client, in a throw-away HOME with a private tmux server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { claudeWithDraft, screen } from "../test/helpers/screens.js";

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
  const cwd = path.dirname(box.write("shop/plan.md", "My only copy of the plan.\n"));
  const routine = await replayPane(box, asking("echo done > plan.md"), { session: "api", cwd, next: onYes });
  const onNo = [
    { on: "4", snapshot: screen("claude/idle-after-answer-80x24") },
    { on: "\x1b[201~", snapshot: claudeWithDraft("[Pasted text #1]") },
    { on: "\r", snapshot: screen("claude/working-thinking-80x24") },
  ];
  const dangerous = await replayPane(box, asking("git push --force origin main"), { session: "web", cwd, next: onNo });
  console.log("$ watchmate supervise --away");
  const supervisor = box.run(["supervise", "--away"], { timeout: 60_000 });
  let lines = 0;
  for await (const line of supervisor) {
    console.log(line);
    if (++lines === 2) supervisor.kill();
  }
  assert.deepEqual([routine.received(), dangerous.received()[0]], ["1", "4"]);
  const command = async (args: string[], expected: RegExp): Promise<string> => {
    const { stdout } = await box.run(args, { cwd });
    console.log(`\n$ watchmate ${args.join(" ")}\n${stdout}`);
    assert.match(stdout, expected);
    return stdout;
  };

  say("The morning. The push was set aside, and the approved command has overwritten a file that git never had.");
  box.write("shop/plan.md", "done\n");
  await command(["inbox"], /set aside/);
  await command(["activity"], /plan\.md/);
  const [{ id }] = JSON.parse((await box.run(["checkpoints", "--json"], { cwd })).stdout).checkpoints;
  await command(["diff", id], /-My only copy/);
  await command(["undo", id, "--yes"], /plan\.md/);
  assert.match(fs.readFileSync(path.join(cwd, "plan.md"), "utf8"), /My only copy/);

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
