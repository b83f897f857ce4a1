import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { payload } from "../channels/hooked.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { startWeb } from "../helpers/web.js";

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "wm-package-")));
const source = path.join(root, "source");
const sources = { "a tarball": path.join(root, "watchmate.tgz"), "a git URL": `git+file://${source}` };
// npm keeps the user's registry settings and cache, but not what the enclosing `npm run` put into the environment.
const npmEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(?:registry|cache)$)|^NODE_ENV$/.test(name)),
);
const npm = (cwd, ...args) =>
  execa("npm", ["--no-audit", "--no-fund", "--prefer-offline", ...args], { cwd, env: npmEnv, extendEnv: false });

beforeAll(async () => {
  await execa("git", ["clone", "-q", ".", source]);
  const { stdout } = await npm(source, "pack", "--silent", "--pack-destination", root);
  fs.renameSync(path.join(root, stdout.split("\n").at(-1)), sources["a tarball"]);
});
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

async function expectToWork(box, command) {
  const run = (...args) => execa(command, args, { env: box.env, extendEnv: false, cwd: box.home });
  expect(JSON.parse((await run("doctor", "--json")).stdout).checks).toContainEqual({
    check: "handshake",
    status: "ok",
    detail: expect.stringContaining("21 tools"),
  });
  const cast = box.write("run.cast.gz", fs.readFileSync("test/fixtures/casts/claude-inline.cast.gz"));
  expect((await run("cast", "analyze", cast)).stdout).toMatch(/failure/i);
  // This needs the one library that is not bundled.
  box.write(".local/share/opencode/opencode.db", fs.readFileSync("test/fixtures/sessions/opencode.db"));
  expect((await run("session", "search", "kettle", "--all-projects")).stdout).toContain("ses_");
}

test.for(Object.keys(sources))("installed globally from %s", async (name) => {
  const box = sandbox();
  await npm(box.home, "install", "--global", "--prefix", path.join(box.home, "global"), sources[name]);
  await expectToWork(box, path.join(box.home, "global/bin/watchmate"));
  expect(
    fs.readFileSync(path.join(box.home, "global/lib/node_modules/watchmate/dist/THIRD-PARTY-NOTICES.txt"), "utf8"),
  ).toMatch(/^asciinema-player /m);
});

test.for(Object.keys(sources))("installed in a project from %s, with its typed API", async (name) => {
  const box = sandbox();
  box.write("package.json", '{"type":"module"}');
  await npm(box.home, "install", sources[name]);
  await expectToWork(box, path.join(box.home, "node_modules/.bin/watchmate"));

  const log = JSON.stringify(path.resolve("test/fixtures/sessions/claude.jsonl"));
  box.write(
    "script.ts",
    `import { extractSessionContext } from "watchmate";
     const { messages } = await extractSessionContext(${log}, { minutesBack: 1, minMessages: 3 });
     console.log(messages.length);
     // @ts-expect-error
     export const wrong = () => extractSessionContext("x", { minutesBack: "1" });`,
  );
  await execa(
    path.resolve("node_modules/.bin/tsc"),
    ["--strict", "--module", "nodenext", "--target", "es2022", "script.ts"],
    { cwd: box.home },
  );
  expect((await execa(process.execPath, ["script.js"], { cwd: box.home, env: box.env, extendEnv: false })).stdout).toBe(
    "3",
  );
});

test("the installed package serves its page, and runs a hook", async () => {
  const box = sandbox();
  await npm(box.home, "install", "--global", "--prefix", path.join(box.home, "global"), sources["a tarball"]);
  const run = (args, options) =>
    execa(path.join(box.home, "global/bin/watchmate"), args, {
      env: box.env,
      extendEnv: false,
      cwd: box.home,
      reject: false,
      ...options,
    });
  const web = await startWeb({ ...box, run });
  const page = await web.send("/", { method: "GET" });
  const named = [...page.text.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, file]) => file);
  expect(named).toEqual(["/icon.svg", "/style.css", "/main.js"]);
  for (const file of named)
    expect(await web.send(file, { method: "GET" })).toMatchObject({
      status: 200,
      text: expect.stringMatching(/.{100}/s),
    });
  expect(await (await web.client()).items()).toEqual([]);

  box.writeConfig('rules: [{ command: "git push*", then: deny }]');
  const supervisor = run(["supervise"]);
  box.onDispose(() => supervisor.kill() && supervisor);
  await once(supervisor.stderr, "data");
  const cwd = path.dirname(box.write("shop/cart.js", ""));
  const call = { ...payload("claude/PreToolUse-shell"), cwd, tool_input: { command: "git push origin main" } };
  const { stdout } = await run(["hook", "claude"], { input: JSON.stringify(call) });
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe("deny");
});

test.for(Object.keys(sources))("run through npx from %s", async (name) => {
  const { version } = JSON.parse(fs.readFileSync("package.json", "utf8"));
  const { home } = sandbox();
  expect(
    (
      await npm(
        home,
        "exec",
        "--yes",
        "--package",
        sources[name],
        "--",
        "env",
        `HOME=${home}`,
        "watchmate",
        "--version",
      )
    ).stdout,
  ).toBe(version);
});
