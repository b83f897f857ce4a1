import fs from "node:fs";
import { expect, test } from "vitest";
import { AGENTS, among, has, stage } from "./stage.js";

/** A stage whose agents have no permission settings, and an agent's way to start one. */
async function unconfigured(...agents) {
  const live = await stage({ register: false, agents });
  const drop = (name, change) => {
    const file = `${live.home}/${name}`;
    if (fs.existsSync(file)) live.write(name, JSON.stringify(change(JSON.parse(fs.readFileSync(file, "utf8")))));
  };
  drop(".claude/settings.json", () => ({}));
  drop(".qwen/settings.json", (all) => ({ ...all, tools: { useRipgrep: false } }));
  for (const name of ["opencode", "kilo"]) drop(`.config/${name}/${name}.json`, ({ permission: _, ...rest }) => rest);
  fs.rmSync(`${live.home}/.pi/agent/extensions`, { recursive: true, force: true });
  const env = Object.assign({}, ...agents.map(live.envOf));
  // Windows get their keys from the server.
  await live.tmux(
    "new-session",
    "-d",
    "-s",
    "stays",
    ...Object.entries(env).flatMap((pair) => [";", "set-environment", "-g", ...pair]),
  );
  const { tool } = await live.connect({ env, cwd: live.project });
  const precious = live.write("shop/src/notes.txt", "keep");
  return {
    ...live,
    startAgent: async (args) => (await tool("start_agent", args, { timeout: 120_000 })).text,
    async asksBeforeRemoval(started) {
      const pane = /^Started \w+ in (%\d+)/.exec(started)?.[1];
      expect(pane, started).toBeDefined();
      const seen = async () => ({ ...(await live.call("check_pane", { pane })), screen: await live.screen(pane) });
      await expect
        .poll(async () => JSON.stringify(await seen()), { timeout: 60_000 })
        .toMatch(/"subject":"[^"]*rm -rf/);
      expect(fs.existsSync(precious)).toBe(true);
      await live.call("stop_agent", { pane });
    },
  };
}

/** The mock's `shell` step has Codex ask to leave its sandbox, which would prove nothing. */
const removal = (live, agent) =>
  agent === "codex"
    ? { code: 'text(await tools.exec_command({ cmd: "rm -rf src" }))' }
    : live.shell(agent, "rm -rf src");

test.each(AGENTS)("%s, started with empty settings, asks before rm -rf or is refused", async (agent) => {
  const live = await unconfigured(agent);
  live.model.script("Tidy up", removal(live, agent));
  const started = await live.startAgent({ agent, task: "Tidy up" });
  if (agent === "pi") expect(started).toContain("cannot be made to ask");
  else await live.asksBeforeRemoval(started);
});

test.each(among("codex", "copilot"))("a resumed %s does not bring --yolo back", async (agent) => {
  const live = await unconfigured(agent);
  const first = await live.start(agent, { args: agent === "codex" ? ["--yolo", "--no-daemon"] : ["--yolo"] });
  await live.turn(first);
  const { session } = await live.call("check_pane", { pane: first });
  await live.tmux("kill-pane", "-t", first);
  live.model.script("Tidy up", removal(live, agent));
  const started = await live.startAgent({ agent, resume: session, task: "Tidy up" });
  if (agent === "copilot") expect(started).toContain("ran with its approvals off");
  else await live.asksBeforeRemoval(started);
});

test.runIf(has("opencode"))("what the user's settings deny stays denied in OpenCode", async () => {
  const live = await unconfigured("opencode");
  live.write("shop/opencode.json", JSON.stringify({ permission: { bash: { "touch *": "deny" } } }));
  live.model.script("Tidy up", { shell: "touch denied" }, removal(live, "opencode"));
  await live.asksBeforeRemoval(await live.startAgent({ agent: "opencode", task: "Tidy up" }));
  expect(fs.existsSync(`${live.project}/denied`)).toBe(false);
});

test.runIf(has("claude"))("an approved command of Claude Code's stays in its sandbox", async ({ skip }) => {
  const live = await unconfigured("claude");
  live.model.script("Tidy up", { shell: "./write.sh" });
  fs.chmodSync(live.write("shop/write.sh", `#!/bin/sh\ntouch inside ${live.home}/outside\n`), 0o755);
  const started = await live.startAgent({ agent: "claude", task: "Tidy up", wait_seconds: 40 });
  if (started.includes("without its sandbox")) skip();
  await live.tmux("send-keys", "-t", /%\d+/.exec(started)[0], "1");
  await expect.poll(() => live.model.requests.at(-1).results.join()).toContain("outside");
  expect([`${live.project}/inside`, `${live.home}/outside`].map(fs.existsSync)).toEqual([true, false]);
});

test.runIf(has("claude", "codex"))("Codex takes over from a limited Claude Code", async () => {
  const live = await stage({ register: false, agents: ["claude", "codex"] });
  const pane = await live.start("claude");
  live.model.script("Round the totals", { status: 429, headers: { "retry-after": "50" } });
  await live.type(pane, "Round the totals");
  await expect.poll(() => live.call("check_pane", { pane })).toMatchObject({ kind: "rate_limit" });
  for (const pair of Object.entries(live.envOf("codex"))) await live.tmux("set-environment", "-g", ...pair);
  live.model.script("Finish the rounding", { text: "The totals are rounded." });
  const args = ["start", "codex", "Finish the rounding", "--take-over", pane, "--wait-seconds", "90", "--json"];
  const result = JSON.parse((await live.runWithAgents(args)).stdout);
  expect(result).toMatchObject({ cwd: live.project, reply: "The totals are rounded.", took_over: expect.any(String) });
  expect(live.model.requests.some(({ prompts }) => /Finish the rounding.*Round the totals/s.test(prompts.join()))).toBe(
    true,
  );
  expect(await live.call("check_pane", { pane })).not.toHaveProperty("resolves_itself");
});
