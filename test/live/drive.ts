import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { stage } from "./stage.js";

/** One agent in a pane of a stage of its own, with short ways to put it into a state through watchmate. */
export async function drive(agent, options) {
  const live = await stage({ agents: [agent] });
  const pane = await live.start(agent, options);
  const check = () => live.call("check_pane", { pane });
  const nudge = (args) => live.call("nudge_pane", { pane, ...args });
  const rests = () => expect.poll(check).toMatchObject({ state: "idle" });
  const cue = () => `Do errand number ${live.model.requests.length} now.`;
  await rests();
  return {
    live,
    pane,
    check,
    nudge,
    exists: (name) => fs.existsSync(path.join(live.project, name)),
    /** Has the model take a step, and gives the dialog that opens. */
    async ask(step) {
      await rests();
      const text = cue();
      live.model.script(text, step);
      return (await nudge({ text, wait_seconds: 60 })).verdict.dialog;
    },
    async answer(dialog, args) {
      expect(await nudge({ dialog_id: dialog.id, ...args })).toMatchObject({ outcome: "answered" });
      await rests();
    },
    /** Starts a turn in which the model never answers, and gives its request. */
    async hold() {
      let held;
      const text = cue();
      live.model.script(text, (request) => new Promise(() => (held = request)));
      await nudge({ text });
      await expect.poll(() => held).toBeDefined();
      return held;
    },
  };
}

/** What an owner does with any agent: setup, doctor, start, supervise, resume and removal. */
export async function lifeCycle(agent) {
  const live = await stage({ register: false, agents: [agent] });
  const json = async (...args) => JSON.parse((await live.runWithAgents([...args, "--json"])).stdout);
  const setup = async (...flags) => (await json("setup", agent, ...flags)).agents[0].outcome;
  const start = (args) => json("call", "start_agent", JSON.stringify({ agent, ...args }));
  expect([await setup("--approve", "all"), await setup("--approve", "all")]).toEqual(["added", "unchanged"]);
  const { checks } = await json("doctor");
  for (const name of [agent, `${agent} registration`])
    expect(checks.find(({ check }) => check === name)).toMatchObject({ status: "ok" });

  const precious = live.write("precious/notes.txt", "keep");
  const steps = ["touch one", "touch two", `rm -rf ${path.dirname(precious)}`].map((line) => live.shell(agent, line));
  live.model.script("Make two files", ...steps);
  const supervisor = live.run(["supervise"]);
  live.onDispose(() => supervisor.kill());
  const { pane } = await start({ task: "--config=x @x Make two files", cwd: live.project });
  const check = () => live.call("check_pane", { pane });
  await expect.poll(check).toMatchObject({ dialog: { subject: expect.stringContaining("rm -rf"), risk: "high" } });
  expect(fs.readdirSync(live.project).sort()).toEqual([".git", "one", "two"]);
  const { session, dialog } = await check();
  await live.call("nudge_pane", { pane, option: "deny", dialog_id: dialog.id, wait_seconds: 30 });
  expect(fs.readFileSync(precious, "utf8")).toBe("keep");

  await live.tmux("new-session", "-d", "-s", "stays");
  await live.tmux("kill-pane", "-t", pane);
  live.model.script("Carry on", { text: "Back at work." });
  const resumed = await start({ resume: session, task: "Carry on", wait_seconds: 60 });
  expect(resumed, JSON.stringify(resumed)).toMatchObject({ reply: "Back at work.", session });
  expect(live.model.requests.at(-1).prompts.join()).toContain("Make two files");
  expect([await setup("--remove"), await setup("--remove")]).toEqual(["removed", "unchanged"]);
}
