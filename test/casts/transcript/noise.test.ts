import { expect, test } from "vitest";
import { cast, workbench } from "../recordings.js";

const ALTERNATE = "\x1b[?1049h";
const RULE = "─".repeat(80);
const STATUS = '[work] 0:zsh*      "box" 09:41 02-Jan-26';
const page = (rows) => rows.map((row, y) => `\x1b[${y + 1};1H\x1b[K${row}`).join("");
const words = "ant bee cat dog eel fox gnu hen ibis jay kite lark mole newt".split(" ");
const texts = async (events, options) => (await (await workbench()).texts(events, options)).map((text) => text.trim());

test("a redraw by tmux counts once, and a command that is run again in it counts again", async () => {
  const history = ["⏺ Bash(npm test --silent)", ...words.map((word) => `the ${word} rule is kept`)];
  const more = ["⏺ Let me run the suite again.", ...words.map((word) => `the ${word} test is slow`)];
  const redraw = (lines) => `\x1b[1;9r\x1b[9S\x1b[H${lines.join("\r\n")}\x1b[r`;
  const again = [...history, ...more, "⏺ One more round of the suite.", history[0]];
  const events = [
    [0, `${ALTERNATE}\x1b[10H${STATUS}`],
    [1, redraw(history)],
    [5, redraw(history)],
    [5.01, redraw([...history, ...more])],
    [9, redraw(again)],
  ];
  expect(await texts(events, { rows: 10 })).toEqual(again);
});

test("a live area that is taller than the screen counts once", async () => {
  const area = words.map((word) => `fetched the ${word} package`);
  const erase = `${"\x1b[2K\x1b[1A".repeat(area.length)}\x1b[2K\x1b[G`;
  const events = Array.from({ length: 30 }, (_, n) => [1 + n / 12, `${n ? erase : ""}${area.join("\r\n")}\r\n`]);
  expect(await texts(events, { rows: 10 })).toEqual(area);
});

test("split panes are read apart and labelled", async () => {
  const [left, right] = ["left", "right"].map((side) => words.map((word) => `${word} on the ${side}`));
  const frame = (a, b) => {
    const [one, two] = [left.slice(0, a).slice(-7), right.slice(0, b).slice(-7)];
    return page([...Array.from({ length: 7 }, (_, y) => `${(one[y] ?? "").padEnd(39)}│${two[y] ?? ""}`), STATUS]);
  };
  const events = words.flatMap((_, n) => [
    [1 + n, frame(n + 1, n)],
    [1.5 + n, frame(n + 1, n + 1)],
  ]);
  const { lines } = await (await workbench()).read(cast([[0, ALTERNATE], ...events], { rows: 8 }));
  const of = (pane) => lines.filter((line) => line.pane === pane).map(({ text }) => text);
  expect([of("left"), of("right"), lines.length]).toEqual([left, right, 28]);
});

test("banners, status bars, placeholders and completion lists go, and the shell that follows stays", async () => {
  const banner = ["╭── Claude Code v2.0.74 ──╮", "│ Welcome back! │", "╰──╯"];
  const screen = (input, ...footer) =>
    `\x1b[?25l\x1b[2J${page([...banner, "⏺ Ready.", RULE, `❯ ${input}`, RULE, ...footer])}`;
  const events = [
    [1, screen('Try "fix the lint errors"', "  my own status line")],
    [3, screen("/e", "  /exit    Leave", "  /export  Save the talk")],
    [5, screen("/exit", "  my own status line")],
    [7, "\x1b[?25h\r\n$ make\r\nbuilt\r\n"],
  ];
  expect(await texts(events)).toEqual(["⏺ Ready.", "❯ /exit", "$ make", "built"]);
});

test("a prompt that is wrapped anew stays in order", async () => {
  const typed = [
    "> Please add coupon codes to the cart and then also",
    "  round every total to whole cents when you add",
  ];
  const shown = [
    "> Please add coupon codes to the cart and then also round",
    "  every total to whole cents when you add",
  ];
  expect(
    await texts([
      [1, page([...typed, ""])],
      [4, page([...shown, ""])],
    ]),
  ).toEqual(typed.map((text) => text.trim()));
});

test("a line of an answer stays though the prompt held the same text", async () => {
  const path = "/home/dev/projects/storefront/build/output/index.html";
  const events = [
    [1, `› Make ${path.slice(0, 9)}\r\n${path.slice(9)} now\r\n`],
    [5, "• Busy"],
    [9, "\r\x1b[K• Made:\r\n"],
    [9.5, `${path}\r\n`],
  ];
  expect((await texts(events)).at(-1)).toBe(path);
});

test("a message that only speaks of a banner or gives a tip stays", async () => {
  const said = ["⏺ I installed Claude Code v2.1.358 for you.", "Tip: Run the linter first."];
  expect(await texts([[1, `${said[0]}\r\n\r\n  ${said[1]}\r\n`]])).toEqual(said);
});
