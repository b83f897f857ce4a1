import fs from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { lastingNodePath } from "../../src/system/node-path.js";
import { birthMarkByPs, openFilesByLsof, startTimeByPs, startTimeOf } from "../../src/system/process-facts.js";
import { findProgram } from "../../src/system/programs.js";
import { sandbox } from "../helpers/test-sandbox.js";

const hasLsof = findProgram("lsof", { PATH: `${process.env.PATH}:/usr/sbin` });

test.runIf(hasLsof || process.env.WATCHMATE_TEST_EVERYTHING)(
  "lsof, as used on macOS, gives an open file whose path has spaces",
  async () => {
    const box = sandbox();
    const file = box.write("Application Support/a log.jsonl", "");
    const descriptor = fs.openSync(file);
    box.onDispose(() => fs.closeSync(descriptor));
    expect(await openFilesByLsof(process.pid, await box.context())).toContain(file);
  },
);

test("ps, as used on macOS, tells when a process started, and that another has ended", async () => {
  const context = await sandbox().context();
  const apartMs = (await startTimeByPs(process.pid, context)) - (await startTimeOf(process.pid, context));
  expect(Math.abs(apartMs)).toBeLessThan(30_000);
  expect(birthMarkByPs(process.pid)).toMatch(/^\w{10,}$/);
  const ended = execa("true");
  await ended;
  expect([await startTimeByPs(ended.pid, context), birthMarkByPs(ended.pid)]).toEqual([undefined, undefined]);
});

test.for([
  ["homebrew/Cellar/node@20/20.19.5_1", "homebrew/opt/node@20"],
  ["snap/node/10245", "snap/node/current"],
  ["nix/store/abc123-nodejs-20.19.5", ".nix-profile"],
])("Node in %s is registered through %s, once that leads to it", ([real, link]) => {
  const box = sandbox();
  const node = box.write(`${real}/bin/node`, "");
  fs.chmodSync(node, 0o755);
  const env = { PATH: `${box.home}/${link}/bin:${box.bin}` };
  expect(lastingNodePath(env, node)).toBe(node);
  fs.rmSync(box.write(link, ""));
  fs.symlinkSync(`${box.home}/${real}`, `${box.home}/${link}`);
  expect(lastingNodePath(env, node)).toBe(`${box.home}/${link}/bin/node`);
});
