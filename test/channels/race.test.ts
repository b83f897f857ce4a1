import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { test } from "vitest";
import { nudge } from "../../src/approvals/nudge.js";
import { hookRequests } from "../../src/channels/hook.js";
import { inspectPane } from "../../src/panes/inspect.js";
import { birthMarkOf } from "../../src/system/process-facts.js";
import { asks, WORKING } from "../helpers/night.js";
import { hooked, SESSION } from "./hooked.js";

const ROUNDS = Number(process.env.RACE_ROUNDS ?? 10);

/**
 * A stand-in for Claude Code. Each round it shows a dialog, and takes the first answer: a key, or the reply in its hook's
 * record. It notes each key that comes when no dialog is open, and each reply that it takes.
 */
const AGENT = `const fs = require("fs"), { screens, log, state } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
let open;
const paint = (text) => process.stdout.write("\\x1b[?1049h\\x1b[2J\\x1b[H" + text.replaceAll("\\n", "\\r\\n"));
const record = () => state + "/hook-requests/round" + open + ".json";
const answer = (how) => { fs.appendFileSync(log, open + " " + how + "\\n"); fs.rmSync(record(), { force: true }); open = undefined; paint(screens.working); };
process.stdin.setRawMode(true).setEncoding("utf8").on("data", (keys) => {
  for (const key of keys.match(/<\\d+>|[^<]/g)) {
    if (key.length > 1) { open = key.slice(1, -1); paint(screens.asks.replace("ROUND", open)); }
    else if (open) answer(key === "y" ? "person" : "key");
    else if (key !== "y") fs.appendFileSync(log, "stray " + key + "\\n");
  }
});
setInterval(() => { try { if (open && JSON.parse(fs.readFileSync(record(), "utf8")).reply) answer("channel"); } catch {} }, 20);
paint(screens.working);`;

test(`in ${ROUNDS} races between the pane, the channel and a person, each request gets one answer`, {
  timeout: 30_000 + ROUNDS * 6000,
}, async (t) => {
  const { box, cwd, status } = hooked(t);
  const log = box.write("answers", "");
  const screens = { asks: asks("ls dir-ROUND").screen, working: WORKING.screen.trimEnd() };
  const script = box.write("script.json", JSON.stringify({ screens, log, state: box.env.WATCHMATE_STATE_DIR }));
  const opened = ["new-session", "-d", "-x", "80", "-y", "24", "-c", cwd, "-P", "-F", "#{pane_id} #{pane_pid}"];
  const [pane, pid] = (await box.tmux(...opened, "node", box.write("agent/claude", AGENT), script)).split(" ");
  status(Number(pid), "busy");
  const context = await box.paneContext();
  const answers = () => fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
  await t.expect.poll(async () => (await inspectPane(pane, context)).verdict.state).toBe("working");
  const delays = fc.sample(
    fc.tuple(...[200, 200, 900].map((max) => fc.integer({ min: 0, max }).map((ms) => (ms * 7919) % max))),
    ROUNDS,
  );
  for (const [round, [forKey, forChannel, forPerson]] of delays.entries()) {
    const call = { id: `call${round}`, tool: "Bash", action: "command", subject: `ls dir-${round}`, cwd };
    const process = { pid: Number(pid), birth: birthMarkOf(Number(pid)) };
    hookRequests.write(
      `round${round}`,
      { process, agent: "claude", caller: { session: SESSION, cwd }, call, openedMs: 0 },
      context,
    );
    await box.tmux("send-keys", "-t", pane, "-l", `<${round}>`);
    await t.expect.poll(async () => (await inspectPane(pane, context)).verdict.dialog?.subject).toBe(call.subject);
    const dialog_id = (await inspectPane(pane, context)).verdict.dialog.id;
    const results = await Promise.allSettled([
      sleep(forKey).then(() => nudge({ pane, dialog_id, option: "allow_once" }, context)),
      sleep(forChannel).then(() => nudge({ pane, dialog_id, option: "deny" }, context)),
      sleep(forPerson).then(() => box.tmux("send-keys", "-t", pane, "y")),
    ]);
    t.expect(results.filter(({ value }) => value?.outcome === "answered").length).toBeLessThan(2);
    await t.expect.poll(answers).toHaveLength(round + 1);
  }
  t.expect(answers().map((line) => line.split(" ")[0])).toEqual(delays.map((_, round) => String(round)));
  if (process.env.RACE_ROUNDS) fs.writeFileSync(path.resolve(".cache/race.txt"), answers().join("\n"));
});
