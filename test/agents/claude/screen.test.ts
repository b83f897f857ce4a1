import { expect, test } from "vitest";
import { verdictOf } from "../../helpers/verdict.js";

const RULE = "─".repeat(80);
const DASHES = "╌".repeat(80);
const PICTURE = ["    *     ░░░", "…".repeat(50), ""];
const inputBox = (text, footer = "  ? for shortcuts") => [RULE, `❯ ${text}`, RULE, footer];
const read = (rows) =>
  verdictOf({
    version: 1,
    cols: 80,
    rows: 24,
    command: "claude",
    processes: [["claude"]],
    title: "",
    screen: rows.join("\n"),
  });

test.each([
  ["a row of the logo", ["▗ ▗   ▖ ▖  Claude Code v2.1.29", "  ▘▘ ▝▝    /…/shop", "", ...inputBox("")]],
  ["a past thought", ["∴ Thinking…", "", "  The cart rounds.", "  ⎿  Interrupted", "", ...inputBox("")]],
  ["the hint to clear a draft", inputBox("tidy", "      Esc to clear again")],
])("%s is no running turn", (_, rows) => expect(read(rows).state).toBe("idle"));

test("without colour, a suggestion is no draft", () => {
  expect(read(inputBox('Try "tidy the cart"'))).toMatchObject({ state: "idle", draft: undefined });
});

test.each([
  ["menu", [...PICTURE, " Pick a style", "", " ❯ 1. Dark", "   2. Light", "", DASHES, " 1  let a;", DASHES]],
  ["menu", [...PICTURE, " Some notes", "", " Press Enter to continue…"]],
  ["login", [...PICTURE, " Select login method:", "", " ❯ 1. A plan", "", "   2. A key"]],
  ["login", [...PICTURE, " Open this to sign in", "", "https://example.com/a", "", " Paste code here if prompted >"]],
  ["menu", ["❯ /help", RULE, "  Commands:", "  ❯ /clear", "    Start anew"]],
  ["plan", [RULE, " Exit plan mode?", "", "  ❯ 1. Yes", "    2. No"]],
  [
    "plan",
    [
      " 9. Ship it",
      DASHES,
      "",
      " Would you like to proceed?",
      "",
      " ❯ 1. Yes, auto-accept edits",
      "   2. Yes, manually approve edits",
    ],
  ],
])("a page is a %s (%#)", (kind, rows) => expect(read(rows)).toMatchObject({ state: "blocked", kind }));

test("a command cannot pass for a plan by its words", () => {
  const command = "say manually approve edits";
  const options = [" ❯ 1. Yes", `   2. Yes, and don’t ask again for: ${command}`, "   3. No"];
  const rows = [RULE, " Bash command", DASHES, ` ${command}`, DASHES, " Do you want to proceed?", ...options];
  expect(read(rows)).toMatchObject({ kind: "permission", dialog: { subject: command } });
});
