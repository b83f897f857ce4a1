import fs from "node:fs";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decode } from "../../src/agents/opencode/logs/records.js";
import { indexByForm } from "../../src/sessions/context/quotes.js";
import { entriesOf } from "../../src/sessions/reading/entries.js";
import { claude, codex, fixture, jsonl, logHome, zstdFrame } from "./logs.js";

const SAMPLES = ["claude.jsonl", "codex.jsonl", "gemini.jsonl"];

test("damaged lines and an unfinished last line are skipped and counted, until the line is finished", async () => {
  const home = await logHome();
  const last = jsonl([claude.user("two")]);
  const session = home.write("log.jsonl", `${jsonl([claude.user("one")])}{oops}\n\n[1]\n${last.slice(0, 30)}`);
  expect(await home.data("read_session", { session })).toMatchObject({
    messages: [{ line: 1 }],
    warnings: [expect.stringContaining("Skipped 3 lines")],
  });
  fs.appendFileSync(session, last.slice(30));
  expect(await home.data("read_session", { session })).toMatchObject({
    messages: [{ line: 1 }, { line: 5 }],
    warnings: [expect.stringContaining("Skipped 2 lines")],
  });
});

test("format drift: a log that yields nothing is a warning, never an empty success", async () => {
  const home = await logHome();
  const session = home.log([{ kind: "utterance", words: "hello", timestamp: "2030-01-01T00:00:00Z" }]);
  for (const [tool, args] of [["extract_session_context"], ["read_session"], ["search_sessions", { query: "hello" }]]) {
    expect(await home.text(tool, { session, ...args })).toMatch(/Warning: .*unknown/);
  }
  expect(await home.text("extract_session_context", { session: home.log([]) })).toContain("The log is empty.");
});

test.each(SAMPLES)(
  "%s reads the same with a BOM, CRLF, blank lines, no last line end, UTF-16 or zstd",
  async (name) => {
    const home = await logHome();
    const content = fs.readFileSync(fixture(name), "utf8");
    const expected = await home.read(fixture(name));
    const variants = [
      `\ufeff${content}`,
      content.replaceAll("\n", "\r\n"),
      `\n${content.replaceAll("\n", "\n \n")}`,
      content.trimEnd(),
      Buffer.from(`\ufeff${content}`, "utf16le"),
      zstdFrame(content),
    ];
    for (const [index, variant] of variants.entries())
      expect(await home.read(home.write(`${index}.jsonl`, variant))).toEqual(expected);
  },
);

test("a folder, a FIFO and a missing file are refused, and do not stop a listing", async () => {
  const home = await logHome();
  const good = home.claudeLog("good", [claude.user("hi")]);
  const fifo = good.replace("good", "fifo");
  await execa("mkfifo", [fifo]);
  await expect(home.read(fifo)).rejects.toThrow(/a pipe/);
  await expect(home.read(home.home)).rejects.toThrow(/a folder/);
  await expect(home.read("/no/such.jsonl")).rejects.toThrow(/There is no session log/);
  home.write(".codex/sessions/rollout-bad.jsonl.zst", zstdFrame("x").subarray(0, 8));
  expect(await home.data("list_sessions")).toMatchObject({
    sessions: [{ id: "good" }],
    warnings: [expect.stringContaining("cannot be unpacked")],
  });
});

test("compression bombs are refused", async () => {
  const home = await logHome();
  const start = jsonl([codex.meta({ id: "a" })]);
  await expect(home.read(home.write("a.zst", zstdFrame(start, { runs: 100_000 })))).rejects.toThrow(
    /cannot be unpacked: it (unpacks to|holds a line of) more/,
  );
  await expect(home.read(home.write("b.zst", zstdFrame(start, { window: 0xa0 })))).rejects.toThrow(
    /window of more than/,
  );
});

test("deep nesting and long runs of anything are read", async () => {
  const home = await logHome();
  const deep = JSON.stringify(claude.calls("t", "Bash", { command: "DEEP" })).replace(
    '"DEEP"',
    "[".repeat(100_000) + "]".repeat(100_000),
  );
  const units = [
    " ",
    "a",
    "a ",
    "\n",
    ". ",
    "`",
    "*",
    "[",
    "'",
    '"',
    "<skill>",
    "<<a ",
    "a.",
    "ok, ",
    "- a:\n",
    "i'll now ",
    "never ",
    "。",
    "/",
  ];
  const runs = units.map((unit) => `x${unit.repeat(300_000 / unit.length)}x`);
  const records = runs.flatMap((run) => [
    claude.user(run),
    claude.says(run),
    claude.calls("", "Bash", { command: run }),
  ]);
  const session = home.write("log.jsonl", `${deep}\n${jsonl([...records, claude.user("Add the tax.", 1)])}`);
  const text = await home.text("extract_session_context", { session, min_messages: 100 });
  expect(text).toContain("user: Add the tax.");
  expect(text).not.toContain("[Cut from");
  expect((await home.data("search_sessions", { session, query: "tax" })).total).toBe(1);
});

/** Puts `value` in the place that `choices` lead to. */
function mutate(node, [choice, ...rest], value) {
  const keys = typeof node === "object" && node !== null ? Object.keys(node) : [];
  if (choice === undefined || keys.length === 0) return value;
  const key = keys[choice % keys.length];
  return Object.assign(Array.isArray(node) ? [...node] : { ...node }, { [key]: mutate(node[key], rest, value) });
}

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom("__proto__", "constructor", "+275760-09-13T00:00:00Z", "1", -1, 1e308, "\x1b]0;x\x07"),
);
const mutation = fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), oddValue);

test.each(SAMPLES)("fuzz: any value anywhere in %s gives sound results", async (name) => {
  const home = await logHome({ nowMs: Date.parse("2027-01-01") });
  const records = fs
    .readFileSync(fixture(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const property = fc.asyncProperty(fc.array(mutation, { minLength: 60, maxLength: 120 }), async (mutations) => {
    const session = home.log(mutations.reduce((log, [choices, value]) => mutate(log, choices, value), records));
    const { messages } = await home.data("read_session", { session, tools: true });
    for (const { text, line, time } of messages) {
      expect(text).not.toMatch(/[\x00-\x08\x1b]/);
      expect(line >= 1 && line <= records.length && !Number.isNaN(Date.parse(time))).toBe(true);
    }
    expect(await home.text("extract_session_context", { session })).not.toContain("[Cut from");
    expect((await home.data("search_sessions", { session, query: "e" })).total).toBeGreaterThan(0);
  });
  await fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) });
});

test("fuzz: any bytes give a result or a plain error", async () => {
  const home = await logHome();
  const starts = fc.constantFrom(
    "",
    "{\n",
    '{"sessionId":"a","messages"',
    "\x28\xb5\x2f\xfd",
    "\x28\xb5\x2f\xfd\0\x58",
    "SQLite format 3\0",
    "\xff\xfe",
  );
  let count = 0;
  const property = fc.asyncProperty(starts, fc.uint8Array({ maxLength: 300, size: "max" }), async (start, bytes) => {
    const session = home.write(`${count++}.jsonl`, Buffer.concat([Buffer.from(start, "latin1"), bytes]));
    const outcome = await home.text("extract_session_context", { session }).catch((error) => error.code);
    expect(outcome).toMatch(/Warning: |^(?:bad_log|unknown_format)$/);
  });
  await fc.assert(property);
});

test("fuzz: any value in an OpenCode part gives entries with text", () => {
  const part = {
    type: "tool",
    tool: "question",
    state: { status: "completed", input: { questions: [{ question: "A?" }] }, metadata: { answers: [["B"]] } },
  };
  const property = fc.property(mutation, ([choices, value]) => {
    const drafts = decode({ message: { role: "assistant" }, part: mutate(part, choices, value) });
    for (const entry of entriesOf([{ drafts, line: 1, timeMs: 0 }]))
      expect(entry.text ?? entry.output).toBeTypeOf("string");
  });
  fc.assert(property);
});

test("fuzz: a quotation is short, and holds no word that was not said", () => {
  const piece = fc.oneof(
    fc.lorem({ maxCount: 120 }),
    fc.constantFrom("\n", "\n- ", "\n## ", ". ", "```", "**", " never ", ":\n", "。"),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join("");
    const letters = (words) => words.replace(/[^a-z]/g, "");
    for (const quote of Object.values(indexByForm([], [{ role: "user", text, line: 1, timeMs: 0 }])).flat()) {
      expect(quote.text.length).toBeLessThanOrEqual(400);
      for (const part of quote.text.split(" … ")) expect(letters(text)).toContain(letters(part));
    }
  });
  fc.assert(property);
});

test("a log of millions of blank lines is refused, and does not spoil a search of the others", async () => {
  const home = await logHome();
  const blank = `${jsonl([claude.user("Blank from here on")])}${"\n".repeat(3_000_000)}`;
  await expect(home.read(home.write(".claude/projects/p/blank.jsonl", blank))).rejects.toThrow("next to nothing");
  home.claudeLog("aaa", [claude.user("Add coupons")]);
  expect((await home.data("search_sessions", { query: "coupons", all_projects: true })).total).toBe(1);
});
