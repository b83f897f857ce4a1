import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyzeCast } from "../../../tools/analyze-cast.js";
import { markCast } from "../../../tools/mark-cast.js";
import { readCast } from "../../../tools/read-cast.js";
import { cli } from "../../helpers/sandbox.js";
import { cast, fixture, fixtureText, printing, workbench, zstd } from "../recordings.js";

const WORK = ["$ npm test", "Tests: 1 failed, 6 passed", "$ vi cart.js", "some", "more", "Tests: 7 passed"];
const mark = (timestamp, label = "here") => ({ timestamp, label, category: "success" });
const textOf = (file) => fs.readFileSync(file, "utf8");
const markersOf = async ({ tool }, file) =>
  (await tool(readCast, { path: file })).markers.map(({ timestamp, label }) => `${timestamp} ${label}`);

test("marking changes no other byte, moves no event, and adds nothing twice", async () => {
  const { tool, save } = await workbench();
  const gaps = fc.array(
    fc.tuple(
      fc.constantFrom(0, 0.001, 0.7, 30),
      fc.constantFrom("o", "i", "m", "odd"),
      fc.string({ unit: "grapheme" }),
    ),
    { maxLength: 12 },
  );
  const layout = fc.record({
    version: fc.constantFrom(2, 3),
    newline: fc.constantFrom("\n", "\r\n"),
    ending: fc.constantFrom("whole", "bare", "cut"),
    bom: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(
      gaps,
      layout,
      fc.array(fc.nat(100), { minLength: 1, maxLength: 4 }),
      async (parts, { version, newline: chosen, ending, bom }, percents) => {
        // A header alone, without a line end, does not show which one its writer uses.
        const newline = parts.length === 0 && ending === "bare" ? "\n" : chosen;
        let end = 0;
        const events = parts.map(([gap, ...rest]) => {
          end = Number((end + gap).toFixed(3));
          return [end, ...rest];
        });
        const whole = (bom ? "\ufeff" : "") + cast(events, { version, theme: {}, zz: 1 }).replaceAll("\n", newline);
        const before = { whole, bare: whole.trimEnd(), cut: `${whole}# note${newline}[9, "o", "cu` }[ending];
        const file = save(before);
        const markers = percents.map((percent, at) => mark((end * percent) / 100, `"mark" ${at}`));
        await tool(markCast, { path: file, markers });
        const after = textOf(file);
        expect((await tool(markCast, { path: file, markers })).added).toEqual([]);
        expect(textOf(file)).toBe(after);
        const isOurs = (line) => line.includes("[SUCCESS]");
        expect(after.split(newline).filter(isOurs)).toHaveLength(markers.length);
        expect(
          after
            .split(newline)
            .filter((line) => !isOurs(line))
            .join(newline),
        ).toBe(before);
        const added = after
          .split(newline)
          .filter(isOurs)
          .map((line) => JSON.parse(line)[0]);
        if (version === 3) expect(added).toEqual(markers.map(() => 0));
        const times = after
          .split(newline)
          .slice(1)
          .filter((line) => line.endsWith("]"))
          .map((line) => JSON.parse(line)[0]);
        if (version === 2) expect(times).toEqual(times.toSorted((a, b) => a - b));
      },
    ),
    { numRuns: Number(process.env.FC_RUNS ?? 40) },
  );
});

test.each([2, 3])(
  "in v%i a marker by line comes right after the output that shows it, never before",
  async (version) => {
    const bench = await workbench();
    const file = bench.save(
      cast(
        [
          [1.0004, "one\r\n"],
          [2.0004, "two\r\n"],
          [9, "three\r\n"],
        ],
        { version },
      ),
    );
    await bench.tool(markCast, { path: file, markers: [{ line: 2, label: "[PLAN] Second", category: "planning" }] });
    expect(await markersOf(bench, file)).toEqual(["2.0004 [PLAN] Second"]);
  },
);

test("a marker in a shortened pause does not lengthen playback, and both clocks are told", async () => {
  const { tool, save } = await workbench();
  const file = save(
    cast(
      [
        [1, "a\r\n"],
        [61, "b\r\n"],
        [121, "c\r\n"],
      ],
      { idle_time_limit: 2 },
    ),
  );
  await tool(markCast, { path: file, markers: [mark(90)] });
  const { markers, stats } = await tool(readCast, { path: file });
  expect(markers).toEqual([{ timestamp: 61, player_time: 3, label: "[SUCCESS] here" }]);
  expect(stats).toMatchObject({ duration: 121, player_duration: 5 });
});

test("gzip, the mode and a link are kept, over many chunks", async () => {
  const { tool, save, home } = await workbench();
  const before = fixtureText("codex-coupons");
  const file = save(zlib.gzipSync(before), "run.cast.gz");
  fs.chmodSync(file, 0o640);
  fs.symlinkSync(file, `${home}/link`);
  await tool(markCast, { path: "link", markers: [mark(3), mark(80), mark(150)] });
  const after = zlib.gunzipSync(fs.readFileSync(file)).toString();
  expect(after.match(/SUCCESS/g)).toHaveLength(3);
  expect(after.replace(/^.*\[SUCCESS\].*\n/gm, "")).toBe(before);
  expect(fs.statSync(file).mode & 0o777).toBe(0o640);
  expect(fs.lstatSync(`${home}/link`).isSymbolicLink()).toBe(true);
});

test.each([
  ["run.json", printing(WORK, { version: 1, title: "t" })],
  ["run.cast.zst", zstd(printing(WORK))],
])("%s gets a plain copy that gathers the markers", async (name, content) => {
  const bench = await workbench();
  const file = bench.save(content, name);
  await bench.tool(markCast, { path: file, markers: [mark(2, "first")] });
  const written = await bench.tool(markCast, { path: file, markers: [mark(4, "second")] });
  expect(path.basename(written.path)).toBe("run.marked.cast");
  expect(await markersOf(bench, written.path)).toEqual(["2 [SUCCESS] first", "4 [SUCCESS] second"]);
  expect((await bench.tool(readCast, { path: written.path })).lines).toEqual(
    (await bench.tool(readCast, { path: file })).lines,
  );
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
  bench.save(printing(["another"]), "run.marked.cast");
  await expect(bench.tool(markCast, { path: file, markers: [mark(1)] })).rejects.toThrow(/holds another recording/);
});

test("refusals leave every file as it was", async () => {
  const { tool, save } = await workbench();
  const [file, notes] = [save(printing(WORK)), save("my notes")];
  const refused = (args) => expect(tool(markCast, { path: file, markers: [mark(1)], ...args })).rejects;
  await refused({ output: notes }).toThrow(/is not a recording, so it was left alone/);
  await refused({ markers: [mark(1), mark(600)] }).toThrow(/after the recording's end at 6 s/);
  await refused({ markers: [{ line: 99, label: "x", category: "design" }] }).toThrow(/names line 99 of 6/);
  await refused({ markers: [{ label: "x", category: "design" }] }).toThrow(/neither timestamp nor line/);
  expect([textOf(file), textOf(notes)]).toEqual([printing(WORK), "my notes"]);
});

test("a file that a recorder holds open is refused, but can be copied; a reader is no obstacle", async () => {
  const { tool, save } = await workbench();
  const args = { path: save(printing(WORK)), markers: [mark(1)] };
  const [recorder, reader] = [fs.openSync(args.path, "a"), fs.openSync(args.path, "r")];
  await expect(tool(markCast, args)).rejects.toThrow(/still being recorded: process \d+/);
  expect((await tool(markCast, { ...args, output: "copy.cast" })).added).toHaveLength(1);
  fs.closeSync(recorder);
  expect((await tool(markCast, args)).added).toHaveLength(1);
  fs.closeSync(reader);
});

test("a file that grows during the call is refused, and keeps what was added", async () => {
  const { tool, save, home } = await workbench();
  const file = save(fixtureText("gemini"));
  const line = '[999, "o", "late"]\n';
  const watcher = fs.watch(home, (_, name) => name?.endsWith("watchmate-tmp") && fs.appendFileSync(file, line));
  await expect(tool(markCast, { path: file, markers: [mark(1)] }).finally(() => watcher.close())).rejects.toThrow(
    /changed during the call/,
  );
  expect(textOf(file).replaceAll(line, "")).toBe(fixtureText("gemini"));
  expect(textOf(file)).toContain(line);
});

test("a write that runs out of room leaves the original whole and no litter", async () => {
  const { save, home, env } = await workbench();
  const file = save(fixtureText("codex-coupons"));
  const command = [process.execPath, cli, "cast", "mark", file, "--markers", JSON.stringify(mark(1))];
  const { exitCode, stderr } = await execa("sh", ["-c", 'ulimit -f 100; exec "$@"', "sh", ...command], {
    env,
    extendEnv: false,
    reject: false,
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("EFBIG")]);
  expect(textOf(file)).toBe(fixtureText("codex-coupons"));
  expect(fs.readdirSync(home).filter((name) => name.includes("tmp"))).toEqual([]);
});

test("a kill in mid-write leaves the original whole, and the next call clears up", async () => {
  const { save, home, run, tool } = await workbench();
  const before = fixtureText("gemini");
  const file = save(before);
  const child = run(["cast", "mark", file, "--markers", JSON.stringify(mark(1))]);
  const watcher = fs.watch(home, (_, name) => name?.endsWith("watchmate-tmp") && child.kill("SIGKILL"));
  await child;
  watcher.close();
  expect(textOf(file).replace(/^.*\[SUCCESS\].*\n/m, "")).toBe(before);
  await tool(markCast, { path: file, markers: [mark(2)] });
  expect(fs.readdirSync(home).filter((name) => name.includes("tmp"))).toEqual([]);
});

test("calls at the same time lose no marker", async () => {
  const bench = await workbench();
  const file = bench.save(printing(WORK));
  await Promise.all([1, 2, 3, 4].map((second) => bench.tool(markCast, { path: file, markers: [mark(second)] })));
  expect(await markersOf(bench, file)).toHaveLength(4);
});

test.each([2, 3])(
  "in v%i a new analysis replaces only what an earlier one wrote, even after a rename",
  async (version) => {
    const bench = await workbench();
    const file = bench.save(printing(WORK, { version }));
    await bench.tool(markCast, { path: file, markers: [mark(4, "mine")] });
    await bench.tool(analyzeCast, { path: file, write: true });
    fs.renameSync(file, `${file}.moved`);
    const windowed = await bench.tool(analyzeCast, { path: `${file}.moved`, write: true, from: 4 });
    expect(windowed.written).toMatchObject({ replaced: 0, already_present: 1 });
    const { written } = await bench.tool(analyzeCast, { path: `${file}.moved`, write: true, max_markers: 1 });
    expect(written.replaced).toBe(3);
    expect(await markersOf(bench, `${file}.moved`)).toEqual([
      "2 [FAILURE] Tests fail: 1 failed, 6 passed",
      "4 [SUCCESS] mine",
    ]);
  },
);

test("a marked recording and its record from format version 1 still work", async () => {
  const bench = await workbench();
  fs.cpSync(fixture("marked-v1"), bench.home, { recursive: true });
  const { written } = await bench.tool(analyzeCast, { path: "run.cast", write: true, max_markers: 1 });
  expect(written).toMatchObject({ replaced: 2, already_present: 1 });
  expect(await markersOf(bench, "run.cast")).toEqual([
    "2 [FAILURE] Tests fail: 1 failed, 6 passed",
    "3 [DESIGN] Added by a person",
  ]);
});
