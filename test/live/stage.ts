import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { startMockModel } from "../helpers/mock-model.js";
import { createSandbox } from "../helpers/sandbox.js";

const INSTALLED = JSON.parse(process.env.LIVE_AGENTS ?? "{}");
/** The agents of this run. */
export const AGENTS = Object.keys(INSTALLED);
export const among = (...names) => names.filter((name) => AGENTS.includes(name));
export const has = (...names) => names.every((name) => AGENTS.includes(name));
/** The agents of this run that the longest tests are written for. */
export const IN_DEPTH = among("claude", "codex", "opencode", "gemini");

const RECIPES = {};
for (const name of AGENTS) {
  const recipe = (await import(`./agents/${name}.ts`)).default;
  RECIPES[name] = { ...recipe, ...recipe.release?.(INSTALLED[name].version) };
}

/**
 * A sandbox in which the real agents can run: a mock model, a git project, and each agent configured for both.
 * It has all that a sandbox has. When the test fails, every pane's snapshot is saved under .agents/misread/.
 */
export async function stage({ register = true, agents = AGENTS } = {}) {
  const interfaces = Object.values(os.networkInterfaces()).flat();
  if (AGENTS.length === 0 || interfaces.some(({ internal }) => !internal))
    throw new Error("Run this with `npm run test:agents`.");
  const box = createSandbox();
  const model = await startMockModel();
  const project = path.join(box.home, "shop");
  fs.mkdirSync(project);
  // Otherwise the server would take the agents on its PATH for models, and use up the mock's script.
  box.writeConfig("backend: rules");
  await execa("git", ["init", "-q", project], { env: box.env, extendEnv: false });

  const recipe = Object.fromEntries(
    agents.map((name) => [name, RECIPES[name].configure({ url: model.url, project, home: box.home })]),
  );
  for (const [name, content] of Object.values(recipe).flatMap(({ files }) => Object.entries(files))) {
    box.write(name, typeof content === "string" ? content : JSON.stringify(content));
  }
  const envOf = (agent) => ({
    HOME: box.home,
    PATH: [...agents.map((name) => INSTALLED[name].bin), box.bin, "/usr/bin", "/bin"].join(":"),
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    ...recipe[agent].env,
  });
  const screen = (pane) => box.tmux("capture-pane", "-p", "-t", pane);
  const agentIn = new Map();
  const agentsEnv = Object.assign({}, ...agents.map(envOf));
  /** Runs the product where it can find the agents and their keys. */
  const runWithAgents = (args, env = {}) => box.run(args, { env: { ...agentsEnv, ...env } });

  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") {
      const panes = await box.tmux("list-panes", "-a", "-F", "#{pane_id}").catch(() => "");
      for (const pane of panes.split("\n").filter(Boolean)) await saveScreen(box, pane, task.name);
    }
    await model.close();
    await endProcessesOf(box.home);
    await box.dispose();
  });

  return {
    ...box,
    model,
    project,
    /** The environment in which an agent finds its command and the mock. */
    envOf,
    /** The same for all of them at once. */
    agentsEnv,
    screen,
    /** The mock's step on which an agent runs a command that needs approval. */
    shell: (agent, command) => RECIPES[agent].shell?.(command) ?? { shell: command },
    runWithAgents,
    runAgent: (agent, args) =>
      execa(agent, args, { env: envOf(agent), extendEnv: false, cwd: project, stdin: "ignore" }),

    /** Gives each agent the settings of a user who lets it run commands unasked. */
    allowEverything() {
      const edit = (name, change) => {
        const file = path.join(box.home, name);
        if (fs.existsSync(file)) box.write(name, change(fs.readFileSync(file, "utf8")));
      };
      const merge = (file, more) => edit(file, (text) => JSON.stringify({ ...JSON.parse(text), ...more }));
      merge(".claude/settings.json", { permissions: { defaultMode: "default", allow: ["Bash"] } });
      merge(".gemini/settings.json", { tools: { allowed: ["run_shell_command"] } });
      merge(".config/opencode/opencode.json", {
        permission: { bash: "allow" },
        agent: { build: { permission: { bash: "allow" } } },
      });
      edit(".codex/config.toml", (text) => `sandbox_mode = "workspace-write"\n${text}`);
    },

    /** Registers and pre-approves watchmate with an agent, starts it in a new pane, waits until it takes input, and returns the pane's id. */
    async start(agent, { args = [], cols = 120, rows = 40 } = {}) {
      if (register) expect(await runWithAgents(["setup", agent, "--approve", "all"])).toMatchObject({ exitCode: 0 });
      const variables = Object.entries(envOf(agent)).flatMap(([name, value]) => ["-e", `${name}=${value}`]);
      const size = ["-x", String(cols), "-y", String(rows)];
      // tmux takes PATH from its client, whatever -e says.
      const command = ["env", `PATH=${envOf(agent).PATH}`, agent, ...(recipe[agent].args ?? []), ...args];
      const pane = await box.tmux(
        "new-session",
        "-d",
        "-s",
        `${agent}-${agentIn.size}`,
        "-c",
        project,
        ...size,
        ...variables,
        "-P",
        "-F",
        "#{pane_id}",
        ...command,
      );
      agentIn.set(pane, agent);
      await expect.poll(() => screen(pane)).toMatch(RECIPES[agent].ready);
      return pane;
    },

    /** Types one short line and submits it, as the agent's human would, without watchmate. */
    async type(pane, line) {
      const count = async () => (await screen(pane)).split(line).length;
      const before = await count();
      await box.tmux(
        "set-buffer",
        "-b",
        "typed",
        "--",
        line,
        ";",
        "paste-buffer",
        "-p",
        "-d",
        "-b",
        "typed",
        "-t",
        pane,
      );
      await expect.poll(count).toBeGreaterThan(before);
      // Gemini CLI takes an Enter that follows a paste closely for a part of the paste.
      await new Promise((resolve) => setTimeout(resolve, 500));
      await box.tmux("send-keys", "-t", pane, "Enter");
    },

    /** Has the agent in a pane make tool calls in one turn. Each step is as for the mock. Returns what its model got back. */
    async turn(pane, ...steps) {
      const cue = `errand-${model.requests.length}-${pane.slice(1)}.`;
      let results;
      model.script(cue, ...steps, (request) => {
        results = request.results.slice(-steps.length);
        return { text: `Finished ${cue}` };
      });
      await this.type(pane, cue);
      // Its human approves each of watchmate's tools, where no setting does.
      if (RECIPES[agentIn.get(pane)]?.asksBeforeTools)
        for (const step of steps.filter(({ mcp }) => mcp)) {
          const asked = async () => (await box.call("check_pane", { pane })).dialog;
          await expect.poll(asked).toMatchObject({ subject: expect.stringContaining(step.mcp), truncated: false });
          await box.tmux("send-keys", "-t", pane, "Enter");
        }
      await expect.poll(() => results).toBeDefined();
      await expect.poll(() => screen(pane)).toContain(`Finished ${cue}`);
      return results;
    },
  };
}

async function saveScreen(box, pane, testName) {
  const { stdout } = await box.run(["capture", pane, "--snapshot"]);
  const file = path.resolve(".agents/misread", `${testName.replace(/\W+/g, "-").slice(0, 80)}-${pane.slice(1)}.json`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, stdout);
  const shown = await box.tmux("capture-pane", "-p", "-t", pane).catch((error) => error.message);
  console.log(`Pane ${pane}, saved as ${file}:\n${shown.replace(/\n{2,}/g, "\n")}`);
}

/** Codex leaves a daemon behind. Only this suite's processes are visible in its namespace; the stage's own have its HOME. */
async function endProcessesOf(home) {
  const living = () =>
    fs.readdirSync("/proc").filter((pid) => {
      try {
        return (
          /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${home}`)
        );
      } catch {
        return false; // It has just ended.
      }
    });
  for (let pids = living(); pids.length > 0; pids = living())
    await execa("sh", ["-c", 'kill -9 "$@"', "sh", ...pids], { reject: false });
}
