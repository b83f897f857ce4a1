// What a night of supervision costs: an idle watch, the time to answer a new dialog, and memory over many events.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { screen } from "../test/helpers/screens.js";
import { median, quantile } from "./support/measure.js";

const IDLE_SECONDS = 30;
const DIALOGS = 20;
const EVENTS = 10_000;
const IDLE = screen("claude/idle-after-answer-80x24");
const asks = (command: string) => screen("claude/perm-bash-80x24", [/npm install --save-dev vitest/g, command]);

/** Shows a dialog on another command twice a second, and never takes an answer. */
const CHURN = `const [before, after] = require("fs").readFileSync(process.argv[2], "utf8").replaceAll("\\n", "\\r\\n").split("COMMAND");
let count = 0;
setInterval(() => process.stdout.write("\\x1b[2J\\x1b[H" + before + "./job-" + count++ + ".sh" + after), 900);`;

/** The CPU time of processes and their children, in clock ticks. */
const ticksOf = (...pids: number[]): number =>
  pids
    .flatMap((pid) => fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15))
    .reduce((sum, field) => sum + Number(field), 0);

async function withSupervisor(
  work: (box, start: () => { pid: number; lines: () => number }) => Promise<void>,
): Promise<void> {
  const box = createSandbox();
  try {
    await work(box, () => {
      const child = box.run(["supervise"], { buffer: false });
      let lines = 0;
      child.stdout.on("data", (data) => (lines += String(data).split("\n").length - 1));
      box.onDispose(() => child.kill() && child);
      return { pid: child.pid, lines: () => lines };
    });
  } finally {
    await box.dispose();
  }
}

await withSupervisor(async (box, start) => {
  const steps = [
    { on: "x", snapshot: asks("git status") },
    { on: "1", snapshot: IDLE },
  ];
  const panes = [];
  while (panes.length < DIALOGS) panes.push(await replayPane(box, IDLE, { next: steps }));
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-S", box.env.WATCHMATE_TMUX_SOCKET, ...args], { env: box.env });
  const server = Number(await box.tmux("display-message", "-p", "#{pid}"));
  let before = ticksOf(process.pid, server);
  for (let second = 0; second < IDLE_SECONDS; second++)
    for (const { pane } of panes) tmux("capture-pane", "-p", "-t", pane);
  const polling = ticksOf(process.pid, server) - before;

  const { pid } = start();
  await sleep(6000);
  before = ticksOf(pid, server);
  await sleep(IDLE_SECONDS * 1000);
  const watching = ticksOf(pid, server) - before;
  console.log(
    `${panes.length} idle panes: ${(watching / polling).toFixed(2)}x the CPU of capturing each once a second (${(watching / IDLE_SECONDS).toFixed(1)}% of a core; target 0.25x)`,
  );

  const waits: number[] = [];
  for (const [at, { pane, received }] of panes.entries()) {
    // Every other dialog opens on a server that has gone quiet again.
    await sleep(at % 2 === 0 ? 3500 : 0);
    tmux("send-keys", "-t", pane, "x");
    const shownMs = performance.now();
    while (received() !== "x1") await sleep(5);
    waits.push(performance.now() - shownMs);
  }
  console.log(
    `A new routine dialog is answered in ${median(waits).toFixed(0)} ms, and the slowest of ${DIALOGS} in ${quantile(waits, 1).toFixed(0)} ms (target 1,000 ms)`,
  );
});

await withSupervisor(async (box, start) => {
  const command = [
    "node",
    box.write("churn/claude", CHURN),
    box.write(
      "churn/screen",
      asks("COMMAND")
        .screen.trimEnd()
        .replace(/COMMAND(?=[\s\S]*COMMAND)/g, "job"),
    ),
  ];
  for (let count = 0; count < 40; count++) await box.tmux("new-session", "-d", "-x", "80", "-y", "24", ...command);
  const { pid, lines } = start();
  const samples: [events: number, megabytes: number][] = [];
  while (lines() < EVENTS) {
    await sleep(1000);
    samples.push([lines(), Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024]);
  }
  const within = (from: number, to: number): number =>
    median(samples.filter(([events]) => events >= from && events < to).map(([, size]) => size));
  const [early, late] = [within(2000, 4000), within(EVENTS - 2000, Number.POSITIVE_INFINITY)];
  console.log(
    `Memory over ${EVENTS} dialogs left to the owner: the last 2,000 hold ${(late / early).toFixed(2)}x that of events 2,000 to 4,000 (${late.toFixed(0)} MB)`,
  );
});
