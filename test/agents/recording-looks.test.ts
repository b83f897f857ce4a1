import { expect, test } from "vitest";
import { workbench } from "../casts/recordings.js";
import { screen } from "../helpers/screens.js";

test.each([
  [
    "cline",
    ["idle-auto-approve-80x24", "idle-after-answer-80x24", "working-queued-80x24", "perm-shell-80x24"],
    ["❯ explain the cart", "* The cart adds up prices in integer cents."],
    /@@@|Auto-approve|Plan ●|Thinking|Ask anything|What can I do|Queued messages|\[y\]/,
  ],
  [
    "pi",
    ["idle-fresh-80x24", "idle-after-answer-80x24", "working-queued-80x24", "perm-shell-80x24"],
    ["explain the cart", "$ rm -rf test"],
    /Working|128k|▀▀█|Alt\+Up|navigate|startup help/,
  ],
])("a recording of %s keeps the conversation and drops the interface", async (agent, names, kept, dropped) => {
  const events = names.map((name, at) => {
    const rows = screen(`${agent}/${name}`).screen.replace(/\n$/, "").replaceAll("\n", "\r\n");
    return [1 + 5 * at, `${at === 0 ? "\x1b[?1049h" : ""}\x1b[0m\x1b[2J\x1b[H${rows}`];
  });
  const lines = (await (await workbench()).texts(events, { cols: 80, rows: 24 })).map((text) => text.trim());
  expect(lines).toEqual(expect.arrayContaining(kept));
  expect(lines.filter((line) => dropped.test(line))).toEqual([]);
});
