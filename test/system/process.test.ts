import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { isRunning } from "../helpers/processes.js";
import { sandbox } from "../helpers/test-sandbox.js";

/** Starts a grandchild in a session of its own, as a CLI's helper may, and then hangs. */
const spawner = `const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
require("fs").writeFileSync("pids", process.pid + " " + child.pid); setInterval(() => {}, 1000);`;

test("cancelling kills the whole tree, also what left the process group", async () => {
  const box = sandbox();
  const controller = new AbortController();
  const context = await box.context({ signal: controller.signal });
  const running = context.run("node", ["-e", spawner], { cwd: box.home, killTree: true, timeoutMs: 60_000 });
  const pids = () => fs.readFileSync(path.join(box.home, "pids"), "utf8").split(" ").map(Number);
  await expect.poll(() => pids().length).toBe(2);
  controller.abort();
  await expect(running).rejects.toThrow(/abort/i);
  await expect.poll(() => pids().filter(isRunning)).toEqual([]);
});

test("a timeout and a missing program are told apart", async () => {
  const context = await sandbox().context();
  expect(await context.run("sleep", ["600"], { timeoutMs: 50, killTree: true })).toMatchObject({
    timedOut: true,
    missing: false,
  });
  expect(await context.run("no-such-program", [], { killTree: true })).toMatchObject({
    timedOut: false,
    missing: true,
  });
});
