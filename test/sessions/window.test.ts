import { constants } from "node:buffer";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTime } from "../../src/sessions/time.js";
import { at, claude, jsonl, logHome, START_MS, texts } from "./logs.js";

const filler = (kilobytes, minutes) => claude.result("x", "x".repeat(kilobytes * 1024), minutes);

test("order: the window equals a full parse under shuffled times and appends cut anywhere", async () => {
  const home = await logHome();
  const row = fc.record({
    minutes: fc.integer({ min: 0, max: 200 }),
    nested: fc.integer({ min: 0, max: 200 }),
    kilobytes: fc.constantFrom(0, 0, 100, 300, 900),
  });
  const request = fc.record({
    until: fc.nat(220),
    minutes_back: fc.nat(60),
    min_messages: fc.nat(8),
    share: fc.nat(100),
  });
  // Up to about 20 MB, so that part of a log lies beyond the look-back and must be found through the map.
  const rows = fc.array(row, { minLength: 1, maxLength: 80, size: "max" });
  const property = fc.asyncProperty(rows, fc.array(request, { minLength: 2, maxLength: 4 }), async (rows, requests) => {
    const records = rows.map(({ minutes, nested, kilobytes }, index) => ({
      snapshot: { timestamp: at(nested), padding: "x".repeat(kilobytes * 1024) },
      ...claude.says(`message ${index}`, minutes + index / 1000),
    }));
    const whole = jsonl(records);
    const session = home.log([]);
    let written = 0;
    for (const { share, until, minutes_back, min_messages } of requests.toSorted((a, b) => a.share - b.share)) {
      const end = Math.ceil(whole.length * Math.min(1, share / 80));
      fs.appendFileSync(session, whole.slice(written, end));
      written = end;
      const lines = whole.slice(0, end).split("\n");
      const past = lines
        .flatMap((json, index) =>
          json && json === JSON.stringify(records[index]) ? [{ line: index + 1, time: records[index].timestamp }] : [],
        )
        .filter(({ time }) => time <= at(until))
        .sort((a, b) => a.time.localeCompare(b.time));
      const expected = past.filter(
        ({ time }, index) => time >= at(until - minutes_back) || index >= past.length - min_messages,
      );
      const { messages } = await home.data("extract_session_context", {
        session,
        until: at(until),
        minutes_back,
        min_messages,
      });
      expect(messages.map(({ line, time }) => ({ line, time }))).toEqual(expected);
    }
    fs.rmSync(session);
  });
  await fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) });
});

test("the map is rebuilt when the file is replaced, rewritten or cut", async () => {
  const home = await logHome();
  const content = (word, minutes, more = []) => jsonl([claude.user(word, minutes), filler(300, minutes), ...more]);
  const session = home.write("log.jsonl", content("first", 0));
  const window = async (minutes) =>
    texts(
      (await home.data("extract_session_context", { session, until: at(minutes), minutes_back: 1, min_messages: 0 }))
        .messages,
    );
  expect(await window(0)).toEqual(["first"]);
  fs.renameSync(home.write("new.jsonl", content("other", 10)), session);
  expect(await window(10)).toEqual(["other"]);
  fs.writeFileSync(session, content("third", 20, [claude.says("longer", 20)]));
  expect(await window(20)).toEqual(["third", "longer"]);
  fs.writeFileSync(session, jsonl([claude.user("short", 30)]));
  expect(await window(30)).toEqual(["short"]);
});

test("size: a log longer than any string is read, past a line too long to hold", async () => {
  const home = await logHome();
  const session = home.log([claude.user("first", 0)]);
  fs.truncateSync(session, constants.MAX_STRING_LENGTH + 1024);
  fs.appendFileSync(session, `\n${jsonl([claude.user("last", 1)])}`);
  const { messages, warnings } = await home.data("extract_session_context", { session });
  expect(messages).toMatchObject([
    { text: "first", line: 1 },
    { text: "last", line: 3 },
  ]);
  expect(warnings).toEqual(["Skipped 1 line that is damaged, unfinished or too long."]);
});

test("in a large log the look-back is bounded, says so, and still covers the opening", async () => {
  const home = await logHome();
  const bulk = (minutes) => Array.from({ length: 40 }, () => filler(256, minutes));
  const session = home.log([
    claude.user("Never push to origin.", 0),
    ...bulk(1),
    claude.user("Never use tabs.", 2),
    ...bulk(3),
    claude.user("Never mind that.", 49),
    claude.user("Add tax.", 50),
  ]);
  const args = { session, min_messages: 1 };
  expect(texts((await home.data("extract_session_context", args)).constraints)).toEqual(["Never push to origin."]);
  expect(await home.text("extract_session_context", args)).toMatch(
    /sought back to line \d\d and in the log's opening only/,
  );
  expect(texts((await home.data("extract_session_context", { session, min_messages: 3 })).messages)).toEqual([
    "Never use tabs.",
    "Never mind that.",
    "Add tax.",
  ]);
});

test("requests at the same time, to more logs than there are readers, each get their own log", async () => {
  const home = await logHome();
  const logs = Array.from({ length: 40 }, (_, index) => home.log([claude.user(`log ${index}`)]));
  const results = await Promise.all([...logs, ...logs].map((log) => home.read(log)));
  expect(results).toEqual(results.map((_, index) => [`user: log ${index % 40}`]));
});

test.each([
  ["5m", -5],
  ["1h30m ago", -90],
  ["-2 hours", -120],
  ["now", 0],
  ["2026-03-01T12:00:00+02:00", 0],
  ["2026-03-01T04:35-0530", 5],
  ["2026-03-01 10:01", 1],
  ["2026-03-01", -600],
])("the time %s", (given, minutes) => {
  expect(parseTime(given, "until", START_MS)).toBe(START_MS + minutes * 60_000);
});

test.each(["5", "yesterday", "01/02/2026", "2026-02-30", "2026-03-01T25:00", "999999999w", ""])(
  "%j is no time",
  (given) => {
    expect(() => parseTime(given, "until", START_MS)).toThrow(/until is not a time/);
  },
);

test("a clock time is the last one that has passed, or that of the session's day", () => {
  const timeOf = (given, end) =>
    new Date(parseTime(given, "from", Date.parse("2026-03-05T12:00Z"), end && Date.parse(end))).toISOString();
  expect(timeOf("10:30")).toBe("2026-03-05T10:30:00.000Z");
  expect(timeOf("13:00:05")).toBe("2026-03-04T13:00:05.000Z");
  expect(timeOf("9:30+02:00")).toBe("2026-03-05T07:30:00.000Z");
  expect(timeOf("17:00", "2026-03-01T16:00Z")).toBe("2026-03-01T17:00:00.000Z");
  expect(() => timeOf("25:00")).toThrow(/not a time/);
});
