import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Paints each screen in turn, appends its input to a file, and moves on when the input so far holds the next cue. */
const PLAYER = `
const fs = require("fs");
const { log, steps } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
let pending = "";
const show = () => process.stdout.write(steps.shift().paint);
process.stdin.setRawMode(true).setEncoding("utf8").on("data", (input) => {
  fs.appendFileSync(log, input);
  pending += input;
  while (steps.length > 0 && pending.includes(steps[0].on)) {
    pending = pending.slice(pending.indexOf(steps[0].on) + steps[0].on.length);
    show();
  }
});
show();
`;

let count = 0;

/**
 * Shows a saved snapshot in a new pane of the sandbox's tmux, under the agent's process name, and records what it is sent.
 *
 * `next` lists later screens, each `{ on, snapshot }`: once the pane has been sent the bytes `on`, it shows that
 * snapshot. The result has the `pane` id, its `pid`, and `received()`, which gives all bytes so far as a string.
 */
export async function replayPane(
  box,
  snapshot,
  { next = [], session = `replay${count}`, agent = agentOf(snapshot), cwd = box.home } = {},
) {
  const folder = path.join(box.home, "replays", String(count++));
  const write = (name, content) => box.write(path.join(folder, name), content);
  const log = write("received", "");
  const steps = [{ snapshot }, ...next].map((step) => ({ on: step.on, paint: paint(step.snapshot) }));
  const program = path.join(folder, agent);
  // A screen that never changes needs only cat, which keeps hundreds of panes cheap.
  if (next.length === 0) fs.symlinkSync(fs.realpathSync(path.join(box.bin, "cat")), program);
  const command =
    next.length === 0
      ? ["sh", "-c", 'stty raw -echo; cat "$1"; exec "$2" >> "$3"', "sh", write("screen", steps[0].paint), program, log]
      : ["node", write(agent, PLAYER), write("steps.json", JSON.stringify({ log, steps }))];
  const size = ["-x", String(snapshot.cols), "-y", String(snapshot.rows)];
  const format = ["-P", "-F", "#{pane_id} #{pane_pid}"];
  const [pane, pid] = (
    await box.tmux("new-session", "-d", "-s", session, "-c", cwd, ...size, ...format, ...command)
  ).split(" ");
  const ready = `1 ${next.length === 0 ? agent : "node"}`;
  for (
    let tries = 0;
    (await box.tmux("display-message", "-p", "-t", pane, "#{alternate_on} #{pane_current_command}")) !== ready;
    tries++
  ) {
    if (tries > 1000) throw new Error(`The replay in ${pane} did not start.`);
    await sleep(20);
  }
  return { pane, pid: Number(pid), received: () => fs.readFileSync(log, "utf8") };
}

function agentOf({ processes, command }) {
  return /\b(claude|codex|opencode|gemini|cline)\b/.exec(processes.flat().join(" "))?.[1] ?? command;
}

function paint({ title, screen, cursor = { x: 0, y: 0 } }) {
  const rows = screen.replace(/\n$/, "").replaceAll("\n", "\r\n");
  return `\x1b]2;${title}\x07\x1b[?1049h\x1b[?2004h\x1b[0m\x1b[2J\x1b[H${rows}\x1b[${cursor.y + 1};${cursor.x + 1}H`;
}
