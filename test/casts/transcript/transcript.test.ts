import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCast } from "../../../tools/read-cast.js";
import { AGENT_CASTS, cast, fixture, workbench } from "../recordings.js";

const CLEAR = "\x1b[2J\x1b[H";
const ALTERNATE = "\x1b[?1049h";
const squash = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");
/** A whole screen, drawn over the last as a full-screen program does. */
const page = (rows) => `\x1b[H${rows.map((row) => `${row}\x1b[K`).join("\r\n")}\x1b[J`;
const sentence = (n) => `message ${n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])} of the talk`;

test.each(AGENT_CASTS)("%s keeps its known phrases, on time and within its size", async (name) => {
  const { tool } = await workbench();
  const { facts, max_chars } = JSON.parse(fs.readFileSync(fixture(`${name}.facts.json`), "utf8"));
  const { lines, stats } = await tool(readCast, { path: fixture(`${name}.cast.gz`) });
  const text = lines.map((line) => squash(line.text)).join("");
  const times = lines.flatMap((line) => Array(squash(line.text).length).fill(line.time));
  expect(facts.filter((fact) => !text.includes(squash(fact.text)))).toEqual([]);
  const late = facts.filter((fact) => Math.abs(times[text.indexOf(squash(fact.text))] - fact.t) > 2.5);
  expect(late.length).toBeLessThanOrEqual(facts.length * 0.05);
  expect(stats.transcript_chars).toBeLessThan(max_chars);
  expect(lines.map((line) => line.text).join("")).not.toMatch(/[\u2500-\u259f\u2800-\u28ff]/);
});

describe("keeps", () => {
  test.each([
    ["what came before a clear, however briefly", [[1, `before\r\n${CLEAR}after\r\n`]], ["before", "after"]],
    [
      "a typed command once, as corrected",
      [..."$ git stauts\b\b\b\x1b[Ktus\r\n"].map((key, at) => [at / 2, key]),
      ["$ git status"],
    ],
    [
      "a progress line's final state",
      Array.from({ length: 101 }, (_, n) => [n / 5, `\rFetching [${"#".repeat(n / 10).padEnd(10, "-")}] ${n}%`]),
      ["Fetching [##########] 100%"],
    ],
    [
      "ticks, crosses, indentation and closing code",
      [[1, "✓ adds\r\n✗ rounds\r\n    return 1;\r\n});\r\n"]],
      ["✓ adds", "✗ rounds", "    return 1;", "});"],
    ],
    [
      "a blinking tool call once, with its bullet",
      ["●", " ", "●", " "].map((dot, at) => [at, `\r${dot} Bash(npm test)`]),
      ["● Bash(npm test)"],
    ],
    ["words that are spaced by cursor moves", [[1, "one\x1b[5Gtwo\x1b[1Cthree"]], ["one two three"]],
    [
      "short repeats",
      [
        [1, "ok\r\n"],
        [2, "ok\r\n"],
        [3, "ok\r\n"],
      ],
      ["ok", "ok", "ok"],
    ],
    [
      "a line that is echoed",
      [
        [1, "$ echo a rather long sentence to be echoed\r\n"],
        [2, "a rather long sentence to be echoed\r\n"],
      ],
      ["$ echo a rather long sentence to be echoed", "a rather long sentence to be echoed"],
    ],
    [
      "only a finished synchronized update",
      [
        [1, "\x1b[?2026hhalf drawn"],
        [1.4, "\r\x1b[Kwhole\x1b[?2026l"],
      ],
      ["whole"],
    ],
    [
      "the main screen once around an editor",
      [
        [1, "FAIL a\r\n"],
        [2, `${ALTERNATE}editing`],
        [9, "\x1b[?1049l"],
      ],
      ["FAIL a", "editing"],
    ],
  ])("%s", async (_, events, expected) => {
    expect(await (await workbench()).texts(events)).toEqual(expected);
  });
});

test("input behind OpenCode's bar is shown as a prompt", async () => {
  const events = [
    [1, "  ┃  Run the"],
    [2, " tests"],
  ];
  expect(await (await workbench()).texts(events)).toEqual(["     > Run the tests"]);
});

test("spinners, timers, logos and borders go", async () => {
  const spinning = Array.from({ length: 80 }, (_, n) => [
    1 + n / 10,
    `\r\x1b[K${"✢✶✻"[n % 3]} Pondering… (${n >> 3}s · ↓ ${n} tokens)`,
  ]);
  const events = [[0, "╭────╮\r\n│ ▐▛█▜▌ Welcome │\r\n╰────╯\r\n"], ...spinning, [10, "\r\x1b[KDone"]];
  expect((await (await workbench()).texts(events)).map((text) => text.trim())).toEqual(["Welcome", "Done"]);
});

describe("a test that fails again appears again", () => {
  const filler = (round) => Array.from({ length: 30 }, (_, n) => sentence(round * 30 + n));
  const rounds = (make) => [0, 1, 2].flatMap((round) => make(round * 10, round));
  const talk = rounds((_, round) => [...filler(round), "FAIL cart.test.js"]);
  test.each([
    [
      "in a shell",
      rounds((t) => [
        [t, "$ npm test\r\n"],
        [t + 1, "FAIL cart.test.js\r\n"],
      ]),
    ],
    ["after it scrolled away", rounds((t, round) => [[t, `${filler(round).join("\r\n")}\r\nFAIL cart.test.js\r\n`]])],
    [
      "in watch mode",
      rounds((t) => [
        [t, `${CLEAR}Running\r\n`],
        [t + 2, "FAIL cart.test.js\r\n"],
      ]),
    ],
    [
      "on the alternate screen",
      [[0, ALTERNATE], ...talk.map((_, n) => [n + 1, page(talk.slice(0, n + 1).slice(-20))])],
    ],
  ])("%s", async (_, events) => {
    expect((await (await workbench()).texts(events)).filter((text) => text.startsWith("FAIL"))).toHaveLength(3);
  });
});

describe("a repaint adds nothing", () => {
  const talk = Array.from({ length: 60 }, (_, n) => (n === 30 ? "FAIL cart.test.js" : sentence(n)));
  const told = [[0, ALTERNATE], ...talk.map((_, n) => [n + 1, page(talk.slice(0, n + 1).slice(-20))])];
  const views = (tops) => tops.map((top, at) => [70 + at, page(talk.slice(top, top + 20))]);
  test.each([
    [
      "after a clear",
      [
        [1, talk.join("\r\n")],
        [9, CLEAR + talk.join("\r\n")],
      ],
    ],
    ["on scrolling back and forth", [...told, ...views([35, 30, 25, 20, 10, 15, 20, 30, 40])]],
    ["on paging back and forth", [...told, ...views([20, 0, 20, 40])]],
  ])("%s", async (_, events) => {
    expect(await (await workbench()).texts(events)).toEqual(talk);
  });

  test("after a resize has wrapped the text anew", async () => {
    const wide = ["The checkout prices the cart and then the country picks", "a rate for the whole order"];
    const narrow = ["The checkout prices the cart", "and then the country picks a", "rate for the whole order"];
    const events = [
      [0, ALTERNATE + page(wide)],
      [5, "r", "30x24"],
      [5.1, page(narrow)],
    ];
    expect(await (await workbench()).texts(events)).toEqual(wide);
  });
});

test("a side panel is told once, and its counter is not followed", async () => {
  const talk = Array.from({ length: 40 }, (_, n) => sentence(n));
  const frame = (n) => {
    const panel = ["Context", `${n * 137} bytes`, "Two servers"];
    const rows = talk.slice(0, n + 1).slice(-10);
    return page(Array.from({ length: 10 }, (_, y) => (rows[y] ?? "").padEnd(58) + (panel[y] ?? "")));
  };
  const texts = await (await workbench()).texts([[0, ALTERNATE], ...talk.map((_, n) => [1 + n * 3, frame(n)])]);
  expect(texts.filter((text) => text.startsWith("message"))).toEqual(talk);
  expect(texts.filter((text) => text.includes("servers"))).toHaveLength(1);
  expect(texts.filter((text) => text.includes("bytes")).length).toBeLessThanOrEqual(2);
});

test("a secret is masked though the terminal wrapped it, and stays out of the cache", async () => {
  const { read, context } = await workbench();
  const key = `sk-ant-api03-${"Ab1".repeat(20)}`;
  const result = await read(cast([[1, `export KEY ${key}\r\n`]], { cols: 20, rows: 2 }));
  expect(result.lines.map(({ text }) => text)).toEqual(["export KEY [REDACTED]"]);
  const folder = `${context.cacheDir}/transcripts`;
  expect(fs.readdirSync(folder).map((name) => fs.readFileSync(`${folder}/${name}`, "latin1").includes("Ab1"))).toEqual([
    false,
  ]);
});

test("plain output comes back line for line, whatever the screen and the timing", async () => {
  const { texts } = await workbench();
  const line = fc.oneof(
    fc.stringMatching(/^[a-z]{1,9}( [a-z0-9]{1,9}){0,9}$/),
    fc.constantFrom("again", "item 1", "item 10"),
  );
  const output = fc.array(fc.tuple(line, fc.constantFrom(0, 0.001, 0.2, 5)), { maxLength: 80, size: "max" });
  await fc.assert(
    fc.asyncProperty(
      output,
      fc.integer({ min: 10, max: 90 }),
      fc.integer({ min: 2, max: 30 }),
      async (printed, cols, rows) => {
        let time = 0;
        const events = printed.map(([text, gap]) => {
          time += gap;
          return [time, `${text}\r\n`];
        });
        expect(await texts(events, { cols, rows })).toEqual(printed.map(([text]) => text));
      },
    ),
  );
});

test("any output gives lines in order of time", async () => {
  const { read } = await workbench();
  const part = fc.constantFrom(
    CLEAR,
    ALTERNATE,
    "\x1b[?1049l",
    "\x1b[?2026h",
    "\x1b[2;3r",
    "\x1bM",
    "\x1b[A",
    "\x1b[2K",
    "\r",
    "\r\n",
    "    ",
    "│",
    "FAIL ",
    "word ",
    "12",
    "a much longer stretch of text",
    "漢",
  );
  const event = fc.oneof(
    { weight: 9, arbitrary: fc.array(part, { maxLength: 12 }).map((parts) => ["o", parts.join("")]) },
    fc.tuple(fc.nat(40), fc.nat(9)).map(([cols, rows]) => ["r", `${cols}x${rows}`]),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(event, { maxLength: 60, size: "max" }), async (events) => {
      const { lines } = await read(
        cast(
          events.map((rest, at) => [at / 4, ...rest]),
          { cols: 30, rows: 5 },
        ),
      );
      const times = lines.map(({ time }) => time);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      expect(lines.filter(({ text }) => text.trim() === "")).toEqual([]);
    }),
  );
});
