// Recordings: the CPU and memory of an analysis against only parsing the file, and how chunks overlap in time.
import fs from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import zlib from "node:zlib";
import { execa } from "execa";
import { startMockModel } from "../test/helpers/mock-model.js";
import { cli, createSandbox } from "../test/helpers/sandbox.js";
import { timed } from "./support/measure.js";

const MODEL_DELAY_MS = 3000;
const box = createSandbox();
const probe = box.write("usage.cjs", 'process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))');
const parseOnly = box.write(
  "floor.cjs",
  `(async () => {
    let rest = Buffer.alloc(0);
    for await (const chunk of require("fs").createReadStream(process.argv[2], { highWaterMark: 1 << 20 })) {
      const all = Buffer.concat([rest, chunk]);
      let from = 0;
      for (let to; (to = all.indexOf(10, from)) >= 0; from = to + 1) JSON.parse(all.toString("utf8", from, to));
      rest = all.subarray(from);
    }
  })()`,
);

/** The cheapest of a few runs, each without a cache. */
async function measure(args, runs) {
  const results = [];
  for (let run = 0; run < runs; run++) {
    fs.rmSync(box.env.WATCHMATE_STATE_DIR, { recursive: true, force: true });
    const { stderr } = await execa(process.execPath, ["-r", probe, ...args], { env: box.env, extendEnv: false });
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    results.push({ cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 });
  }
  return results.sort((a, b) => a.cpu - b.cpu)[0];
}

async function compare(name, megabytes, linesOfRound, runs) {
  const file = box.write("big.cast", '{"version":3,"term":{"cols":120,"rows":40}}\n');
  for (let round = 0; fs.statSync(file).size < megabytes * 1e6; round++) fs.appendFileSync(file, linesOfRound(round));
  const floor = await measure([parseOnly, file], runs);
  const ours = await measure([cli, "cast", "analyze", file], runs);
  console.log(
    `${name}: ${(ours.cpu / floor.cpu).toFixed(1)}x the parse floor (${ours.cpu.toFixed(1)} s of CPU), ${ours.megabytes.toFixed(0)} MB`,
  );
  return ours.cpu / fs.statSync(file).size;
}

const samples = ["claude-fullscreen", "claude-inline", "codex-coupons", "gemini"].map((name) =>
  zlib
    .gunzipSync(fs.readFileSync(`test/fixtures/casts/${name}.cast.gz`))
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);
const eventLine = (...event) => `${JSON.stringify(event)}\n`;

/** The agents' recordings, one after another. Each round changes the letters in its own way, so that its text is new. */
function redraws(round) {
  const step = [1, 3, 5, 7, 9, 11, 15, 17, 19, 21, 23, 25][Math.floor(round / 26) % 12];
  const letters = Array.from({ length: 26 }, (_, at) => String.fromCharCode(97 + ((at * step + round) % 26)));
  const disguise = (text) =>
    text.replace(
      /\x1b(?:\[[^@-~]*[@-~]?|\][^\x07\x1b]*|P[^\x1b]*|.)|[a-z]/gs,
      (part) => letters[part.charCodeAt(0) - 97] ?? part,
    );
  return samples
    .flatMap(([{ width, height }, ...events]) => [
      eventLine(1, "r", `${width}x${height}`),
      eventLine(0, "o", "\x1b[?1049l\x1b[r\x1b[2J\x1b[H"),
      ...events.map(([time, code, data], at) =>
        eventLine(Number((time - (events[at - 1]?.[0] ?? 0)).toFixed(3)), code, code === "o" ? disguise(data) : data),
      ),
    ])
    .join("");
}

function logLines(round) {
  const line = (n) =>
    `12:${n % 60} INFO worker-${n % 17} handled request ${((n * 2654435761) % 2 ** 32).toString(16)} for /api/items/${n} in ${n % 900} ms\r\n`;
  return Array.from({ length: 5000 }, (_, at) => eventLine(0.002, "o", line(round * 5000 + at))).join("");
}

async function parallelChunks() {
  const model = await startMockModel();
  box.onDispose(model.close);
  model.otherwise(() => delay(MODEL_DELAY_MS, { text: '{"markers":[]}' }));
  const env = {
    WATCHMATE_BACKEND: "openai",
    WATCHMATE_MODEL: "mock",
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: "dummy",
  };
  box.writeConfig("backends: {openai: {token_budget: 20000}}");
  const path = box.write("log.cast", `{"version":3,"term":{"cols":120,"rows":40}}\n${logLines(0)}`);
  const { plan } = await box.call("analyze_cast", { path, dry_run: true }, { env });
  const seconds = [];
  for (const count of [1, 8]) {
    fs.rmSync(`${box.env.WATCHMATE_STATE_DIR}/cache/cast-chunks`, { recursive: true, force: true });
    const ms = await timed(async () => {
      const { chunks } = await box.call("analyze_cast", { path, to: plan.chunks[count - 1].to - 0.3 }, { env });
      if (chunks !== count) throw new Error(`Expected ${count} chunks, got ${chunks}`);
    });
    seconds.push(ms / 1000);
  }
  console.log(
    `8 chunks with a model that takes ${MODEL_DELAY_MS / 1000} s: ${(seconds[1] / seconds[0]).toFixed(2)}x the time of one (${seconds[1].toFixed(1)} s)`,
  );
}

async function manySecrets() {
  const cpuOf = async (distinct) => {
    const line = (at) =>
      eventLine(0.1, "o", `GET /cb?token=Zx${(1e9 + (at % distinct) * 7919).toString(36)}Qk9 200\r\n`);
    const events = Array.from({ length: 1000 }, (_, at) => line(at)).join("");
    const file = box.write("tokens.cast", `{"version":3,"term":{"cols":100,"rows":24}}\n${events}`);
    return (await measure([cli, "cast", "export", file, "--force"], 3)).cpu;
  };
  console.log(
    `Exporting 1,000 different secrets: ${((await cpuOf(1000)) / (await cpuOf(10))).toFixed(1)}x the CPU of 10`,
  );
}

try {
  await manySecrets();
  await parallelChunks();
  await compare("20 MB of unique log lines", 20, logLines, 3);
  const small = await compare("100 MB of agent redraws", 100, redraws, 3);
  const large = await compare("1 GB of agent redraws", 1000, redraws, 1);
  console.log(`Ten times the size costs ${((10 * large) / small).toFixed(1)}x the CPU`);
} finally {
  await box.dispose();
}
