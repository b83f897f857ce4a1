import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readLayout } from "../../../src/agents/kit/general/index.js";
import { parseRows } from "../../../src/agents/kit/rows.js";
import { screens } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const RULE = "─".repeat(40);
const snapshotOf = (rows, more = {}) => ({
  version: 1,
  cols: 80,
  rows: 24,
  command: "goose",
  processes: [["goose"]],
  title: "",
  screen: rows.join("\n"),
  ...more,
});
const read = (rows, more) => readLayout(parseRows(rows.join("\n")), snapshotOf(rows, more));
const INPUT = [RULE, "> ", RULE, "  model · ~/shop"];

describe("dialogs", () => {
  test.each([
    ["numbers in brackets", ["Run this?", "→ [1] Approve once", "  [2] Approve for the session", "  [3] Reject"]],
    ["radio buttons", ["◆  May the tool run?", "│  ● Allow", "│  ○ Always Allow", "│  ○ Deny", "└"]],
    [
      "a pointer in a box",
      ["╭──────────╮", "│ Go on?   │", "│ > Continue (tab) │", "│   No, stop (esc) │", "╰──────────╯"],
    ],
    [
      "a row of buttons",
      ["│ rm -rf build │", "│  Allow    Allow for Session    Deny  │", "│ ←/→ choose • enter confirm │"],
    ],
    [
      "keys after the labels",
      ["Run this command?", "Not listed: make", " → Run (once) (y)", "   Run all (shift+tab)", "   Skip (esc or n)"],
    ],
    ["hotkeys", ["Approve the call?", "[y] Approve [n] Deny"]],
    ["a letter", ["make clean", "Run shell command? (Y)es/(N)o/(D)on't ask again [Yes]:"]],
    ["a panel below", ["Proceed?", "▸ 1. Yes", "  2. No", "", "esc goes back", "", "  2 tasks", "  ◻ Write tests"]],
  ])("%s", (_, rows) => {
    const { state, kind, dialog, evidence } = verdictOf(snapshotOf(rows));
    expect({ state, kind, evidence }).toEqual({ state: "blocked", kind: "permission", evidence: ["layout"] });
    expect(dialog).toMatchObject({ truncated: true, routine: false });
    expect(new Set(dialog.options.map(({ effect }) => effect))).toEqual(new Set(["allow_always", "deny"]));
  });

  test.each([
    ["a quotation", ["It asked:", "  ❯ 1. Yes", "    2. No", "  Enter to confirm", "That is all.", ...INPUT]],
    ["a numbered answer", ["Which one?", "● 1. Postgres", "  2. SQLite", "", "Tell me.", ...INPUT]],
    ["a prompt that wraps", ["> Run the tests and", "  stop at a failure", "", "⠹ Working"]],
    ["the wrapped hints of a turn", ["⠹ Working", "(enter for more,", "esc to cancel, tab)"]],
    ["a draft of two lines", [RULE, "> first line", "  second line", RULE, "  Enter to send · ↑↓ history"]],
    ["a list of completions", [RULE, "> /m", RULE, "❯ /model", "  /memory", "↑↓ navigate · enter select"]],
  ])("%s is none", (_, rows) => expect(read(rows).state).not.toBe("blocked"));
});

test.each([["⠹ Reading files"], ["⬡ Thinking… 172 tokens"], ["• Auditing (1m 12s • esc to interrupt)"]])(
  "%s above the input is work",
  (line) => expect(read([line, ...INPUT])).toMatchObject({ state: "working" }),
);

test("a spinner above a task list is work", () => {
  const tasks = Array.from({ length: 6 }, (_, at) => `    ◻ Task ${at}`);
  expect(read(["✻ Mending… (esc to interrupt · 3m 1s)", ...tasks, ...INPUT]).state).toBe("working");
});

test.each([
  ["login", ["   *", "", "Choose how to sign in:", "", "❯ 1. With a browser", "", "  2. With a key"]],
  ["login", ["   *", "", "Open the link to sign in.", "", "Paste the code here >"]],
  ["menu", ["   *", "", "Welcome. Read what it writes.", "", "Press any key to go on"]],
  ["trust", ["Do you trust this workspace?", "", "▶ [a] Trust it", "  [q] Quit"]],
])("a first-run page is a %s", (kind, rows) => expect(read(rows).dialog?.kind).toBe(kind));

test("an input line under a menu or an offer is not idle", () => {
  expect(read(["   Commands          esc", "   Switch model", ...INPUT]).state).toBe("unknown");
  expect(read([...INPUT, "Press Enter to open the offer"]).state).toBe("unknown");
});

test("an agent without a parser is idle only when its screen is known to hold still", () => {
  const stateWith = (changing) => verdictOf(snapshotOf(["An answer.", ...INPUT], { changing })).state;
  expect([undefined, true, false].map(stateWith)).toEqual(["unknown", "working", "idle"]);
});

describe("a release that changes its paint", () => {
  const changes = {
    rules: (screen) => screen.replaceAll("─", "═"),
    corners: (screen) => screen.replace(/[╭╮╰╯]/g, (corner) => "┌┐└┘"["╭╮╰╯".indexOf(corner)]),
    pointer: (screen) => screen.replace(/[❯›●](?=(?:\x1b\[[\d;]*m| ){1,6}\d\.)/g, "➤"),
    legend: (screen) => screen.replace(/to (?:cancel|confirm)/g, "when done"),
    heading: (screen) => screen.replace(/Do you want to proceed|Would you like to run the following command/, "Go on"),
    panel: (screen) => `${screen.trimEnd()}\n\n  3 jobs running\n  ◻ lint`,
  };
  const scenes = Object.entries(screens).filter(
    ([name, { expect: wanted }]) =>
      /^(?:claude|codex|gemini|opencode)\/.*80x24$/.test(name) && ["idle", "working", "blocked"].includes(wanted.state),
  );

  test.each(Object.entries(changes))("%s", (_, change) => {
    const misread = scenes.flatMap(([name, { snapshot, expect: wanted }]) => {
      const { state } = verdictOf({ ...snapshot, screen: change(snapshot.screen), agent_status: undefined });
      return state === wanted.state ? [] : [`${name}: ${state}`];
    });
    expect(misread.filter((line) => !line.endsWith("unknown"))).toEqual([]);
    expect(misread.length).toBeLessThan(scenes.length / 20);
  });
});

test("any rows get a reading, in which a dialog is never offered as whole", () => {
  const pieces = [
    "❯ ",
    "1. ",
    "2. ",
    "Yes",
    "No",
    "│",
    "╭─",
    "╰─",
    RULE,
    " ",
    "  ",
    "esc",
    "enter",
    "?",
    "\x1b[7m",
    "●",
    "[y/n]",
    "漢",
  ];
  const row = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 4 })), { maxLength: 6 })
    .map((parts) => parts.join(""));
  const cursor = fc.option(fc.record({ x: fc.nat(90), y: fc.nat(30), visible: fc.boolean() }), { nil: undefined });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 20 }), cursor, (rows, cursor) => {
      const { state, dialog } = read(rows, { cursor });
      expect(dialog?.truncated ?? false).toBe(state === "blocked");
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 1000) },
  );
});
