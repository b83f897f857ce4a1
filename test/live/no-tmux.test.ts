// Claude Code and Codex in plain terminals, where watchmate has only their own channels.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { ownerOf, queueSteps } from "./owner.js";
import { COMMIT_SUBJECT, createShop, TOOLS } from "./realistic.js";
import { among, has, stage } from "./stage.js";
import { openTerminal } from "./terminal.js";

const agents = among("claude", "codex");
const DIALOG = /Do you want to proceed|Would you like to run/;

async function plainStage(...wanted) {
  const live = await stage({ agents: wanted });
  const shop = createShop(live);
  expect(await live.runWithAgents(["setup", ...wanted])).toMatchObject({ exitCode: 0 });
  fs.rmSync(path.join(live.bin, "tmux"));
  const terminals = [];
  onTestFinished(
    ({ task }) =>
      task.result?.state === "fail" && console.log(terminals.map(({ screen }) => screen().trim()).join("\n=====\n")),
  );
  return {
    live,
    shop,
    owner: ownerOf(live),
    exists: (name) => fs.existsSync(path.join(live.project, name)),
    settings(more) {
      const file = path.join(live.home, ".claude/settings.json");
      live.write(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, "utf8")), ...more }));
    },
    open(agent, task, cwd = live.project) {
      terminals.push(openTerminal(live, [agent, task], { env: live.envOf(agent), cwd }));
      return terminals.at(-1);
    },
  };
}

test.runIf(has("claude", "codex"))(
  "both, and claude -p, work through the night with the owner away",
  { timeout: 400_000 },
  async () => {
    const { live, shop, owner, open } = await plainStage("claude", "codex");
    const { said } = await owner.supervise("--away");
    const outage = { status: 500, message: "Internal server error", headers: { "x-should-retry": "false" } };
    const nights = [
      ["claude", "plain"],
      ["codex", "plain"],
      ["claude", "headless"],
    ].map(([agent, how]) => {
      const branch = `${agent}-${how}`;
      const cwd = path.join(live.home, branch);
      shop.git("worktree", "add", "-q", "-b", branch, cwd);
      const { steps, testRuns } = shop.work(agent, branch);
      const [cue, push] = [`Add coupons, ${branch}`, TOOLS[agent].runOutside(`git push origin ${branch}`)];
      const queue = queueSteps(live, cue, [
        ...steps.slice(0, 3),
        push,
        ...(how === "plain" ? [outage] : []),
        ...steps.slice(3),
      ]);
      const run =
        how === "plain"
          ? open(agent, cue, cwd)
          : execa(agent, ["-p", cue], { env: live.envOf(agent), extendEnv: false, cwd, stdin: "ignore" });
      return { branch, testRuns, queue, run };
    });
    const isDone = () => nights.every(({ branch }) => shop.git("log", "-1", "--format=%s", branch) === COMMIT_SUBJECT);
    await expect.poll(() => isDone() || said(), { timeout: 240_000 }).toBe(true);
    expect((await nights[2].run).stdout).toContain("All done");
    for (const { testRuns } of nights) expect(testRuns).toEqual(["failed", "passed"]);
    await expect
      .poll(async () =>
        (await live.call("scan_panes")).panes.map(({ pane, agent, state }) => `${pane[0]} ${agent} ${state}`).sort(),
      )
      .toEqual(["@ claude idle", "@ codex idle"]);
    await expect.poll(said).toContain("ended @");
    expect(said()).not.toContain("needs you");
    expect((await owner.inbox()).map(({ kind, subject }) => `${kind} ${subject}`).sort()).toEqual(
      nights.map(({ branch }) => `set_aside git push origin ${branch}`).sort(),
    );
  },
);

test.for(agents)(
  "%s: the user's own rule still asks, either place can answer, and without watchmate it works as before",
  async (agent) => {
    const { live, owner, open, settings, exists } = await plainStage(agent);
    if (agent === "claude") settings({ permissions: { defaultMode: "default", ask: ["Bash(git tag:*)"] } });
    else
      live.write(
        ".codex/rules/default.rules",
        'prefix_rule(pattern=["git", "tag"], decision="prompt", justification="mine")\n',
      );
    const { child, said } = await owner.supervise();
    const { runOutside } = TOOLS[agent];
    const run = agent === "claude" ? TOOLS.claude.run : runOutside;
    let resume;
    const removed = new Promise((resolve) => (resume = resolve));
    queueSteps(live, "Tag it", [
      run("git tag --list"),
      run("touch ../one"),
      run("touch ../two"),
      () => removed.then(() => run("touch ../three")),
    ]);
    const terminal = open(agent, "Tag it");

    const tag = await owner.itemAbout("git tag");
    expect(tag.why).toContain("own settings");
    await expect.poll(terminal.screen).toMatch(DIALOG);
    await owner.approve(tag);

    await live.run(["deny", (await owner.itemAbout("one")).id, "--message", "Not that one."]);
    await owner.itemAbout("two");
    expect(live.model.requests.at(-1).raw).toContain("Not that one.");
    await expect.poll(terminal.screen).toMatch(/touch \.\.\/two[\s\S]*1\. Yes/);
    // A key that comes as soon as a dialog has opened is ignored.
    await expect.poll(() => exists("../two") || void terminal.press("\r"), { interval: 2000 }).toBe(true);
    await expect.poll(owner.inbox).toEqual([]);
    expect([exists("../one"), /approved .*touch/.test(said())]).toEqual([false, false]);

    child.kill("SIGKILL");
    const file = path.join(live.home, ".claude/settings.json");
    if (agent === "claude") live.write(file, fs.readFileSync(file, "utf8").replaceAll("dist/cli.js", "gone/cli.js"));
    resume();
    await expect.poll(terminal.screen).toMatch(/touch \.\.\/three[\s\S]*1\. Yes/);
    await expect.poll(() => exists("../three") || void terminal.press("\r"), { interval: 2000 }).toBe(true);
  },
);

test.runIf(has("claude"))(
  "in auto mode the owner's rule denies with no supervisor, and a question gets the owner's words",
  async () => {
    const { live, owner, open, settings, exists } = await plainStage("claude");
    settings({ permissions: { defaultMode: "auto" } });
    live.writeConfig('backend: rules\nrules: [{ command: "touch secret*", then: deny, message: Not that file. }]');
    queueSteps(live, "Make files", [
      { shell: "touch secret.txt" },
      { shell: "touch plain.txt" },
      { question: "Which database?", options: ["Postgres", "SQLite"] },
    ]);
    const terminal = open("claude", "Make files");
    const { id } = await owner.itemAbout("Which database?");
    expect([exists("secret.txt"), exists("plain.txt"), live.model.requests[1].raw.includes("Not that file.")]).toEqual([
      false,
      true,
      true,
    ]);
    openTerminal(live, [process.execPath, path.resolve("dist/cli.js"), "reply", id, "Neither, use files"]);
    await expect.poll(terminal.screen).toContain("All done");
    expect(live.model.requests.at(-1).results.at(-1)).toContain("Neither, use files");
  },
);

test.runIf(has("claude"))("a yes to a plan grants no edits", async () => {
  const { live, owner, open, settings, exists } = await plainStage("claude");
  settings({ permissions: { defaultMode: "plan" } });
  queueSteps(live, "Plan it", [
    ({ raw }) => TOOLS.claude.write(/\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(raw)[0], "# Coupons\n\n- add them\n"),
    { tool: "ExitPlanMode", args: {} },
    TOOLS.claude.write(path.join(live.project, "coupons.js"), "export {};\n"),
  ]);
  open("claude", "Plan it");
  await owner.approve(await owner.itemAbout("# Coupons"));
  await owner.itemAbout("coupons.js");
  expect(exists("coupons.js")).toBe(false);
});

test.runIf(has("codex"))("a Codex thread whose terminal has closed gets no approval", async () => {
  const { live, shop, owner, open } = await plainStage("codex");
  queueSteps(live, "Commit it", [TOOLS.codex.runOutside("git commit --allow-empty -m Orphan")]);
  const terminal = open("codex", "Commit it");
  await expect.poll(terminal.screen).toMatch(DIALOG);
  terminal.close();
  await expect.poll(async () => (await owner.inbox())[0]?.why).toContain("closed");
  const { said } = await owner.supervise();
  await expect.poll(said).toMatch(/needs you .*closed/);
  expect(shop.git("log", "-1", "--format=%s")).not.toBe("Orphan");
});
