import fs from "node:fs";
import { expect, test } from "vitest";
import { claude, fixture, logHome } from "../sessions/logs.js";

test("what a model reads of the four agents' real logs", async () => {
  const home = await logHome();
  const main = ".claude/projects/-home-dev-shop/53a950c1-d454-4ef2-9da0-6b454750c004";
  const copy = (name, to) => home.write(to, fs.readFileSync(fixture(name)));
  copy("claude.jsonl", `${main}.jsonl`);
  copy("claude-subagent.jsonl", `${main}/subagents/agent-aec07eec2e262c131.jsonl`);
  copy("codex.jsonl", ".codex/sessions/2026/12/25/rollout-01a2abb2.jsonl");
  copy("gemini.jsonl", ".gemini/tmp/shop/chats/session-5cda8b04.jsonl");
  home.write(".gemini/projects.json", '{"projects":{"/home/dev/shop":"shop"}}');
  home.opencodeDatabase();
  const server = await home.connect();
  await expect((await server.tool("list_sessions", { all_projects: true })).text).toMatchFileSnapshot(
    "snapshots/list.txt",
  );
  expect((await home.data("list_sessions", { cwd: "/home/dev/shop", agent: "gemini" })).sessions).toMatchObject([
    { agent: "gemini" },
  ]);
  expect(await home.text("list_sessions")).toBe(
    'No sessions in /work/shop.\nLook further: list_sessions {"all_projects":true}',
  );
});

test("a long list states the remainder, and the data is whole", async () => {
  const home = await logHome();
  for (let index = 0; index < 30; index++) home.claudeLog(`s${index}`, [claude.user("hi", index)]);
  expect(await home.text("list_sessions")).toMatch(/^30 sessions in \/work\/shop; the newest 20 are shown/);
  expect((await home.data("list_sessions")).sessions).toHaveLength(30);
});
