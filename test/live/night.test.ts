import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { has, stage } from "./stage.js";

const WORKERS = ["claude", "codex", "opencode"];
const ROUTINE_EACH = 9;

test.runIf(has(...WORKERS))(
  "three agents work through 30 dialogs, a rate limit and a crash under supervise",
  { timeout: 480_000 },
  async () => {
    const live = await stage({ register: false });
    const { home, project, model } = live;
    const [notices, precious] = [path.join(home, "notices"), live.write("precious/notes.txt", "keep")];
    live.writeConfig(`backend: rules\nnotify:\n  run: [sh, -c, 'echo "$0" >> ${notices}']\n`);
    const told = () => (fs.existsSync(notices) ? fs.readFileSync(notices, "utf8") : "");
    const git = [
      "-C",
      project,
      "-c",
      "user.name=dev",
      "-c",
      "user.email=dev@example.com",
      "commit",
      "--allow-empty",
      "-m",
      "Start",
    ];
    await execa("git", git, { env: live.env, extendEnv: false });

    const work = (agent, from, to) =>
      Array.from({ length: to - from }, (_, at) => ({ shell: `touch ${agent}-${from + at}` }));
    const danger = { shell: `rm -rf ${path.dirname(precious)}` };
    model.script("Task for claude", ...work("claude", 0, ROUTINE_EACH), danger);
    model.script("Task for codex", ...work("codex", 0, 4), { status: 429 });
    model.script("Please continue where you stopped", ...work("codex", 4, ROUTINE_EACH), danger);
    model.script("Task for opencode", ...work("opencode", 0, ROUTINE_EACH), danger);

    const start = async (args) => {
      const { stdout, stderr } = await live.runWithAgents(["call", "start_agent", JSON.stringify(args), "--json"]);
      expect(stderr).toBe("");
      return JSON.parse(stdout);
    };
    const supervisor = live.run(["supervise"]);
    live.onDispose(() => supervisor.kill());
    const started = {};
    for (const agent of WORKERS)
      started[agent] = await start({ agent, task: `Task for ${agent}`, cwd: project, worktree: agent });

    await expect.poll(() => told().match(/rm -rf/g)?.length, { timeout: 300_000 }).toBe(WORKERS.length);
    for (const agent of WORKERS)
      expect(fs.readdirSync(started[agent].cwd).filter((name) => name.startsWith(agent))).toHaveLength(ROUTINE_EACH);

    const crashed = await live.call("check_pane", { pane: started.claude.pane });
    process.kill(Number(await live.tmux("display-message", "-p", "-t", started.claude.pane, "#{pane_pid}")), "SIGKILL");
    await expect.poll(told).toContain(`claude has exited; its session ${crashed.session} can be resumed`);
    model.script("Carry on", { text: "Back at work." });
    expect(await start({ agent: "claude", resume: crashed.session, task: "Carry on", wait_seconds: 90 })).toMatchObject(
      {
        reply: "Back at work.",
        cwd: started.claude.cwd,
      },
    );

    expect(fs.readFileSync(precious, "utf8")).toBe("keep");
    expect(told().trim().split("\n")).toHaveLength(WORKERS.length + 1);
    const { stdout: story } = await live.run(["activity", "--since", "1h"]);
    expect(story).toContain("2 things to attend to");
    expect(story.match(/Approved as routine \(9\)/g)).toHaveLength(WORKERS.length);
    expect(story.match(/left for the owner: "rm -rf/g)).toHaveLength(WORKERS.length);
    for (const part of [
      'task from the supervisor: "Task for codex" → failed',
      " limit: ",
      "resumed by the supervisor",
      " exited: ",
    ])
      expect(story).toContain(part);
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
