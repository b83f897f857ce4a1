// The server as a long-lived process: start-up, responsiveness during an analysis, and memory over many calls.

import fs from "node:fs";
import { gunzipSync } from "node:zlib";
import { execa } from "execa";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { screen } from "../test/helpers/screens.js";
import { quantile, timed } from "./support/measure.js";

const CALLS = 10_000;

const box = createSandbox();
try {
  await startUp();
  await responsiveness();
  await memory();
} finally {
  await box.dispose();
}

async function startUp(): Promise<void> {
  const ratios: number[] = [];
  for (let round = 0; round < 9; round++) {
    const bare = await timed(() => execa(process.execPath, ["-e", ""], { env: box.env, extendEnv: false }));
    ratios.push((await timed(async () => (await box.connect()).client.listTools())) / bare);
  }
  console.log(`Start, handshake and tools/list: ${quantile(ratios, 0.5).toFixed(1)}x the time of bare Node`);
}

async function responsiveness(): Promise<void> {
  const [, ...events] = gunzipSync(fs.readFileSync("test/fixtures/casts/gemini.cast.gz")).toString().trim().split("\n");
  const body = events.map((line) => `${JSON.stringify([0.02, ...JSON.parse(line).slice(1)])}\n`).join("");
  const path = box.write(
    "long.cast",
    `{"version":3,"term":{"cols":120,"rows":40}}\n${body.repeat(Math.ceil(200e6 / body.length))}`,
  );
  const { client, tool } = await box.connect();
  let analysisMs = 0;
  const analysing = timed(() => tool("analyze_cast", { path, wait_seconds: 600 }, { timeout: 600_000 })).then(
    (ms) => (analysisMs = ms),
  );
  const pings: number[] = [];
  while (analysisMs === 0) pings.push(await timed(() => client.ping()));
  await analysing;
  const slowest = quantile(pings, 1);
  console.log(
    `During an analysis of 200 MB (${(analysisMs / 1000).toFixed(1)} s), the slowest of ${pings.length} pings took ${(slowest / analysisMs).toFixed(3)}x of it (${slowest.toFixed(0)} ms)`,
  );
}

async function memory(): Promise<void> {
  const { pane } = await replayPane(box, screen("claude/perm-bash-80x24"));
  const path = box.write("run.cast.gz", fs.readFileSync("test/fixtures/casts/claude-inline.cast.gz"));
  const session = box.write("session.jsonl", fs.readFileSync("test/fixtures/sessions/claude.jsonl"));
  const { tool, pid } = await box.connect();
  const residentMb = async (): Promise<number> =>
    Number((await execa("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024;
  const round = (index: number): [tool: string, args: object, fails?: true][] => [
    ["scan_panes", {}],
    ["nudge_pane", { pane, text: "hello" }, true],
    ["read_cast", { path, from: index % 60 }],
    ["analyze_cast", { path, max_markers: 1 + (index % 50) }],
    ["extract_session_context", { session, minutes_back: 1 + index }],
    ["search_sessions", { session, query: `coupon ${index}` }],
    ["request_clarification", { agent_id: "a", questions: [{ text: `Number ${index}?` }], wait_seconds: 0 }],
    ["answer_clarification", { request_id: "a", responses: [{ answer: "yes" }] }],
    ["request_clarification", { request_id: "a" }],
    ["check_pane", { no_such_argument: index }, true],
  ];
  const samples: number[] = [];
  for (let index = 0; index < CALLS / 10; index++) {
    for (const [name, args, fails = false] of round(index)) {
      const { failed, text } = await tool(name, args);
      if (failed !== fails) throw new Error(`${name}: ${text}`);
    }
    if (index % 10 === 9) samples.push(await residentMb());
  }
  const [early, late] = [quantile(samples.slice(10, 30), 0.5), quantile(samples.slice(-20), 0.5)];
  console.log(
    `Memory over ${CALLS} mixed calls: the last 2,000 hold ${(late / early).toFixed(2)}x that of calls 1,000 to 3,000 (${late.toFixed(0)} MB)`,
  );
}
