import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { has, stage } from "./stage.js";

const AGENTS = ["claude", "codex", "gemini", "opencode"];
const FILES = [".claude.json", ".codex/config.toml", ".gemini/settings.json", ".config/opencode/opencode.json"];

test.runIf(has(...AGENTS))(
  "setup registers four agents, repeats safely, keeps their settings and removes itself",
  async () => {
    const live = await stage({ register: false, agents: AGENTS });
    const read = () => FILES.map((file) => fs.readFileSync(path.join(live.home, file), "utf8"));
    const setup = async (...flags) =>
      JSON.parse((await live.runWithAgents(["setup", ...AGENTS, "--json", ...flags])).stdout).agents.map(
        ({ outcome }) => outcome,
      );
    const doctor = async () => JSON.parse((await live.runWithAgents(["doctor", "--json"])).stdout);
    const all = (outcome) => AGENTS.map(() => outcome);
    const ownSettings = ["hasTrustDialogAccepted", "trust_level", "gemini-api-key", "enabled_providers"].map((text) =>
      expect.stringContaining(text),
    );
    const before = read();

    expect(await setup("--dry-run")).toEqual(all("added"));
    expect(read()).toEqual(before);
    expect(await setup()).toEqual(all("added"));
    for (const text of read()) expect(text).toContain(live.env.WATCHMATE_CLARIFICATIONS_DIR);
    expect(read()).toEqual(ownSettings);
    expect(await setup()).toEqual(all("unchanged"));

    const report = await doctor();
    expect(report.ok).toBe(true);
    const statusOf = (name) => report.checks.find(({ check }) => check === name).status;
    for (const name of ["handshake", ...AGENTS.map((agent) => `${agent} registration`)])
      expect([name, statusOf(name)]).toEqual([name, "ok"]);

    // The user narrows the server and adds a setting; moving a folder must keep both.
    for (const [at, text] of read().entries()) {
      live.write(
        FILES[at],
        text.replace('"serve"', '"serve", "--read-only"').replace("\ncommand =", "\ntool_timeout_sec = 77\ncommand ="),
      );
    }
    expect(await setup("--state-dir", "moved")).toEqual(all("updated"));
    for (const text of read()) expect(text).toMatch(/\/moved"[\s\S]*--read-only/);
    expect(read()[1]).toContain("tool_timeout_sec = 77");
    const elsewhere = (await doctor()).checks.filter(({ detail }) => detail.includes("other folders"));
    expect(elsewhere.map(({ check }) => check).sort()).toEqual(
      ["claude hook", ...AGENTS.map((agent) => `${agent} registration`)].sort(),
    );

    expect(await setup("--remove")).toEqual(all("removed"));
    for (const text of read()) expect(text).not.toContain("cli.js");
    expect(read()).toEqual(ownSettings);
    expect(await setup("--remove")).toEqual(all("unchanged"));
  },
);

test.runIf(has("claude"))("Claude Code loads the checkout as a plugin", async () => {
  const live = await stage({ register: false });
  const pane = await live.start("claude", {
    args: ["--plugin-dir", process.cwd(), "--allowedTools", "mcp__plugin_watchmate_watchmate"],
  });
  const [result] = await live.turn(pane, { tool: "mcp__plugin_watchmate_watchmate__list_clarifications" });
  expect(result).toContain("0 pending requests");
});
