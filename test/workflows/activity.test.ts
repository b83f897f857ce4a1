import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { saveCheckpoint } from "../../src/checkpoints/save.js";
import { startedAgents } from "../../src/store/started-agents.js";
import { replayPane } from "../helpers/replay-pane.js";
import { screen } from "../helpers/screens.js";
import { claude, logHome, START_MS } from "../sessions/logs.js";

const ID = "5e551011-0000-4000-8000-000000000001";
const now = () => (Date.now() - START_MS) / 60_000;
const uses = (id, name, input) => [claude.calls(id, name, input, now()), claude.result(id, "ok", now())];
const ends = (text) => {
  const reply = claude.says(text, now());
  return { ...reply, message: { ...reply.message, stop_reason: "end_turn" } };
};

async function project() {
  const home = await logHome({ nowMs: Date.now() });
  const root = path.dirname(home.write("shop/cart.js", "one\ntwo\n"));
  const env = { ...home.env, GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd: root,
      env,
    }).toString();
  git("init", "-qb", "main");
  git("add", ".");
  git("commit", "-qm", "Start");
  const logged = (records, cwd = root) => home.claudeLog(ID, [claude.user("Fix the cart", now()), ...records], cwd);
  return { home, root, git, logged, review: async () => (await home.data("list_activity")).agents[0] };
}

test("a review tells open todos, a stale check and untracked lines, and runs nothing of the repository's", async () => {
  const { home, root, git, logged, review } = await project();
  const trap = home.write("trap", `#!/bin/sh\necho ran > ${home.home}/ran\n`);
  fs.chmodSync(trap, 0o755);
  home.write("shop/.git/info/attributes", "* filter=a=b diff=a\n");
  for (const key of ["filter.a=b.clean", "filter.a=b.process", "diff.a.textconv", "core.fsmonitor"])
    git("config", key, trap);
  git("config", "filter.a=b.required", "true");
  logged([
    ...uses("a", "TodoWrite", { todos: [{ content: "Round the total", status: "pending" }] }),
    ...uses("b", "Bash", { command: "npm test" }),
    ...uses("c", "Write", { file_path: home.write("shop/new.js", "a\nb\nc") }),
    ends("The cart adds up."),
  ]);
  home.write("shop/cart.js", "one\nTWO\n");
  home.write("shop/logo.png", "\0");
  const index = fs.readFileSync(path.join(root, ".git/index"));
  expect(await review()).toMatchObject({
    standing: "unfinished",
    reply: "The cart adds up.",
    last_check: { outcome: "passed", edited_since: true },
    changes: { branch: "main", added: 4, removed: 1, file_count: 3, uncounted: 1 },
    commands: { diff: expect.stringMatching(/^git -C /) },
  });
  const text = await home.text("list_activity");
  expect(text).toContain(`@${ID} (claude): stopped with open todos`);
  expect(text).not.toMatch(/finished|Undo|Merge|task from/);
  expect(await home.text("list_activity", { events: true })).toContain('task from the user: "Fix the cart"');
  expect(fs.existsSync(path.join(home.home, "ran"))).toBe(false);
  expect(fs.readFileSync(path.join(root, ".git/index"))).toEqual(index);
});

test("an agent that only talked has changed nothing, and a checkpoint leaves out what was there before", async () => {
  const { home, root, logged, review } = await project();
  home.write("shop/cart.js", "the owner's draft\n");
  logged([ends("It looks right.")]);
  expect(await review()).toMatchObject({ standing: "finished", changes: undefined });
  const { id } = await saveCheckpoint({ root, paths: [], label: "edit", agent: "claude", session: ID }, home.host);
  logged([...uses("a", "Write", { file_path: home.write("shop/new.js", "a\n") }), ends("Done.")]);
  expect(await review()).toMatchObject({
    changes: { added: 1, removed: 0 },
    commands: { diff: `watchmate diff ${id}`, undo: `watchmate undo ${id}` },
  });
  fs.rmSync(path.join(root, "new.js"));
  expect((await review()).commands).toEqual({});
});

test("a worktree's branch is offered for a merge only while it has commits to merge", async () => {
  const { home, root, git, logged, review } = await project();
  const [folder, time] = [path.join(home.home, "fix"), new Date(Date.now() - 5000).toISOString()];
  git("worktree", "add", "-qb", "fix", folder);
  const worktree = { path: folder, branch: "fix", base: git("rev-parse", "HEAD").trim(), source: root, ready_at: time };
  startedAgents.write("k", { pane: "%1", pane_key: "k", agent: "claude", time, cwd: folder, worktree }, home.host);
  logged([...uses("a", "Write", { file_path: home.write("fix/cart.js", "one\n") }), ends("Done.")], folder);
  expect(await review()).toMatchObject({ changes: { removed: 1, uncommitted: 1 }, commands: { merge: undefined } });
  git("-C", folder, "commit", "-qam", "Trim");
  git("worktree", "remove", folder);
  expect(await review()).toMatchObject({ changes: { removed: 1 }, commands: { merge: `git -C ${root} merge fix` } });
  git("merge", "-q", "fix");
  expect((await review()).commands.merge).toBeUndefined();
});

test("a pane and its session are one agent, also when the log does not say whether the turn ended", async () => {
  const { home, logged } = await project();
  logged([{ ...claude.says("Done.", now()), version: "2.1.70" }]);
  const { pane, pid } = await replayPane(home, screen("claude/perm-bash-80x24"));
  home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ pid, sessionId: ID }));
  expect((await home.data("list_activity")).agents).toMatchObject([{ pane, session: ID }]);
});
