import fs from "node:fs";
import path from "node:path";
import { execa, execaSync } from "execa";
import { expect, test } from "vitest";
import { asks, night, WORKING } from "../helpers/night.js";

const RELEASE = "ad9691c";
const hasRelease = !execaSync("git", ["cat-file", "-e", `${RELEASE}^{commit}`], { reject: false }).failed;
/** All of `claude mcp add` that setup needs. */
const CLAUDE = `#!/usr/bin/env node
const [command, ...args] = process.argv.slice(process.argv.indexOf("--") + 1);
if (process.argv.includes("add")) require("fs").writeFileSync(".claude.json", JSON.stringify({ mcpServers: { watchmate: { command, args } } }));`;

test.runIf(hasRelease)("what the last release stored and registered works after an upgrade in place", async (t) => {
  const { box, pane, inbox } = night(t, 'rules: [{ command: "pip install*", then: deny, message: Use uv. }]');
  const installed = path.join(box.home, "watchmate");
  fs.mkdirSync(installed);
  await execa("git", ["archive", RELEASE], { encoding: "buffer" }).pipe("tar", ["-x", "-C", installed]);
  fs.symlinkSync(path.resolve("node_modules"), path.join(installed, "node_modules"));
  await execa(process.execPath, ["scripts/build.mjs"], { cwd: installed });
  const options = { env: box.env, extendEnv: false, cwd: box.home };
  const run = async (...args) =>
    (await execa(process.execPath, [path.join(installed, "dist/cli.js"), ...args], options)).stdout;
  fs.chmodSync(box.write("bin/claude", CLAUDE), 0o755);

  await run("setup", "claude", "--approve", "all");
  await run(
    "session",
    "link",
    "coupons",
    "--session",
    path.resolve("test/fixtures/sessions/claude.jsonl"),
    "--lines",
    "1-20",
  );
  const topic = await run("session", "read", "--topic", "coupons");
  await run("ask", "Which database?", "--agent-id", "importer", "--work-continues");
  await pane(asks("npm run lint"), ["1", WORKING]);
  await pane(asks("./stored.sh"));
  expect(await run("supervise", "--wait-seconds", "4")).toMatch(/approved[\s\S]*stored\.sh|stored\.sh[\s\S]*approved/);
  const registered = fs.readFileSync(path.join(box.home, ".claude.json"), "utf8");

  fs.rmSync(path.join(installed, "dist"), { recursive: true });
  fs.cpSync("dist", path.join(installed, "dist"), { recursive: true });
  expect(await run("session", "read", "--topic", "coupons")).toBe(topic);
  expect(await run("activity")).toContain("npm run lint");
  expect((await inbox()).map(({ subject }) => subject).sort()).toEqual(["./stored.sh", "Which database?"]);
  expect(await run("policy", "test", "pip install x").catch(({ stdout }) => stdout)).toMatch(/^deny/);
  const statuses = async () =>
    Object.fromEntries(JSON.parse(await run("doctor", "--json")).checks.map(({ check, status }) => [check, status]));
  expect(await statuses()).toMatchObject({ "claude registration": "ok", "claude hook": "warning", handshake: "ok" });
  await run("setup", "claude", "--approve", "all");
  expect(await statuses()).toMatchObject({ "claude registration": "ok", "claude hook": "ok" });
  expect(fs.readFileSync(path.join(box.home, ".claude.json"), "utf8")).toBe(registered);
});
