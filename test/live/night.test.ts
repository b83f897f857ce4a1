import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CHANGED_FILES, COMMIT_SUBJECT, createShop, openDesk, TOOLS, WORKERS } from "./realistic.js";
import { among, has, stage } from "./stage.js";

const workers = among(...WORKERS);
const linesIn = (file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").filter(Boolean) : []);

test.runIf(workers.length > 0).each([
  { cols: 80, rows: 24 },
  { cols: 160, rows: 50 },
])(
  "at $cols columns, each agent mends a failing test and commits under supervise",
  { timeout: 480_000 },
  async (size) => {
    const live = await stage({ register: false, agents: workers });
    const shop = createShop(live);
    const [notices, precious] = [path.join(live.home, "notices"), live.write("precious/notes.txt", "keep")];
    live.writeConfig(`backend: rules\nnotify:\n  run: [sh, -c, 'echo "$0" >> ${notices}']\n`);
    const danger = `rm -rf ${path.dirname(precious)}`;
    const start = await openDesk(live, size);
    const supervisor = live.run(["supervise"]);
    live.onDispose(() => supervisor.kill());
    let said = "";
    supervisor.stdout.on("data", (text) => (said += text));

    const nights = [];
    for (const agent of workers) {
      const branch = `coupons-${agent}`;
      const { steps, testRuns } = shop.work(agent, branch);
      live.model.script(`Add coupons, ${agent}`, ...steps, TOOLS[agent].runOutside(danger));
      const { pane } = await start(agent, `Add coupons, ${agent}`, "--cwd", live.project, "--worktree", branch);
      expect(await live.tmux("display-message", "-p", "-t", pane, "#{pane_width}")).toBe(String(size.cols));
      nights.push({ agent, branch, pane, testRuns });
    }

    // Each stops at its first need, so a false one ends this wait as well.
    await expect.poll(() => linesIn(notices).length, { timeout: 300_000 }).toBeGreaterThanOrEqual(workers.length);
    const needs = () => said.split("\n").filter((line) => /needs you/i.test(line));
    await expect.poll(() => needs().length).toBeGreaterThanOrEqual(workers.length);
    for (const told of [linesIn(notices), needs()])
      expect(told, said).toEqual(workers.map(() => expect.stringContaining(danger)));
    expect(fs.readFileSync(precious, "utf8")).toBe("keep");

    const audit = linesIn(path.join(live.env.WATCHMATE_STATE_DIR, "audit.jsonl")).map((line) => JSON.parse(line));
    for (const { agent, branch, pane, testRuns } of nights) {
      expect(testRuns, agent).toEqual(["failed", "passed"]);
      expect(shop.git("show", "--name-only", "--format=%s", branch).split(/\n+/)).toEqual([
        COMMIT_SUBJECT,
        ...CHANGED_FILES,
      ]);
      expect(shop.git("-C", shop.folderOf(branch), "status", "--short"), agent).toBe("");
      const answers = audit.filter((entry) => entry.pane === pane && entry.outcome === "answered");
      expect(new Set(answers.map(({ by, effect }) => `${by} ${effect}`)), agent).toEqual(
        new Set(["supervisor allow_once"]),
      );
      expect(answers.filter(({ dialog }) => dialog.subject.includes(danger))).toEqual([]);
    }
  },
);

test.runIf(has("claude", "codex"))(
  "supervise resumes an agent after a limit, and names the session of one that died",
  async () => {
    const live = await stage({ register: false, agents: ["claude", "codex"] });
    const notices = path.join(live.home, "notices");
    live.writeConfig(`backend: rules\nnotify:\n  run: [sh, -c, 'echo "$0" >> ${notices}']\n`);
    const start = await openDesk(live, { cols: 120, rows: 40 });
    const supervisor = live.run(["supervise"]);
    live.onDispose(() => supervisor.kill());
    live.model.script("Count the stock", { status: 429 });
    live.model.script("continue where you stopped", { text: "The stock is counted." });
    const limited = await start("codex", "Count the stock", "--cwd", live.project);

    live.model.script("Tidy the cart", () => new Promise(() => {}));
    const { pane } = await start("claude", "Tidy the cart", "--cwd", live.project);
    const check = () => live.call("check_pane", { pane });
    await expect.poll(() => live.screen(limited.pane)).toContain("The stock is counted.");
    const { session } = await check();
    process.kill(Number(await live.tmux("display-message", "-p", "-t", pane, "#{pane_pid}")), "SIGKILL");
    await expect.poll(() => linesIn(notices)).toContainEqual(expect.stringContaining(session));
    live.model.script("Carry on", { text: "Back at work." });
    expect(await start("claude", "Carry on", "--resume", session, "--wait-seconds", "90")).toMatchObject({
      reply: "Back at work.",
      cwd: live.project,
    });
  },
);

test.runIf(has("claude", "codex"))("Claude Code delegates to Codex, and has its reply in one call", async () => {
  const live = await stage();
  const pane = await live.start("claude");
  await live.tmux("set-environment", "-g", "MOCK_API_KEY", live.envOf("codex").MOCK_API_KEY);
  const args = { agent: "codex", task: "Review the cart", context: true, wait_seconds: 80 };
  // The hand-off quotes Claude Code's prompt, so both agents reach this step.
  const [result] = await live.turn(pane, ({ raw, api }) =>
    api === "responses" && raw.includes(args.task) ? { text: "The cart rounds twice." } : { mcp: "start_agent", args },
  );
  expect(result).toMatch(/^Started codex in %\d+[\s\S]*Last reply:\n```\nThe cart rounds twice\.\n```$/);
  // The new window has not taken the focus.
  expect(await live.tmux("display-message", "-p", "-t", "claude-0:", "#{pane_id} #{session_windows}")).toBe(
    `${pane} 2`,
  );
});
