import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS, stage } from "./stage.js";

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join("\n");
const CONTENT = `${lines(80, (at) => `export const RATE_${at} = ${at * 7};`)}\n`;
const SCRIPT = lines(22, (at) => `touch step-${at}`);
const PLAN = `# Coupon codes\n\n${lines(30, (at) => `${at}. Do step number ${at} of the work.`)}`;

/** How each agent is made to write a file, and to propose a plan. */
const SCENES = {
  claude: {
    write: (file) => ({ tool: "Write", args: { file_path: file, content: CONTENT } }),
    plan: {
      command: "/plan",
      steps: [
        ({ raw }) => ({
          tool: "Write",
          args: { file_path: /\/[^\s"\\]*\/plans\/[\w-]+\.md/.exec(raw)[0], content: PLAN },
        }),
        { tool: "ExitPlanMode" },
      ],
    },
  },
  codex: {
    write: (file) => ({
      code: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n${CONTENT.replace(/^(?=.)/gm, "+")}*** End Patch`)}))`,
    }),
    args: ["-s", "read-only"],
    plan: { command: "/plan", steps: [{ text: `<proposed_plan>\n${PLAN}\n</proposed_plan>` }] },
  },
  gemini: { write: (file) => ({ tool: "write_file", args: { file_path: file, content: CONTENT } }) },
  opencode: { write: (file) => ({ tool: "write", args: { filePath: file, content: CONTENT } }) },
};

describe.each(AGENTS.filter((agent) => SCENES[agent]))("%s", (agent) => {
  test("a long write, script and plan are read in full at 80x24, and approved", async () => {
    const { write, plan, args } = SCENES[agent];
    const live = await stage({ register: false });
    const pane = await live.start(agent, { cols: 80, rows: 24, args });
    const nudge = (more) => live.call("nudge_pane", { pane, wait_seconds: 60, ...more });
    await expect.poll(() => live.call("check_pane", { pane })).toMatchObject({ state: "idle" });

    /** Where the log lacks the call, the first answer only expands the dialog. */
    const approve = async (cue, steps, whole) => {
      live.model.script(cue, ...steps);
      let { verdict } = await nudge({ text: cue });
      if (verdict.dialog.truncated) ({ verdict } = await nudge({ option: "allow_once", dialog_id: verdict.dialog.id }));
      expect(verdict.dialog.truncated).toBe(false);
      for (const line of whole.trim().split("\n"))
        expect(`${verdict.dialog.subject}\n${verdict.dialog.detail}\n`).toContain(line.replace(/^# /, ""));
      expect(await nudge({ option: "allow_once", dialog_id: verdict.dialog.id })).toMatchObject({
        outcome: "answered",
        waited: "idle",
      });
    };

    const file = path.join(live.project, "rates.js");
    await approve("Write the rates", [write(file)], CONTENT);
    expect(fs.readFileSync(file, "utf8")).toBe(CONTENT);
    await approve("Run the script", [{ shell: SCRIPT }], SCRIPT);
    expect(fs.existsSync(path.join(live.project, "step-22"))).toBe(true);
    if (!plan) return;
    await nudge({ command: plan.command, wait_seconds: 0 });
    await expect.poll(() => live.call("check_pane", { pane })).toMatchObject({ state: "idle", mode: "plan" });
    await approve("Plan the coupons", plan.steps, PLAN);
  });
});
