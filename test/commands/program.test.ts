import fs from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { analyzeCast, callTool, checkPane } from "../../src/api/index.js";
import { buildProgram } from "../../src/commands/program.js";
import { version } from "../../src/core/version.js";
import { cli } from "../helpers/sandbox.js";
import { sandbox } from "../helpers/test-sandbox.js";

const cast = `${process.cwd()}/test/fixtures/casts/claude-inline.cast.gz`;

test("every command's help has examples, which use only flags that exist", async () => {
  const check = (command, words) => {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const [usage, examples] = help.split("Examples:");
    expect(examples, words).toContain(words);
    if (command.commands.length === 0)
      for (const [flag] of examples.matchAll(/--[a-z-]+/g)) expect(usage).toContain(flag);
    for (const child of command.commands) check(child, `${words} ${child.name()}`);
  };
  check(await buildProgram(), "watchmate");
});

test("a command, `call` and the API give the same data", async () => {
  const box = sandbox();
  const { markers } = await box.call("analyze_cast", { path: cast, max_markers: 5 });
  expect(markers).toHaveLength(5);
  expect(JSON.parse((await box.run(["cast", "analyze", cast, "--max-markers", "5", "--json"])).stdout).markers).toEqual(
    markers,
  );
  expect((await analyzeCast(cast, { maxMarkers: 5, env: box.env })).markers).toEqual(markers);
  expect((await callTool("analyze_cast", { path: cast, max_markers: 5 }, { env: box.env })).markers).toEqual(markers);
  await expect(checkPane("%1", { env: box.env })).rejects.toMatchObject({ name: "WatchmateError", code: "not_found" });
});

test.for([
  [["cast", "read", "missing.cast"], 1, /no recording at/],
  [["cast", "analyze", cast, "--max-markers", "many"], 2, /max_markers: expected number; got "many"/],
  [["cast", "analyze", cast, "--max-marker", "3"], 2, /Did you mean --max-markers/],
  [["call", "scan_panes", "{"], 2, /not JSON/],
  [["call", "scan"], 2, /Use one of: .*scan_panes/],
  [["session", "read", "nobody"], 1, /`watchmate session list` shows the ids/],
  [["setup"], 1, /^$/],
])("%j exits with %i", async ([args, exitCode, stderr]) => {
  expect(await sandbox().run(args)).toMatchObject({ exitCode, stderr: expect.stringMatching(stderr) });
});

test("colour obeys pipes and NO_COLOR", async () => {
  const box = sandbox();
  const coloured = async (env) =>
    (await box.run(["ask", "Which?", "--wait-seconds", "0"], { env })).stdout.includes("\x1b[");
  expect([
    await coloured({}),
    await coloured({ FORCE_COLOR: "1" }),
    await coloured({ FORCE_COLOR: "1", NO_COLOR: "1" }),
  ]).toEqual([false, true, false]);
});

test("a closed pipe ends it quietly", async () => {
  const box = sandbox();
  const script = 'set -o pipefail; node "$0" cast read "$1" --json | true';
  expect(await execa("bash", ["-c", script, cli, cast], { env: box.env, extendEnv: false })).toMatchObject({
    exitCode: 0,
    stderr: "",
  });
});

test("doctor gives a remedy for each fault", async () => {
  const box = sandbox();
  fs.rmSync(`${box.bin}/tmux`);
  fs.chmodSync(box.write("bin/codex", "#!/bin/sh\necho codex-cli 9.9.9\n"), 0o755);
  box.write(".codex/config.toml", '[mcp_servers.watchmate]\ncommand = "/gone/node"\n');
  const { exitCode, stdout } = await box.run(["doctor"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/tmux +warning .*\n +→ Install tmux/);
  expect(stdout).toMatch(/codex +warning +9\.9\.9; watchmate is tested with/);
  expect(stdout).toMatch(/fault .*\/gone\/node, which is not there\n +→ Run `watchmate setup codex`/);
  expect(stdout).toMatch(/handshake +ok/);
  box.writeConfig("polcy: {shells: false}");
  expect((await box.run(["doctor"])).stdout).toMatch(/config +fault .*Unknown setting polcy/);
});

test("the plugin has the package's version", () => {
  const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
  expect(read(".claude-plugin/plugin.json").version).toBe(version);
});
