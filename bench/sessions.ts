// Session logs: a window in 500 MB against parsing every record, and a search of 1 GB in 1,000 logs against ripgrep.
// Then how a search grows from 1,000 logs to 10,000.

import fs from "node:fs";
import { execa } from "execa";
import { createSandbox } from "../test/helpers/sandbox.js";
import { median, timed } from "./support/measure.js";

const START_MS = Date.parse("2026-01-01T00:00:00Z");
const ROUNDS = 21;
const MESSAGES_PER_LOG = 50;
const GROWTH_QUERIES = ['"integer cents"', "why did we round the discounts down"];

// The sample is dense with talk. Real logs are about 1% conversation, so its tool results are padded to match.
const output = fs.readFileSync("package-lock.json", "utf8").slice(0, 16_000);
const bodies = fs
  .readFileSync("test/fixtures/sessions/claude.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter((record) => record.uuid && record.timestamp)
  .map(({ timestamp, uuid, parentUuid, ...rest }) =>
    JSON.stringify(rest.toolUseResult ? { ...rest, output } : rest).slice(1),
  );

let count = 0;
const stamp = () => new Date(START_MS + count * 10_000).toISOString();
const line = (body) => `{"parentUuid":"u${count}","uuid":"u${++count}","timestamp":"${stamp()}",${body}\n`;

/** Appends records until about this many bytes are written, and gives their number. */
function fill(file, bytes) {
  const handle = fs.openSync(file, "a");
  let written = 0;
  while (written < bytes) written += fs.writeSync(handle, line(bodies[count % bodies.length]));
  fs.closeSync(handle);
  return written;
}

const seconds = async (work) => (await timed(work)) / 1000;

async function medianSeconds(work, rounds = ROUNDS) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await seconds(work));
  return median(times);
}

/** A tool call that must show `expected`, so that a failure cannot pass for speed. */
const showing = (server, tool, args, expected) => async () => {
  const { text } = await server.tool(tool, args, { timeout: 300_000 });
  if (!text.includes(expected)) throw new Error(`${tool} did not show "${expected}": ${text.slice(0, 300)}`);
  return text;
};

async function windows(box) {
  const session = box.write("big.jsonl", "");
  const bytes = fill(session, 500e6);
  const parse = `readline.createInterface({input:fs.createReadStream(${JSON.stringify(session)})}).on("line",JSON.parse)`;
  const full = await seconds(() => execa(process.execPath, ["-e", parse]));
  const call = showing(
    await box.connect(),
    "extract_session_context",
    { session, until: stamp() },
    "never push to origin",
  );
  const [first, again] = [await seconds(call), await medianSeconds(call)];
  console.log(`A 30-minute window in ${(bytes / 1e6).toFixed(0)} MB (a full parse takes ${full.toFixed(2)} s)`);
  console.log(`  first     ${first.toFixed(3)} s, ${(first / full).toFixed(2)}x a full parse`);
  console.log(`  repeated  ${again.toFixed(3)} s, ${(again / full).toFixed(3)}x a full parse`);
  fs.rmSync(session);
}

async function searches(box) {
  let bytes = 0;
  let file = "";
  for (let log = 0; log < 1000; log++) {
    file = box.write(`.claude/projects/-home-dev-shop${log % 20}/${crypto.randomUUID()}.jsonl`, "");
    bytes += fill(file, 1e6);
  }
  fs.appendFileSync(file, line('"type":"user","message":{"role":"user","content":"Rename the zebrafinch service."}}'));
  const server = await box.connect();
  const search = (query, on = server) =>
    showing(on, "search_sessions", { query, all_projects: true }, "Read around the first");
  console.log(`A search of ${(bytes / 1e9).toFixed(2)} GB in 1,000 logs`);
  console.log(`  first, building the cache  ${(await seconds(search("zebrafinch"))).toFixed(2)} s`);
  console.log(
    `  first in a new server      ${(await seconds(search("zebrafinch", await box.connect()))).toFixed(2)} s`,
  );
  for (const query of ["zebrafinch", '"integer cents"', "coupon"]) {
    const flags = ["--no-config", "--ignore-case", "--fixed-strings", "--count"];
    const ripgrep = await medianSeconds(() =>
      execa("rg", [...flags, query.replaceAll('"', ""), `${box.home}/.claude/projects`]),
    );
    const ours = await medianSeconds(search(query));
    const [matches] = /^\S+ match\w*/.exec(await search(query)()) ?? [];
    console.log(
      `  repeated ${query.padEnd(17)} ${ours.toFixed(3)} s, ripgrep ${ripgrep.toFixed(3)} s: ${(ripgrep / ours).toFixed(1)}x faster (${matches})`,
    );
  }
}

/** Each log has about as much conversation as a real one of 1 MB, and no tool traffic, so that 10,000 fit on a disk. */
async function growth(box) {
  const talk = bodies.flatMap((body) => {
    const { type, cwd, message } = JSON.parse(`{${body}`);
    const text = typeof message?.content === "string" ? message.content : message?.content[0].text;
    return text ? [JSON.stringify({ type, cwd, message: { content: text } }).slice(1)] : [];
  });
  console.log("A repeated search as the logs grow");
  const server = await box.connect();
  let [logs, before] = [0, undefined];
  for (const wanted of [1000, 10_000]) {
    for (; logs < wanted; logs++) {
      const lines = Array.from({ length: MESSAGES_PER_LOG }, (_, at) => line(talk[at % talk.length]));
      box.write(`.claude/projects/-home-dev-shop${logs % 20}/${crypto.randomUUID()}.jsonl`, lines.join(""));
    }
    const search = (query) => showing(server, "search_sessions", { query, all_projects: true }, "Read around");
    while ((await search("cents")()).includes("Time ran out"));
    const times = [];
    for (const query of GROWTH_QUERIES) times.push(await medianSeconds(search(query), 7));
    const figures = times.map(
      (time, at) => `${time.toFixed(3)} s${before ? ` (${(time / before[at]).toFixed(1)}x)` : ""}`,
    );
    const status = fs.existsSync("/proc") ? fs.readFileSync(`/proc/${server.pid}/status`, "utf8") : "";
    const peak = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) / 1024;
    console.log(`  ${logs} logs: a phrase ${figures[0]}, a question ${figures[1]}, peak ${peak.toFixed(0)} MB`);
    before = times;
  }
}

for (const part of [windows, searches, growth]) {
  const box = createSandbox();
  try {
    await part(box);
  } finally {
    await box.dispose();
  }
}
