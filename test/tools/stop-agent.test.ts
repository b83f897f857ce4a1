import fs from "node:fs";
import { describe, test } from "vitest";
import { isRetired, startedAgents, takeoverOf } from "../../src/store/started-agents.js";
import { isAlive } from "../../src/system/process.js";
import { ADD_SUBMODULE, delegator } from "../helpers/delegator.js";
import { createSandbox } from "../helpers/sandbox.js";

describe.concurrent("stop_agent", () => {
  test("ends an agent that watchmate started, even one that ignores a hang-up, and no other", async (t) => {
    const { box, start } = delegator(t);
    const other = await box.tmux("new-session", "-d", "-P", "-F", "#{pane_id}");
    const { pane } = await start({ task: "Stay on" });
    await t.expect(box.call("stop_agent", { pane: other })).rejects.toThrow("did not start");
    const context = await box.context();
    const [{ pid, pane_key }] = startedAgents.readAll(context).values();
    t.expect(isRetired({ paneKey: pane_key }, context)).toBe(false);
    t.expect((await box.run(["stop", pane])).stdout).toBe(`Stopped claude in ${pane}.`);
    await t.expect.poll(() => isAlive(pid)).toBe(false);
    t.expect(isRetired({ paneKey: pane_key }, context)).toBe(true);
    t.expect(await box.tmux("list-panes", "-a", "-F", "#{pane_id}")).toBe(other);
  });

  test("removes a worktree only when nothing would be lost, and keeps a branch that has commits", async (t) => {
    const { box, sh, repository, start } = delegator(t);
    await repository("prices");
    const shop = await repository(
      "shop",
      String.raw`${ADD_SUBMODULE}; printf '.env\n*.csv\nnode_modules\n' > .gitignore; echo .env | tee .env > .worktreeinclude`,
    );
    const { pane, cwd } = await start({ cwd: shop, worktree: "fix" });
    const stop = () => box.call("stop_agent", { pane, remove_worktree: true });
    for (const [make, named, unmake] of [
      ["echo b > draft.md", "draft.md", "rm draft.md"],
      ["echo b > src/a.txt", "src/a.txt", "git commit -qam Work"],
      ["echo b > results.csv", "results.csv", "rm results.csv"],
      [
        "git update-index --assume-unchanged src/a.txt; echo c > src/a.txt",
        "src/a.txt",
        "git update-index --no-assume-unchanged src/a.txt; git commit -qam More",
      ],
      ["git checkout -q --detach; git commit -q --allow-empty -m Loose", "no branch", "git checkout -q fix"],
      ["touch vendor/prices/new", "vendor/prices/new", "rm vendor/prices/new"],
      [
        "cd vendor/prices; git stash -qu -- $(touch x; echo x)",
        "commits in vendor/prices",
        "git -C vendor/prices stash drop -q",
      ],
    ]) {
      await sh(make, cwd);
      await t.expect(stop()).rejects.toThrow(named);
      await sh(unmake, cwd);
    }
    const visitor = await box.tmux("new-session", "-d", "-c", cwd, "-P", "-F", "#{pane_id}");
    await t.expect(stop()).rejects.toThrow(`pane ${visitor} works in`);
    await box.tmux("kill-pane", "-t", visitor);
    await sh("mkdir node_modules; touch node_modules/x", cwd);
    t.expect(await stop()).toMatchObject({ was_running: true, worktree_removed: true, branch: "fix" });
    t.expect(await sh("git log -1 --format=%s fix; ls -d ../shop*", shop)).toBe("More\n../shop");
  });

  test("removes the worktree of an agent that has ended, with a branch that has no commit", async (t) => {
    const { box, sh, repository, start } = delegator(t);
    const shop = await repository("shop");
    const { pane, cwd } = await start({ cwd: shop, worktree: "fix" });
    await box.call("stop_agent", { pane });
    t.expect(fs.existsSync(cwd)).toBe(true);
    t.expect(await box.call("stop_agent", { pane, remove_worktree: true })).toMatchObject({
      was_running: false,
      worktree_removed: true,
    });
    t.expect(await sh("git branch; ls -d ../shop*", shop)).toBe("* main\n../shop");
  });

  test("records of format 1 open", async (t) => {
    const box = createSandbox();
    t.onTestFinished(box.dispose);
    const context = await box.context();
    fs.cpSync("test/fixtures/delegate/v1", context.stateDir, { recursive: true });
    t.expect(startedAgents.read("0a1b2c3d4e5f6071", context)).toMatchObject({
      agent: "codex",
      worktree: { branch: "fix" },
    });
    t.expect(isRetired({ paneKey: "0a1b2c3d4e5f6071" }, context)).toBe(true);
    t.expect(takeoverOf({ session: "5d1c7f2e" }, context)).toMatchObject({ by_pane: "%4" });
  });
});
