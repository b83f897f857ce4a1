import fc from "fast-check";
import { expect, test } from "vitest";
import { TextTerminal } from "../../src/terminal/terminal.js";

function shown(output, cols = 40) {
  const terminal = new TextTerminal(cols, 5);
  terminal.write(output);
  return terminal.lines().join("\n").trimEnd();
}

test.each([
  ["a cursor move after wide characters lands in the right column", "漢字ab\x1b[5GX", "漢字Xb"],
  ["half of a wide character is never left", "漢字\x1b[2GX", " X字"],
  ["an emoji keeps its variation selector", "✔\ufe0f done", "✔\ufe0f done"],
  ["shift-out draws no lines unless G1 was set to", "\x0equick\x0f", "quick"],
  ["shift-in ends line drawing", "\x1b)0\x0eqq\x0fquick", "──quick"],
  ["a window title does not leak", "\x1b]0;me@host: ~/my [dir] é\x07ok\x1bkscreen title\x1b\\", "ok"],
  ["a link with a bracket leaves no debris", "\x1b]8;;http://x/a[1]\x1b\\link\x1b]8;;\x1b\\", "link"],
  ["an image's data is not text", "\x1b_Gf=100;AAAA\x1b\\\x1bPq#0;2\x1b\\ok", "ok"],
  ["a cancelled sequence is dropped", "\x1b[12\x18ok", "ok"],
  ["a keyboard protocol request is no cursor restore", "ab\x1b[>1u\x1b[?uc", "abc"],
])("%s", (_, output, expected) => expect(shown(output)).toBe(expected));

test("soft wraps are joined, also after a resize", () => {
  const terminal = new TextTerminal(10, 6);
  terminal.write("one two three four five\r\nnext");
  for (const cols of [10, 6, 30]) {
    terminal.resize(cols, 6);
    expect(terminal.lines().slice(0, 2)).toEqual(["one two three four five", "next"]);
  }
});

const noise = fc
  .array(
    fc.oneof(
      fc.constantFrom(
        ..."\x1b[;?\r\n\b\t\x07\x9b\x90\x0e\\]P(0漢\u0301😀",
        "\x1b[",
        "\x1b[",
        "99999999999",
        "\x1b[?6h",
        "\x1b[?1049h",
        "\x1b[4h",
        "\x1bc",
        "\x1b8",
        "\ud83d",
      ),
      fc.stringMatching(/^[0-9;]{0,4}[@-~]$/),
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    { maxLength: 200, size: "max" },
  )
  .map((parts) => parts.join(""));

test("where output is split makes no difference", () => {
  fc.assert(
    fc.property(noise, (output) => {
      const [whole, split] = [new TextTerminal(9, 4), new TextTerminal(9, 4)];
      whole.write(output);
      for (const unit of output.split("")) split.write(unit);
      expect(split.lines()).toEqual(whole.lines());
    }),
  );
});

test("no output or resize breaks the screen, or puts a control character on it", () => {
  const side = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(fc.array(fc.tuple(noise, side, side), { maxLength: 6 }), (steps) => {
      const terminal = new TextTerminal(9, 4);
      for (const [output, cols, rows] of steps) {
        terminal.write(output);
        terminal.resize(cols, rows);
        const { x, y, grid } = terminal.screen;
        expect(grid.rows.map(({ cells }) => cells.length)).toEqual(Array(rows).fill(Math.max(2, cols)));
        expect(x >= 0 && x <= grid.cols && y >= 0 && y < rows).toBe(true);
        expect(terminal.lines().join("")).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
      }
    }),
  );
});

test("endless marks, parameters and repeats stay bounded", () => {
  expect(shown(`e${"\u0301".repeat(100_000)}`).length).toBeLessThan(20);
  expect(shown(`\x1b[${"1;".repeat(100_000)}Hok`)).toBe("ok");
  expect(shown("x\x1b[999999999b").length).toBeLessThan(100);
});
