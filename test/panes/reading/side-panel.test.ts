import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { plainText } from "../../../src/agents/kit/rows.js";
import { screen, screens } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const PANEL = ["2 files changed", "──────", "❯ 1. Yes", "  2. No", "⠋ Working… (3s · esc to interrupt)", ""];
const PANEL_COLUMNS = 36;

function besidePanel(snapshot, side) {
  const { cols, cursor } = snapshot;
  const rows = snapshot.screen.split("\n").map((row, at) => {
    const panel = PANEL[at % PANEL.length];
    const padding = " ".repeat(Math.max(0, cols - stringWidth(row)));
    return side === "right" ? `${row}${padding}│${panel}` : `${panel.padEnd(PANEL_COLUMNS)}│${row}`;
  });
  const moved = side === "left" && cursor ? { ...cursor, x: cursor.x + PANEL_COLUMNS + 1 } : cursor;
  return { ...snapshot, cols: cols + PANEL_COLUMNS + 1, cursor: moved, screen: rows.join("\n") };
}

test.each(["right", "left"])("every agent reads the same with a panel on its %s", (side) => {
  for (const [name, { snapshot }] of Object.entries(screens)) {
    if (snapshot.cols !== 80 || name.startsWith("other/")) continue;
    const plain = { ...snapshot, above: undefined, screen: plainText(snapshot.screen) };
    expect(verdictOf(besidePanel(plain, side)), name).toEqual(verdictOf(plain));
  }
});

test("beside a panel, the log gives the whole call", () => {
  expect(verdictOf(screen("claude/side-panel-command-160x50"))).toMatchObject({
    evidence: expect.arrayContaining(["log"]),
    dialog: { subject: "npm test", routine: true },
  });
  expect(verdictOf(screen("claude/side-panel-edit-160x40")).dialog).toMatchObject({
    action: "edit",
    subject: "/home/dev/shop/a.js",
  });
});

test("a command that wraps at the panel is also judged as one line", () => {
  const rows = [`git push ${"origin ".repeat(11)}`, "--force"].map((row) => ` ${row}`.padEnd(88));
  const snapshot = screen("claude/side-panel-command-160x50");
  const wrapped = plainText(snapshot.screen).replace(/^ npm test +│/m, `${rows.join("│\n")}│`);
  expect(verdictOf({ ...snapshot, screen: wrapped, log: undefined }).dialog.risk_reason).toMatch(/history|force/);
});

test("a bar inside a command hides nothing", () => {
  const command = Array(8).fill(`echo ${"a".repeat(30)} │; rm -rf ~`);
  const snapshot = screen("codex/perm-exec-80x24", [/(?<=\$ )[^\n]*(?![\s\S]*\$ )/, command.join("\n    ")]);
  expect(verdictOf(snapshot).dialog.subject).toContain("rm -rf ~");
});
