// Checkpoints of small edits in a project of 20,000 files, against `git status` there.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { saveCheckpoint } from "../src/checkpoints/save.js";
import { undo } from "../src/checkpoints/undo.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { median, quantile, timed } from "./support/measure.js";

const FILES = 20_000;
const EDITS = Number(process.env.EDITS ?? 1000);

/** This process's CPU time with that of its finished children. It depends less on the machine's load than the clock does. */
function cpuMs() {
  const ticks = fs.readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each) * 10, 0);
}

const box = createSandbox();
try {
  const root = `${box.home}/shop`;
  const fileAt = (index) => `${root}/package${index % 40}/module${index % 1000}/file${index}.ts`;
  for (let index = 0; index < FILES; index++) {
    box.write(
      fileAt(index),
      Array.from({ length: 60 }, (_, line) => `export const v${line} = ${index * line};\n`).join(""),
    );
  }
  const git = (...args) => execFileSync("git", args, { cwd: root, env: box.env, maxBuffer: 2 ** 26 });
  git("init", "-q");
  git("add", "-A");
  git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", "commit", "-qm", "first");
  const context = await box.context();
  const diskMb = () => Number.parseInt(execFileSync("du", ["-sk", context.stateDir], { encoding: "utf8" }), 10) / 1024;
  const save = () => saveCheckpoint({ root, paths: [], label: "edit" }, context);

  let first = { id: "" };
  const firstMs = await timed(async () => {
    first = await save();
  });
  const firstMb = diskMb();
  const [saveMs, saveCpuMs, statusMs] = [[], [], []];
  let peakMb = 0;
  for (let edit = 0; edit < EDITS; edit++) {
    fs.appendFileSync(fileAt((edit * 7919) % FILES), `// edit ${edit}\n`);
    const cpuBeforeMs = cpuMs();
    saveMs.push(await timed(save));
    saveCpuMs.push(cpuMs() - cpuBeforeMs);
    if (edit % 10 !== 8) continue;
    statusMs.push(await timed(async () => git("status", "--porcelain")));
    peakMb = Math.max(peakMb, diskMb());
  }
  const undoMs = await timed(() => undo(first, context));
  if (git("status", "--porcelain").length > 0) throw new Error("The undo did not give the project back.");

  const [typical, slow, slowest] = [0.5, 0.95, 1].map((share) => quantile(saveMs, share).toFixed(0));
  console.log(`first checkpoint of ${FILES} files: ${firstMs.toFixed(0)} ms, ${firstMb.toFixed(1)} MB`);
  console.log(`a later one: median ${typical} ms (target 300), 95th percentile ${slow} ms, slowest ${slowest} ms`);
  console.log(
    `that is ${(median(saveMs) / median(statusMs)).toFixed(1)}x git status (${median(statusMs).toFixed(0)} ms)`,
  );
  console.log(`its CPU time, with git's: median ${median(saveCpuMs)} ms`);
  console.log(`${EDITS} checkpoints add at most ${(peakMb - firstMb).toFixed(1)} MB (target 50)`);
  console.log(`undoing all of them: ${undoMs.toFixed(0)} ms`);
} finally {
  await box.dispose();
}
