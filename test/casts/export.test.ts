import fs from "node:fs";
import xterm from "@xterm/headless";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportCast } from "../../src/casts/share/export.js";
import { readCast } from "../../tools/read-cast.js";
import { cast, fixture, printing, workbench } from "./recordings.js";

const SECRET = "ghp_Zq7Lm2Xw9Rt4Kd8Vb3Nc6Hs1Jf5Gy0PaTe2U";

/** Every frame as xterm.js shows it, which is a terminal that the export knows nothing of. */
async function framesOf(text) {
  const [{ width, height }, ...events] = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const terminal = new xterm.Terminal({ cols: width, rows: height, allowProposedApi: true });
  const frames = [];
  const look = () => {
    const { active } = terminal.buffer;
    frames.push(
      Array.from({ length: terminal.rows }, (_, y) =>
        active
          .getLine(active.baseY + y)
          .translateToString(true)
          .trimEnd(),
      ).join("\n"),
    );
  };
  await Promise.all(
    events
      .filter(([, code]) => code === "o")
      .map(([, , data]) => new Promise((done) => terminal.write(data, () => done(look())))),
  );
  return frames;
}

async function exporter() {
  const { context, save, home } = await workbench();
  return async (content, options) => {
    const result = await exportCast(
      { path: save(content), output: `${home}/out.cast`, force: true, ...options },
      context,
    );
    return { ...result, text: fs.readFileSync(result.path, "utf8") };
  };
}

const rowsOf = (text, width) => text.match(new RegExp(`.{1,${width}}`, "g"));
/** Ways in which programs draw a line on a screen of `cols` columns. */
const DRAWINGS = {
  printed: (line) => `${line}\r\n`,
  coloured: (line) => `${Array.from(line, (each, at) => `\x1b[3${at % 8}m${each}`).join("")}\x1b[m\r\n`,
  boxed: (line, cols) =>
    rowsOf(line, cols - 4)
      .map((row) => `│ ${row.padEnd(cols - 4)} │\r\n`)
      .join(""),
  backwards: (line, cols) =>
    Array.from(line, (each, at) => `\x1b[${1 + Math.floor(at / cols)};${1 + (at % cols)}H${each}`)
      .reverse()
      .join(""),
  retyped: (line) => Array.from(line, (_, at) => `\x1b[H\x1b[J${line.slice(0, at + 1)}`).join(""),
  corrected: (line) => `${line.slice(0, -9)}\x1b7\x1b[12Hbusy\x1b8${line.slice(-9)}\r\n`,
  "in a pane": (line, cols) =>
    `\x1b[?1049h${Array.from({ length: 12 }, (_, y) => `\x1b[${y + 1}H${`left ${y}`.padEnd(9)}│${rowsOf(line, cols - 10)[y] ?? ""}`).join("")}`,
};

test("no frame holds a planted secret, however it was drawn, wrapped and split", async () => {
  const exported = await exporter();
  const body = fc.stringMatching(/^[A-Za-z0-9]{30}$/).map((random) => `Z7q${random}x4W`);
  const planting = fc.record({
    body,
    named: fc.boolean(),
    lead: fc.nat(30),
    cols: fc.integer({ min: 34, max: 90 }),
    drawing: fc.constantFrom(...Object.keys(DRAWINGS)),
    sizes: fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1, maxLength: 8 }),
    from: fc.nat(3),
  });
  await fc.assert(
    fc.asyncProperty(planting, async ({ body, named, lead, cols, drawing, sizes, from }) => {
      const secret = named ? body : `ghp_${body}`;
      const stream = DRAWINGS[drawing](`${"-".repeat(lead)} ${secret}`, cols);
      const events = [];
      for (let at = 0; at < stream.length; at += events.at(-1)[1].length)
        events.push([events.length, stream.slice(at, at + sizes[events.length % sizes.length])]);
      const original = cast([...events, [events.length + 3, " "]], { cols, rows: 12 });
      const { text } = await exported(original, { from, mask: named ? [secret] : [] });
      const frames = await framesOf(text);
      const stretches = Array.from({ length: body.length - 7 }, (_, at) => body.slice(at, at + 8));
      const squashed = frames.map((frame) => frame.replace(/left \d+|[\s│]/g, "")).join("\n");
      expect(stretches.filter((stretch) => squashed.includes(stretch) || text.includes(stretch))).toEqual([]);
      const shapeOf = (frame) => frame.replace(/[^\s│]/g, "x");
      expect(shapeOf(frames.at(-1))).toBe(shapeOf((await framesOf(original)).at(-1)));
    }),
    { numRuns: 60 },
  );
});

/** Ways in which programs draw an input line anew on each key. */
const REDRAWS = {
  line: (text) => `\r\x1b[2K> ${text}`,
  "before other text": (text) => `\r\x1b[2K> ${text}, thanks`,
  box: (text, key) =>
    `\x1b[H\x1b[J${key}s\r\n${rowsOf(text, 24)
      .map((row) => `│ ${row.padEnd(24)} │\r\n`)
      .join("")}`,
};

test("no letter is left of a text that is typed into a redrawn line, and deleted again", async () => {
  const exported = await exporter();
  const typing = fc.record({
    // Nothing else on the screen has these letters.
    words: fc.array(fc.stringMatching(/^[QXZ][jqvxz]{2,8}$/), { minLength: 1, maxLength: 3 }),
    kind: fc.constantFrom("name", "key"),
    lead: fc.constantFrom("", "send it to ", "please send this one to "),
    redraw: fc.constantFrom(...Object.keys(REDRAWS)),
    keysPerEvent: fc.constantFrom(1, 5),
  });
  await fc.assert(
    fc.asyncProperty(typing, async ({ words, kind, lead, redraw, keysPerEvent }) => {
      const secret = kind === "name" ? words.join(" ") : `ghp_${words.join("").padEnd(24, "Zq")}`;
      const states = Array.from(lead + secret, (_, at) => (lead + secret).slice(0, at + 1));
      const draws = [...states, ...states.toReversed()].map(REDRAWS[redraw]);
      const events = Array.from({ length: Math.ceil(draws.length / keysPerEvent) }, (_, at) => [
        at,
        draws.slice(at * keysPerEvent, (at + 1) * keysPerEvent).join(""),
      ]);
      const { text } = await exported(cast(events, { rows: 6 }), { mask: kind === "name" ? [secret] : [] });
      expect(text.slice(text.indexOf("\n"))).not.toMatch(/[QXZjqvxz]/);
      expect(text).toContain(lead.slice(0, 10));
    }),
    { numRuns: 40, seed: 26 },
  );
});

test.each([
  ['send --to "Northwind Hydrau…', 'send --to "********* ******…'],
  ["cc Nort... and …aulics", "cc ****... and …******"],
  ["NORTHWIND, or Hydraulics", "*********, or **********"],
  ["North of the wind is a mac menu", "North of the wind is a mac menu"],
])("of named strings, %j is shared as %j", async (line, shared) => {
  const events = [[1, `To: Northwind Hydraulics at Acme\r\n${line}\r\n`]];
  for (const format of ["cast", "markdown"]) {
    const copy = await (await exporter())(cast(events), { format, mask: ["Northwind Hydraulics", "Acme", "acm"] });
    expect(format === "cast" ? (await framesOf(copy.text))[0] : copy.text).toContain(shared);
    expect(copy.strings_not_found).toBeUndefined();
  }
});

test("a copy has no keystrokes, environment, titles or long pauses, and masks wide text at equal width", async () => {
  const events = [
    [1, "i", "hunter2"],
    [2, `\x1b]0;hunter3\x07${SECRET}\rgone\x1b[K\r\n`],
    [60, "by 山田 at ACME  Corp."],
    [61, "m", "for acme corp"],
  ];
  const { text, masked, strings_not_found } = await (await exporter())(
    cast(events, { env: { A: "hunter4" }, title: SECRET }),
    { mask: ["山田", "Acme Corp", "absent"] },
  );
  expect(text).not.toMatch(/hunter|ghp_|acme/i);
  expect(text).toContain('[4,"o","by **** at ****  ****."]');
  expect([masked[0], masked.length, strings_not_found]).toEqual([{ kind: "secret", chars: 40, from: 2, to: 2 }, 3, 1]);
});

test.each(["claude-fullscreen", "codex-coupons"])(
  "a range of %s starts from its screen and ends on the same one",
  async (name) => {
    const { context, home, tool } = await workbench();

    const path = fixture(`${name}.cast.gz`);
    const copy = await exportCast({ path, output: `${home}/part.cast`, from: 50, to: 70, maxPause: 99 }, context);
    const screen = async (path, screen_at) => (await tool(readCast, { path, screen_at })).screen.text;
    expect([await screen(copy.path, 0), await screen(copy.path, 20)]).toEqual([
      await screen(path, 50),
      await screen(path, 70),
    ]);
    expect(fs.readFileSync(copy.path, "utf8").split("\n")[1]).toMatch(/\[0;[\d;]*38;/);
  },
);

test("Markdown has the summary, the markers and the transcript, all as text", async () => {
  const events = [
    [1, "❯ Please fix <b>the</b> | tests of Acme\r\n"],
    [9, `\`\`\`\r\n${SECRET}\r\n$ jest\r\nTests: 4 passed\r\n`],
  ];
  const { text } = await (await exporter())(cast(events), { format: "markdown", mask: ["acme"] });
  expect(text).toMatch(/## Summary.*Outcome: success.*## Markers.*## Masked.*## Transcript\n\n````text/s);
  expect(text).toContain(String.raw`| 0:01 | planning | Asked: Please fix \<b\>the\</b\> \| tests of \*\*\*\* |`);
  expect(text).not.toMatch(/acme|ghp_/i);
});

test.each([
  [["● Update(a.js)", "● Done. Everything works."], undefined],
  [["$ jest", "Tests: 1 failed"], "failure"],
  [["$ jest", "Tests: 1 failed", "$ jest", "Tests: 1 passed"], "success"],
  [["$ jest", "Tests: 1 failed", "$ make", "Build finished"], undefined],
  [["● Bash(jest)", "  ⎿  Tests: 1 passed", "● Update(a.js)", "● Done."], undefined],
  [["$ git commit", "[main b651dfe] Add coupons"], undefined],
  [["$ lss", "sh: lss: command not found"], undefined],
])("after %j the Markdown's outcome is %s", async (lines, outcome) => {
  const { text } = await (await exporter())(printing(lines), { format: "markdown" });
  expect(/Outcome: (\w+)/.exec(text)?.[1]).toBe(outcome);
});

test("nothing is written when the proof fails, and no file is overwritten unasked", async () => {
  const { context, save, home } = await workbench();
  // In the line-drawing set these letters show as °±, which stands nowhere in the output.
  const path = save(cast([[1, "\x1b(0fg"]]));
  await expect(exportCast({ path, mask: ["┌──┐"] }, context)).rejects.toMatchObject({ code: "usage" });
  await expect(exportCast({ path, mask: ["°±"] }, context)).rejects.toMatchObject({ code: "not_masked" });
  expect(fs.existsSync(`${home}/0.shared.cast`)).toBe(false);
  await exportCast({ path }, context);
  await expect(exportCast({ path }, context)).rejects.toThrow(/exists/);
  await expect(exportCast({ path, output: path, force: true }, context)).rejects.toThrow(/the recording itself/);
});
