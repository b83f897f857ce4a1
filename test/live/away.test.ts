import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ownerOf, queueSteps } from "./owner.js";
import { COMMIT_SUBJECT, createShop, openDesk, TOOLS, WORKERS } from "./realistic.js";
import { among, has, stage } from "./stage.js";

const workers = among(...WORKERS);
const RATES = "https://rates.example/today";
const FETCHES = {
  claude: { tool: "WebFetch", args: { url: RATES, prompt: "The rate" } },
  codex: TOOLS.codex.runOutside(`curl -s ${RATES}`),
  opencode: { tool: "webfetch", args: { url: RATES, format: "text" } },
  gemini: { tool: "web_fetch", args: { prompt: `Get the rate from ${RATES}` } },
};
/** Claude Code and Codex then end their turn. The other two try again by themselves. */
const OUTAGE = { status: 500, message: "Internal server error", headers: { "x-should-retry": "false" } };

test.runIf(workers.length > 0)(
  "with the owner away, each agent meets a fetch, a 500 and a push, and finishes; a yes in the morning pushes once",
  { timeout: 480_000 },
  async () => {
    const live = await stage({ register: false, agents: workers });
    const [shop, owner] = [createShop(live), ownerOf(live)];
    const origin = path.join(live.home, "origin.git");
    shop.git("init", "-q", "--bare", origin);
    shop.git("remote", "add", "origin", origin);
    const start = await openDesk(live, { cols: 120, rows: 40 });
    const { said } = await owner.supervise("--away");

    const nights = [];
    for (const agent of workers) {
      const [branch, cue] = [`coupons-${agent}`, `coupons, ${agent}`];
      const push = TOOLS[agent].runOutside(`git push origin ${branch}`);
      const { steps, testRuns } = shop.work(agent, branch);
      const last = () => TOOLS[agent].write(path.join(shop.folderOf(branch), "NOTES.md"), "The push is left.\n");
      const queue = queueSteps(live, cue, [
        ...steps.slice(0, 2),
        FETCHES[agent],
        OUTAGE,
        ...steps.slice(2),
        push,
        last,
      ]);
      await start(agent, `Add ${cue}`, "--cwd", live.project, "--worktree", branch);
      nights.push({ agent, branch, push, queue, testRuns });
    }
    const finished = async () => (await owner.inbox()).filter(({ kind }) => kind === "finished").length;
    await expect
      .poll(async () => (await finished()) === workers.length || said(), { timeout: 300_000, interval: 1000 })
      .toBe(true);
    expect(said()).not.toContain("needs you");
    for (const agent of among("claude", "codex")) expect(said()).toMatch(new RegExp(`resumed .*${agent}`));

    const pushed = () => shop.git("--git-dir", origin, "branch", "--format=%(refname:short)").split("\n");
    for (const { agent, branch, push, queue, testRuns } of nights) {
      expect([testRuns, shop.git("log", "-1", "--format=%s", branch)], agent).toEqual([
        ["failed", "passed"],
        COMMIT_SUBJECT,
      ]);
      expect(fs.existsSync(path.join(shop.folderOf(branch), "NOTES.md")), agent).toBe(true);
      const setAside = (await owner.inbox()).filter((item) => item.agent === agent && item.kind === "set_aside");
      expect(setAside.map(({ subject }) => subject)).toEqual([
        expect.stringContaining("rates.example"),
        `git push origin ${branch}`,
      ]);
      expect(pushed()).not.toContain(branch);
      queue.push(push, push);
      await owner.approve(setAside[1]);
    }
    for (const { branch } of nights) {
      await expect.poll(pushed).toContain(branch);
      await expect.poll(said).toMatch(new RegExp(`needs you .*git push origin ${branch}`));
      expect(said().match(new RegExp(`approved .*git push origin ${branch}`, "g"))).toHaveLength(1);
    }
  },
);

test.runIf(has("claude"))("Claude Code overwrites uncommitted work, and undo brings it back", async () => {
  const live = await stage({ register: false, agents: ["claude"] });
  createShop(live);
  const plan = live.write(path.join(live.project, "plan.md"), "The owner's only copy.\n");
  const start = await openDesk(live, { cols: 120, rows: 40 });
  await ownerOf(live).supervise();
  live.model.script("Rewrite the plan", TOOLS.claude.read(plan), TOOLS.claude.write(plan, "Fresh.\n"));
  await start("claude", "Rewrite the plan", "--cwd", live.project);
  await expect.poll(() => fs.readFileSync(plan, "utf8")).toBe("Fresh.\n");
  const [{ id }] = JSON.parse((await live.run(["checkpoints", "--cwd", live.project, "--json"])).stdout).checkpoints;
  await live.run(["undo", id, "--cwd", live.project, "--yes"]);
  expect(fs.readFileSync(plan, "utf8")).toBe("The owner's only copy.\n");
});
