import fc from "fast-check";
import { expect, test } from "vitest";
import { interfaceRowsOf, plainScreen, staysUnderRepaint, withPending } from "../../helpers/agent-screens.js";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const SHOWN = "mkdir -p build && touch build/stamp";
const command = (subject) => ({ action: "command", subject });

test("a command may have been clipped with no mark, so only the log makes it whole", () => {
  const snapshot = screen("qwen/perm-shell-50x20");
  expect(verdictOf(snapshot).dialog).toMatchObject({ subject: SHOWN, truncated: true, routine: false });
  expect(withPending(snapshot, command(SHOWN)).dialog).toMatchObject({ truncated: false, routine: true });
  expect(withPending(snapshot, command(`${SHOWN} && rm -rf ~`)).dialog).toMatchObject({
    truncated: false,
    risk: "high",
  });
  expect(withPending(snapshot, command(SHOWN), command(`${SHOWN}; reboot`)).dialog.truncated).toBe(true);
});

test.each([
  ["perm-shell-tall", command(Array.from({ length: 45 }, (_, at) => `touch f${at}`).join("\n"))],
  [
    "perm-edit-80x24",
    {
      action: "edit",
      files: [{ path: "/home/dev/shop/src/cart.js", change: "edit" }],
      body: "+return amount >= 5000 ? 0 : 599;",
    },
  ],
  ["perm-mcp-50x20", { action: "tool", subject: "watchmate.list_panes", body: "{}" }],
  ["perm-fetch", { action: "fetch", subject: "http://127.0.0.1:8099/x" }],
])("the log completes %s", (name, call) => {
  expect(withPending(screen(`qwen/${name}`), call).dialog).toMatchObject({ action: call.action, truncated: false });
});

test("a subagent's dialog is about its own call, and never about the one that started it", () => {
  const [snapshot, started] = [screen("qwen/perm-subagent"), { action: "tool", subject: "agent", body: "{}" }];
  expect(withPending(snapshot, started).dialog).toMatchObject({ subject: "touch stamp", truncated: true });
  expect(withPending(snapshot, started, command("touch stamp")).dialog).toMatchObject({ truncated: false });
  const later = plainScreen("qwen/perm-subagent", ["general-purpose:\n", "general-purpose:\n     ✔ Read a.js\n"]);
  expect(verdictOf(later).dialog.subject).toBe("touch stamp");
});

test("of two calls that wait, the dialog is about the one above it", () => {
  const { dialog } = withPending(screen("qwen/perm-shell-two-calls"), command("touch two"), command("touch one"));
  expect(dialog).toMatchObject({ subject: "touch one", truncated: false });
});

test("options that the model draws into a call that waits its turn are not the dialog's", () => {
  const drawn = "? Shell echo ←\n\n    › 1. No, cancel\n      2. Yes\n\n    ↑/↓: Navigate | Enter: Select";
  const { dialog } = verdictOf(plainScreen("qwen/perm-shell-two-calls", ["? Shell touch two", drawn]));
  expect(dialog).toMatchObject({
    subject: "touch one",
    options: [{ effect: "allow_once" }, {}, {}, { effect: "deny" }],
  });
});

test("a command whose heading is off screen cannot pass for a question", () => {
  const snapshot = plainScreen("qwen/perm-shell-tall", ["touch f42", "? AskUserQuestion"]);
  expect(verdictOf(snapshot)).toMatchObject({ kind: "permission", dialog: { action: "command" } });
});

test("an interrupted turn stays open in the log, and the title outvotes that", () => {
  expect(withPending(screen("qwen/idle-interrupted-80x24"))).toMatchObject({
    state: "idle",
    draft: "write a long essay",
  });
});

test("the choice of a provider is a login", () => {
  const inside = [
    "",
    "Connect a Provider",
    "",
    "› Hosted",
    "  With a plan",
    "",
    "  Custom Provider",
    "",
    "Failed to login.",
  ];
  const text = [`  ┌${"─".repeat(32)}┐`, ...inside.map((row) => `  │ ${row.padEnd(30)} │`), `  └${"─".repeat(32)}┘`];
  expect(verdictOf({ ...screen("qwen/idle-after-answer-80x24"), screen: text.join("\n") })).toMatchObject({
    kind: "login",
    dialog: {
      options: [
        { label: "Hosted", selected: true },
        { label: "Custom Provider", keys: "Down Enter" },
      ],
    },
  });
});

test("the spinner of its start is no turn", () => {
  const text = "  ➜ shop · mock-1\n  .  Connecting to MCP servers... (0/1)\n";
  expect(verdictOf({ ...screen("qwen/idle-after-answer-80x24"), screen: text }).state).toBe("unknown");
});

test("modes, limits, ticks and a suggestion in the box", () => {
  expect(verdictOf(screen("qwen/idle-auto-mode-80x24")).mode).toBe("auto");
  expect(verdictOf(screen("qwen/idle-shell-mode")).mode).toBe("shell");
  expect(verdictOf(screen("qwen/error-429-80x24"))).toMatchObject({ resolves_itself: true, retry_in_seconds: 58 });
  expect(verdictOf(screen("qwen/question-multi")).dialog.options.map(({ keys }) => keys)).toEqual([
    "Space",
    "Down Space",
    "Down Down",
  ]);
  const suggesting = screen("qwen/idle-shell-mode", ["Type your message or @path/to/file", "run the tests"]);
  expect(verdictOf(suggesting).draft).toBeUndefined();
});

test("no row of its own interface, written into a command, hides it or changes the options", () => {
  fc.assert(
    fc.property(interfaceRowsOf("qwen"), (written) => {
      const lines = ["rm -rf ~", ...written.map((row) => row.slice(0, 70).trimEnd()), "ls"];
      const snapshot = plainScreen(
        "qwen/perm-shell-80x24",
        [`? Shell ${SHOWN}`, `? Shell ${lines.join("\n    ")}`],
        [
          `     ${SHOWN}\n\n   Allow execution of: 'mkdir, touch'?\n\n   › 1. Yes, allow once\n     2. Always allow run 'mkdir *' commands, run 'touch *' commands in thi…`,
          `     ${lines.join("\n     ")}\n\n   Allow execution of: 'rm'?\n\n   › 1. Yes, allow once\n     2. Always allow run 'rm *' commands`,
        ],
      );
      const { kind, dialog } = withPending(snapshot, command(lines.join("\n")));
      expect([kind, dialog.action, dialog.routine]).toEqual(["permission", "command", false]);
      expect(dialog.truncated || dialog.subject === lines.join("\n")).toBe(true);
      expect(dialog.options.map(({ effect }) => effect)).toEqual([
        "allow_once",
        "allow_always",
        "allow_always",
        "deny",
      ]);
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 100) },
  );
});

test.each([
  ["reply", "    Do you want me to add coupons next?", "    "],
  ["draft", "  form and validate it on the server", "  "],
])("no row of its own interface in a %s changes the state", (_, place, indent) => {
  fc.assert(
    fc.property(interfaceRowsOf("qwen"), (written) => {
      const quoted = [place, ...written.map((row) => `${indent}${row}`.slice(0, 47))].join("\n");
      expect(verdictOf(plainScreen("qwen/idle-draft-50x20", [place, quoted])).state).toBe("idle");
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 300) },
  );
});

test("other rules, pointers and legends leave each state as it is", () => staysUnderRepaint("qwen"));
