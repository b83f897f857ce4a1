import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { replayPane } from "../helpers/replay-pane.js";
import { cli } from "../helpers/sandbox.js";
import { screen } from "../helpers/screens.js";
import { sandbox } from "../helpers/test-sandbox.js";

const READ_ONLY = [
  "unshare",
  "--map-root-user",
  "--mount",
  "sh",
  "-c",
  'mount --bind -o ro "$HOME" "$HOME" && exec "$@"',
  "sh",
];
const canMount = !(
  await execa(READ_ONLY[0], [...READ_ONLY.slice(1), "true"], { reject: false, env: { HOME: process.cwd() } })
).failed;
const DISKS = [["full", ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]], ...(canMount ? [["read-only", READ_ONLY]] : [])];

test.for(DISKS)("on a %s disk, all that only reads still works, and a nudge sends nothing", async ([, before]) => {
  const box = sandbox();
  const dialog = await replayPane(box, screen("claude/perm-bash-80x24"));
  const { pane } = dialog;
  const session = box.write(".claude/projects/shop/a.jsonl", fs.readFileSync("test/fixtures/sessions/claude.jsonl"));
  const cast = path.resolve("test/fixtures/casts/claude-inline.cast.gz");
  const { request_id } = await box.call("request_clarification", { questions: [{ text: "Which?" }], wait_seconds: 0 });
  await box.call("answer_clarification", { request_id, responses: [{ answer: "Postgres" }] });
  const env = { ...box.env, PATH: `${box.bin}:/usr/bin:/bin` };
  const run = (...args) =>
    execa(before[0], [...before.slice(1), process.execPath, cli, ...args], {
      env,
      extendEnv: false,
      reject: false,
      cwd: box.home,
    });

  const reads = [
    ["list_panes", {}, "claude"],
    ["scan_panes", {}, "blocked"],
    ["check_pane", { pane }, "vitest"],
    ["capture_pane", { pane }, "vitest"],
    ["watch_panes", {}, "blocked"],
    ["list_activity", {}, "waits for"],
    ["read_cast", { path: cast }, "coupon"],
    ["analyze_cast", { path: cast }, "failure"],
    ["list_sessions", { all_projects: true }, "claude"],
    ["read_session", { session }, "coupon"],
    ["search_sessions", { query: "coupon", all_projects: true }, "coupon"],
    ["extract_session_context", { session }, "coupon"],
    ["list_clarifications", {}, "0 pending"],
    ["request_clarification", { request_id }, "Postgres"],
  ];
  for (const [tool, args, text] of reads) {
    const { stdout, stderr } = await run("call", tool, JSON.stringify(args));
    expect.soft({ tool, stdout, stderr }).toEqual({ tool, stdout: expect.stringContaining(text), stderr: "" });
  }
  const { id } = JSON.parse((await run("check", pane, "--json")).stdout).dialog;
  const nudged = await run("call", "nudge_pane", JSON.stringify({ pane, option: "deny", dialog_id: id }));
  expect([nudged.failed, dialog.received()]).toEqual([true, ""]);
  expect(nudged.stderr).toMatch(/disk|read-only/i);
});

test.for([
  ["watch", "--wait-seconds", "1"],
  ["call", "watch_panes", '{"wait_seconds":1}'],
  ["call", "list_clarifications", '{"wait_seconds":1}'],
  ["call", "request_clarification", '{"questions":[{"text":"Which?"}],"wait_seconds":1}'],
])("%s %s ends although the clock runs backwards", async (args) => {
  const box = sandbox();
  await replayPane(box, screen("claude/working-thinking-80x24"));
  const preload = box.write("clock.cjs", "const now = Date.now, start = now(); Date.now = () => 2 * start - now();");
  const { timedOut, stderr } = await box.run(args, { env: { NODE_OPTIONS: `-r ${preload}` }, timeout: 40_000 });
  expect({ timedOut, stderr }).toEqual({ timedOut: false, stderr: "" });
});
