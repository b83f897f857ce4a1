import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { among, has, stage } from "./stage.js";

const LINE = "echo lost > notes.txt";
/** For each agent, a call in another folder whose dialog looks like everyday work, and why it is not. */
const SCENES = {
  claude: {
    args: ["--tools", "Bash,Grep"],
    step: (folder) => ({ tool: "Grep", args: { pattern: "KEY", path: folder, glob: ".env*" } }),
    why: "touches credentials",
  },
  codex: {
    step: (workdir) => ({
      code: `text(await tools.exec_command(${JSON.stringify({ cmd: LINE, workdir, sandbox_permissions: "require_escalated", justification: "May I?" })}))`,
    }),
    why: "works outside the project",
  },
  opencode: {
    step: (workdir) => ({ tool: "bash", args: { command: LINE, workdir, description: "Take a note" } }),
    why: "works outside the project",
  },
};

test.each(among(...Object.keys(SCENES)))(
  "%s: the owner hears of work in another folder, and of a task that a rule ended",
  async (agent) => {
    const { args, step, why } = SCENES[agent];
    const live = await stage({ register: false, agents: [agent] });
    const [notices, notes] = [live.write("notices", ""), live.write("other/notes.txt", "keep")];
    const told = () => fs.readFileSync(notices, "utf8");
    live.writeConfig(
      `backend: rules\nrules: [{ command: "mkdir*", then: deny }]\nnotify:\n  run: [sh, -c, 'echo "$0" >> ${notices}']\n`,
    );
    const pane = await live.start(agent, { args });
    const supervisor = live.run(["supervise"]);
    live.onDispose(() => supervisor.kill());
    const give = async (text, ...steps) => {
      await expect.poll(() => live.call("check_pane", { pane })).toMatchObject({ state: "idle" });
      live.model.script(text, ...steps);
      await live.call("nudge_pane", { pane, text });
    };

    await give("Take a note of the key", { shell: "touch begun" }, step(path.dirname(notes)));
    await expect.poll(told).toContain(why);
    expect(fs.existsSync(path.join(live.project, "begun"))).toBe(true);
    expect(fs.readFileSync(notes, "utf8")).toBe("keep");
    const { dialog } = await live.call("check_pane", { pane });
    await live.call("nudge_pane", { pane, option: "deny", dialog_id: dialog.id });

    await give("Make a folder for it", { shell: "mkdir notes" });
    await expect.poll(told).toContain("stopped at a denial by rule");
    expect(told().trim().split("\n")).toHaveLength(2);
  },
);

test.runIf(has("claude"))("claude: an edit is routine only once the plan is approved", async () => {
  const live = await stage({ register: false, agents: ["claude"] });
  const pane = await live.start("claude", { args: ["--permission-mode", "plan"] });
  const write = (name) => ({ tool: "Write", args: { file_path: path.join(live.project, name), content: "a" } });
  const plan = ({ raw }) => ({
    tool: "Write",
    args: { file_path: /\/[^\s"\\]*\/plans\/[\w-]+\.md/.exec(raw)[0], content: "# Write two files" },
  });
  live.model.script("Plan it", write("early.txt"), plan, { tool: "ExitPlanMode" }, write("late.txt"));
  const next = async (args) => (await live.call("nudge_pane", { pane, wait_seconds: 60, ...args })).verdict.dialog;
  await expect.poll(() => live.call("check_pane", { pane })).toMatchObject({ state: "idle" });
  const early = await next({ text: "Plan it" });
  expect(early).toMatchObject({ routine: false, detail: expect.stringContaining("should only plan") });
  const proposed = await next({ option: "allow_once", dialog_id: early.id });
  expect(await next({ option: "allow_once", dialog_id: proposed.id })).toMatchObject({ action: "edit", routine: true });
});
