import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, test } from "vitest";
import { cli, createSandbox } from "../helpers/sandbox.js";
import { screen } from "../helpers/screens.js";

/** Passes for Claude Code: it notes its arguments, logs its prompt and a reply, and shows an idle screen. */
const AGENT = `#!/usr/bin/env node
const fs = require("fs"), { HOME } = process.env, id = "00000000-0000-4000-8000-" + String(process.pid).padStart(12, "0");
const prompt = process.argv.at(-1), cwd = process.cwd();
if (prompt.includes("Ask first")) require("child_process").execFileSync(process.execPath, [${JSON.stringify(cli)}, "ask", "Which?", "--work-continues"]);
if (prompt.includes("crash")) { console.log("No licence found"); process.exit(3); }
const put = (file, text) => (fs.mkdirSync(require("path").dirname(file), { recursive: true }), fs.writeFileSync(file, text));
put(HOME + "/started.json", JSON.stringify({ args: process.argv.slice(2), cwd }));
const record = (type, content, more) => JSON.stringify({ type, uuid: type, sessionId: id, cwd, timestamp: new Date().toISOString(), message: { role: type, content, ...more } }) + "\\n";
setTimeout(() => {
  put(HOME + "/.claude/projects/p/" + id + ".jsonl", record("user", prompt) + record("assistant", [{ type: "text", text: "All done." }], { stop_reason: "end_turn" }));
  put(HOME + "/.claude/sessions/" + process.pid + ".json", JSON.stringify({ pid: process.pid, sessionId: id, status: "idle" }));
  process.stdout.write(fs.readFileSync(HOME + "/screen", "utf8").trimEnd().replaceAll("\\n", "\\r\\n"));
}, 500);
setTimeout(() => {}, 600000);
`;

function delegator({ onTestFinished }) {
  const box = createSandbox();
  onTestFinished(box.dispose);
  fs.chmodSync(box.write("bin/claude", AGENT), 0o755);
  box.write("screen", screen("claude/idle-after-answer-80x24").screen);
  return {
    box,
    start: (args) => box.call("start_agent", { agent: "claude", ...args }),
    started: () => JSON.parse(fs.readFileSync(path.join(box.home, "started.json"), "utf8")),
  };
}

describe.concurrent("start_agent", () => {
  test("a started agent's question has its task and its parent, though it names neither", async (t) => {
    const { box } = delegator(t);
    const parent = { env: { CODEX_THREAD_ID: "01a2abb2-f4b3-7703-867e-c8561570332c" } };
    const { pane } = await box.call("start_agent", { agent: "claude", task: "Ask first, then import" }, parent);
    t.expect((await box.call("list_clarifications", { wait_seconds: 30 }, parent)).requests).toMatchObject([
      { pane, task: "Ask first, then import", parent: parent.env.CODEX_THREAD_ID, own_worker: true },
    ]);
  });

  test("passes any task as one argument, gives the reply in one call, and the task is not the user's", async (t) => {
    const { box, start, started } = delegator(t);
    const task = `-p "é" '$(touch hit)' #{pane_id} #(touch hit) ~ \\ 漢\n%if ${"long ".repeat(6000)};`;
    const cwd = path.dirname(box.write("a #(touch hit) folder/file", ""));
    const result = await start({ task, cwd, wait_seconds: 30 });
    t.expect(result).toMatchObject({ waited: "idle", reply: "All done.", verdict: { location: "watchmate:0.0" } });
    t.expect(started()).toEqual({ args: ["--", task], cwd });
    t.expect(
      fs.readdirSync(box.home, { recursive: true }).filter((name) => name.endsWith("/hit") || name === "hit"),
    ).toEqual([]);
    const { messages } = await box.call("extract_session_context", { session: result.session });
    t.expect(messages.map(({ role }) => role)).not.toContain("user");

    await start({ resume: result.session.slice(0, 34) });
    t.expect(started()).toEqual({ args: ["--resume", result.session], cwd });
    t.expect(await box.tmux("display-message", "-p", "-t", "watchmate:", "#{window_index} #{session_windows}")).toBe(
      "0 2",
    );
  });

  test("makes a worktree without running the repository's hooks", async (t) => {
    const { box, start, started } = delegator(t);
    const cwd = path.dirname(box.write("shop/src/a.txt", "a"));
    const git = (...args) =>
      execa("git", ["-C", path.dirname(cwd), "-c", "user.name=x", "-c", "user.email=x@example.com", ...args], {
        env: box.env,
        extendEnv: false,
      });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) await git(...args);
    fs.chmodSync(box.write("shop/.git/hooks/post-checkout", '#!/bin/sh\ntouch "$HOME/hooked"'), 0o755);
    await start({ task: "Go on", cwd, worktree: "fix/totals" });
    t.expect(started().cwd).toBe(path.join(box.home, "shop.worktrees/fix-totals/src"));
    t.expect(fs.existsSync(path.join(box.home, "hooked"))).toBe(false);
    await t.expect(start({ task: "Go on", cwd, worktree: "fix/totals" })).rejects.toThrow("No worktree was made");
  });

  test("obeys the owner's cap and ban, and says why an agent ended at once", async (t) => {
    const { box, start } = delegator(t);
    await t.expect(start({ task: "please crash" })).rejects.toThrow("No licence found");
    await t.expect(start({ task: "!rm -rf ." })).rejects.toThrow("shell command");
    box.writeConfig("delegate: { max_agents: 1 }");
    const results = await Promise.allSettled([start({ task: "One thing" }), start({ task: "Another thing" })]);
    t.expect(results.map(({ reason }) => reason?.message.includes("max_agents")).sort()).toEqual([true, undefined]);
    box.writeConfig("delegate: { allow: false }");
    await t.expect(start({})).rejects.toThrow("delegate.allow");
  });
});
