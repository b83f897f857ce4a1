import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { withLock } from "../../src/system/lock.js";
import { holderName } from "../../src/system/lock-holder.js";
import { sandbox } from "../helpers/test-sandbox.js";

const NEW_NAMESPACE = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "--kill-child"];
const canUnshare = !(await execa(NEW_NAMESPACE[0], [...NEW_NAMESPACE.slice(1), "true"], { reject: false })).failed;
const take = (lock, timeoutMs) =>
  withLock(lock, { signal: new AbortController().signal, what: "it", timeoutMs }, async () => "taken");

test("a lock has one holder at a time, and a dead holder's lock is taken over", async () => {
  const box = sandbox();
  const lock = path.join(box.home, "lock");
  const dead = execa("true");
  await dead;
  fs.mkdirSync(path.join(lock, `${dead.pid}.${Date.now()}.x`), { recursive: true });
  const options = { signal: (await box.context()).signal, what: "the counter" };
  const counter = box.write("counter", "0");
  const increment = async () =>
    fs.promises.writeFile(counter, String(Number(await fs.promises.readFile(counter, "utf8")) + 1));
  await Promise.all(Array.from({ length: 30 }, () => withLock(lock, options, increment)));
  expect(fs.readFileSync(counter, "utf8")).toBe("30");
  await withLock(lock, options, () =>
    expect(withLock(lock, { ...options, timeoutMs: 50 }, increment)).rejects.toThrow("still using the counter"),
  );
});

test.for([["beside the waiter", []], ...(canUnshare ? [["in a sandbox's pid namespace", NEW_NAMESPACE]] : [])])(
  "a holder %s keeps its lock while it is stopped and the clock jumps, and loses it when it is killed",
  async ([, before]) => {
    const box = sandbox();
    const lock = path.join(box.home, "a-folder-with-a-long-name".repeat(6), "lock");
    const outfile = path.join(box.home, "holder.mjs");
    const contents = `import { withLock } from "./src/system/lock.ts";
      withLock(process.argv[2], { signal: new AbortController().signal }, () => new Promise(() => { console.log("held"); setInterval(() => {}, 1000); }));`;
    buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", format: "esm", outfile });
    const [program, ...args] = [...before, process.execPath, outfile, lock];
    const holder = execa(program, args, { reject: false, detached: true });
    box.onDispose(() => holder.kill("SIGKILL"));
    await once(holder.stdout, "data");
    process.kill(-holder.pid, "SIGSTOP");

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
    onTestFinished(() => vi.useRealTimers());
    await expect(take(lock, 200)).rejects.toThrow("still using it");
    process.kill(-holder.pid, "SIGKILL");
    expect(await take(lock)).toBe("taken");
  },
);

test("a process that has since been given a dead holder's id does not hold its lock", async () => {
  const lock = path.join(sandbox().home, "lock");
  fs.mkdirSync(path.join(lock, `${holderName()}0`), { recursive: true });
  expect(await take(lock, 5000)).toBe("taken");
});

test("a long queue in one process does not time out, since the lock keeps changing hands", async () => {
  const lock = path.join(sandbox().home, "lock");
  const options = { signal: new AbortController().signal, what: "it", timeoutMs: 1000 };
  const held = await Promise.all(
    Array.from({ length: 60 }, (_, at) => withLock(lock, options, () => sleep(25).then(() => at))),
  );
  expect(held).toHaveLength(60);
});
