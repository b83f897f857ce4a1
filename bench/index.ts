// Runs the benchmarks. usage: npm run bench -- [NAME...]
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";

const SWEEP = `read -r pid; read -r done || kill -KILL "$pid"
for socket in "$1"/*/tmux.sock; do tmux -S "$socket" kill-server; done
sleep 1; rm -rf "$1"`;

const all = fs
  .readdirSync("bench")
  .flatMap((file) => /^(\w+)\.ts$/.exec(file)?.[1] ?? [])
  .filter((name) => name !== "index");
const wanted = process.argv.slice(2);
if (wanted.some((name) => !all.includes(name))) {
  console.error(`The benchmarks are: ${all.join(", ")}.`);
  process.exit(2);
}
for (const name of wanted.length > 0 ? wanted : all) {
  console.log(`\n== ${name}`);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "wm-bench-"));
  // It outlives this process, and sees that end as the end of its input. So a kill leaves no files and no tmux server.
  const sweeper = execa("sh", ["-c", SWEEP, "sh", folder], {
    detached: true,
    cleanup: false,
    stdout: "ignore",
    stderr: "ignore",
  });
  const bench = execa(process.execPath, ["scripts/run.mjs", `bench/${name}.ts`], {
    stdio: "inherit",
    env: { TMPDIR: folder },
  });
  sweeper.stdin.write(`${bench.pid}\n`);
  await bench.finally(() => sweeper.stdin.end("done\n") && sweeper);
}
