import fs from "node:fs";
import zlib from "node:zlib";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCast } from "../../../tools/read-cast.js";
import { cast, workbench, zstd } from "../recordings.js";

const events = [
  [1, "żółć \x1b[3"],
  [1.001, '1m["one"]\r\n'],
  [2.5, "two\r\n"],
];
const lines = [
  { line: 1, time: 1.001, text: 'żółć ["one"]' },
  { line: 2, time: 2.5, text: "two" },
];
const v2 = cast(events);

test.each([1, 2, 3])("v%i reads the same however it was saved", async (version) => {
  const { read } = await workbench();
  const text = cast(events, { version, unheard_of: { stdout: [[1, "x"]] } });
  const variants = [
    text,
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    `\n${text.replaceAll("\n", "\n\n")}`,
    text.trimEnd(),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    zlib.gzipSync(Buffer.from(`\ufeff${text}`, "utf16le").swap16()),
    zlib.gzipSync(text),
    Buffer.concat([zlib.gzipSync(text.slice(0, 9)), zlib.gzipSync(text.slice(9))]),
    zstd(text.slice(0, 30), text.slice(30)),
  ];
  for (const variant of variants) {
    const result = await read(variant);
    expect(result.lines).toEqual(lines);
    expect(result.stats.skipped).toBeUndefined();
  }
});

test("v1 may be one line with its size last, and may be larger than a chunk", async () => {
  const { read } = await workbench();
  const stdout = Array.from({ length: 30_000 }, (_, at) => [0.01, `line "${at}" ]\\\r\n`]);
  const { lines, stats } = await read(JSON.stringify({ stdout, version: 1, width: 80, height: 24 }));
  expect(lines.map(({ text }) => text)).toEqual(stdout.map(([, text]) => text.trim()));
  expect(stats.duration).toBe(300);
});

test("what is skipped is counted, and keystrokes are never read out", async () => {
  const { read } = await workbench();
  const extra =
    '# comment\n[3,"rlib",{}]\n[3,"i","hunter2"]\n[3,"r","99999x99999"]\nnonsense\n[3,"o",7]\n[4,"x","1"]\n[5,"o","cut';
  const result = await read(v2 + extra);
  expect(result.lines).toEqual(lines);
  expect(result.stats).toMatchObject({
    exit_status: "1",
    skipped: { malformed_lines: 2, unknown_events: 1, bad_resizes: 1, cut_off_lines: 1 },
  });
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

test.each([
  ["v1", cast(events, { version: 1 }).slice(0, -20)],
  ["gzip", zlib.gzipSync(v2, { level: 0 }).subarray(0, -14)],
  ["zstd", zstd(v2.slice(0, -10), v2.slice(-10)).subarray(0, -3)],
])("a %s file that stops short gives what it has", async (_, content) => {
  const result = await (await workbench()).read(content);
  expect(result.lines).toEqual(lines.slice(0, 1));
  expect(result.stats.skipped).toEqual({ cut_off_lines: 1 });
});

test.each([
  ["an empty file", "", /it is empty/],
  ["text", "hello\n", /does not start with a JSON header/],
  ["other JSON", '{\n "name": "x",\n "version": "1.0.0"\n}', /no asciicast header/],
  ["a lock file", '{"version":3,"packages":{}}\n', /no screen size/],
  ["a later version", '{"version":4}\n', /its version is 4/],
  ["blank lines by the million", zlib.gzipSync(v2 + "\n".repeat(3e6)), /Most lines/],
  ["empty events by the million", zlib.gzipSync(v2 + '[3,"o",""]\n'.repeat(1.1e6)), /next to nothing/],
  ["output of nothing but blank lines", cast([[1, "\n".repeat(2.1e6)]]), /millions of blank lines/],
  [
    "a v1 file of blanks",
    `{"version":1,"width":9,"height":9,"stdout":[${" ".repeat(17 * 2 ** 20)}`,
    /millions of blanks/,
  ],
  ["comments by the million", zlib.gzipSync(v2 + "#\n".repeat(3e6)), /Most lines/],
  [
    "empty zstd blocks",
    Buffer.concat([zstd(v2), Buffer.from("28b52ffd0050", "hex"), Buffer.alloc(3e5)]),
    /far more blocks/,
  ],
  ["an absurd screen", cast([], { cols: 1e6, rows: 1e6 }), /1000000x1000000; the limit/],
  ["an oversized line", `${v2}[3,"o","${"x".repeat(17 * 2 ** 20)}"]\n`, /more than 16 MB/],
  ["deep nesting", `{"a":${"[".repeat(2 ** 21)}`, /no asciicast header/],
  ["a header over other lines", v2 + "{}\n".repeat(20_000), /Most lines/],
  ["endless resets of a huge screen", cast([[1, "\x1bc".repeat(1e6)]], { cols: 250, rows: 2000 }), /far more often/],
  [
    "endless resizes",
    cast(Array.from({ length: 100_000 }, (_, at) => [at, "r", `${400 + (at % 2)}x40`])),
    /far more often/,
  ],
  ["damaged gzip", Buffer.from("1f8b0800000000000003ffffffffffff", "hex"), /gzip data .* cannot be read/],
  ["a zstd window of 2 GB", Buffer.from("28b52ffd00a8010000", "hex"), /window of more than 128 MB/],
])("refuses %s", async (_, content, message) => {
  await expect((await workbench()).read(content)).rejects.toThrow(message);
});

test("refuses a compression bomb", async () => {
  const megabyte = zlib.gzipSync(`#${" ".repeat(2 ** 20)}\n`);
  const bomb = Buffer.concat([zlib.gzipSync(v2), ...Array(400).fill(megabyte)]);
  await expect((await workbench()).read(bomb)).rejects.toThrow(/expands to more than/);
});

test("refuses a folder, a FIFO and a missing file without opening them", async () => {
  const { tool, home } = await workbench();
  await execa("mkfifo", [`${home}/pipe`]);
  await expect(tool(readCast, { path: home })).rejects.toThrow(/a folder/);
  await expect(tool(readCast, { path: "pipe" })).rejects.toThrow(/a pipe/);
  await expect(tool(readCast, { path: "~/none" })).rejects.toThrow(/There is no recording/);
});

test("a file that is still growing is read afresh", async () => {
  const { tool, save } = await workbench();
  const path = save(`${v2}[3,"o","thr`);
  expect((await tool(readCast, { path })).lines).toHaveLength(2);
  fs.appendFileSync(path, 'ee"]\n');
  expect((await tool(readCast, { path })).lines.at(-1).text).toBe("three");
});

test("a damaged file is read or refused, never a crash", async () => {
  const { read } = await workbench();
  const seeds = [1, 2, 3].map((version) => Buffer.from(cast([...events, [3, "r", "9x3"], [4, "m", "x"]], { version })));
  const source = fc.constantFrom(...seeds, zlib.gzipSync(v2), zstd(v2));
  const damage = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('[]{}",\\\n-e9')))), {
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(source, damage, async (seed, changes) => {
      const bytes = Buffer.from(seed);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      const outcome = await read(bytes).then(
        ({ lines }) => (lines.every(({ time }) => time >= 0) ? "read" : "bad time"),
        ({ code }) => code,
      );
      expect(["read", "not_a_recording", "bad_recording"]).toContain(outcome);
    }),
  );
});
