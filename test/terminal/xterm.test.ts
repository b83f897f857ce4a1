import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TextTerminal } from "../../src/terminal/terminal.js";
import { AGENT_CASTS, fixtureText } from "../casts/recordings.js";

function oracle(cols, rows) {
  const terminal = new xterm.Terminal({ cols, rows, scrollback: 0, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

/** xterm.js keeps cells beyond the edge after a shrink, so only the current width is read. */
const theirRows = ({ buffer: { active }, rows, cols }) =>
  Array.from({ length: rows }, (_, y) =>
    active
      .getLine(active.baseY + y)
      .translateToString(true, 0, cols)
      .trimEnd(),
  );
const ourRows = ({ screen }) => screen.grid.rows.map(({ text }) => text.trimEnd());

test.each(AGENT_CASTS)("every frame of %s is as xterm.js draws it", async (name) => {
  const [{ width, height }, ...events] = fixtureText(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [ours, theirs] = [new TextTerminal(width, height), oracle(width, height)];
  const differing = [];
  let resizedAt = -1;
  // Writes are queued: awaiting each would cost a timer tick.
  for (const [time, code, data] of events) {
    theirs.write(code === "o" ? data : "", () => {
      if (code === "o") ours.write(data);
      if (code === "r") for (const terminal of [ours, theirs]) terminal.resize(...data.split("x").map(Number));
      if (code === "r") resizedAt = time;
      // Widening brings the cells that xterm.js kept back into view, until the program has redrawn.
      if (time > resizedAt + 0.05 && ourRows(ours).join("\n") !== theirRows(theirs).join("\n")) differing.push(time);
    });
  }
  await new Promise((resolve) => theirs.write("", resolve));
  expect(events.length).toBeGreaterThan(900);
  expect(differing).toEqual([]);
});

const count = fc.oneof(fc.constant(""), fc.nat(14).map(String));
const csi = (finals) => fc.tuple(count, fc.constantFrom(...finals)).map(([n, final]) => `\x1b[${n}${final}`);
const mode = fc.tuple(fc.constantFrom("?7", "?1049", "?1047", "?25", "?2026", "4", "20"), fc.constantFrom("h", "l"));
const moving = [
  fc.stringMatching(/^[a-z ]{1,15}$/),
  fc.constantFrom(
    "\r",
    "\n",
    "\r\n",
    "\b",
    "\t",
    "\x1bD",
    "\x1bE",
    "\x1bM",
    "\x1b[31;1m",
    "\x1b]0;title\x07",
    "\x1b]8;;x\x1b\\",
  ),
  csi("ABCDEFGd"),
  fc.tuple(count, count, fc.constantFrom("H", "r")).map(([a, b, final]) => `\x1b[${a};${b}${final}`),
  fc.tuple(fc.constantFrom("", 0, 1, 2), fc.constantFrom("J", "K")).map(([n, final]) => `\x1b[${n}${final}`),
  csi("LMSTX"),
];
const editing = [
  csi("@PIZ"),
  mode.map(([name, final]) => `\x1b[${name}${final}`),
  fc.constantFrom("\x1b7", "\x1b8", "\x1b(0", "\x1b(B", "\x1b)0", "\x0e", "\x0f", "\x1bH", "\x1b[g", "x\x1b[3b"),
];
const wide = [fc.constantFrom("漢", "字字", "😀", "e\u0301", "✔\ufe0f", "─│")];

test.each([
  ["editing and modes", [...moving, ...editing]],
  ["wide and combining characters", [...moving, ...wide]],
])("generated sequences agree with xterm.js: %s", async (_, kinds) => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(...kinds), { maxLength: 60, size: "max" }), async (parts) => {
      const [ours, theirs] = [new TextTerminal(12, 6), oracle(12, 6)];
      ours.write(parts.join(""));
      await new Promise((resolve) => theirs.write(parts.join(""), resolve));
      expect(ourRows(ours)).toEqual(theirRows(theirs));
      expect([ours.screen.x, ours.screen.y]).toEqual([theirs.buffer.active.cursorX, theirs.buffer.active.cursorY]);
    }),
  );
});
