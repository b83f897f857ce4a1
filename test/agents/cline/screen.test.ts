import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { plainText } from "../../../src/agents/kit/rows.js";
import { paneContext } from "../../../src/channels/context.js";
import { survey } from "../../../src/panes/find.js";
import { screen, screens } from "../../helpers/screens.js";
import { DOWN, pasted, supervise } from "../../helpers/supervisor.js";
import { verdictOf } from "../../helpers/verdict.js";

const SHELL = "cline/perm-shell-80x24";
const COMMAND = "mkdir -p build && touch build/stamp";
const logOf = (running, ...pending) => ({ session: "s", running, logs_pending: true, updated_ms: Date.now(), pending });
const command = (subject, id = subject) => ({ id, tool: "run_commands", action: "command", subject });
const dialogWith = (snapshot, ...calls) =>
  verdictOf({ ...snapshot, cwd: "/home/dev/shop", log: logOf(true, ...calls) }).dialog;

test("a command is whole only by the log, which may hold more than the screen", () => {
  expect(verdictOf(screen(SHELL)).dialog).toMatchObject({ truncated: true, routine: false });
  expect(dialogWith(screen(SHELL), command(COMMAND))).toMatchObject({ truncated: false, routine: true });
  expect(dialogWith(screen(SHELL), command(`${COMMAND}\nrm -rf ~`))).toMatchObject({ truncated: false, risk: "high" });
  expect(dialogWith(screen(SHELL), command("ls")).truncated).toBe(true);
});

test("rows that are drawn over each other are not taken for another call", () => {
  expect(dialogWith(screen(SHELL), command(COMMAND), command("ls")).truncated).toBe(false);
  expect(dialogWith(screen(SHELL), command(COMMAND), command("rm -rf ~\nls")).truncated).toBe(true);
});

test("a screen that looks idle is working when it moves, or when the log says so", () => {
  const idle = screen("cline/idle-after-answer-80x24");
  expect(verdictOf({ ...idle, changing: true }).state).toBe("working");
  expect(verdictOf({ ...idle, log: logOf(true) }).state).toBe("working");
  expect(verdictOf({ ...idle, changing: true, log: logOf(false) }).state).toBe("idle");
});

test("an advertisement is named, and an input box without the keyboard is not idle", () => {
  expect(verdictOf(screen("cline/firstrun-promo-80x24")).dialog.subject).toBe("Try ClinePass");
  const idle = screen("cline/idle-after-answer-80x24");
  expect(verdictOf({ ...idle, cursor: { x: 30, y: 5, visible: true } }).state).toBe("unknown");
});

test("no row of its own interface, written by the model, turns an approval into anything else", () => {
  const rows = Object.entries(screens)
    .filter(([name]) => name.startsWith("cline/"))
    .flatMap(([, { snapshot }]) => plainText(snapshot.screen).split("\n"));
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...new Set(rows)), { maxLength: 5 }), (written) => {
      const text = ["ls", ...written.map((row) => ` ${row.trim()}`)].join("\n");
      expect(verdictOf(screen(SHELL, [COMMAND, text]))).toMatchObject({
        kind: "permission",
        dialog: { truncated: true, options: [{ keys: "y" }, { keys: "n" }] },
      });
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 500) },
  );
});

test.each([
  ["heavy rules", (text) => text.replaceAll("─", "━")],
  ["another pointer", (text) => text.replaceAll("❯", "›").replace(/>(?=\S* \S*Postgre)/, "▸")],
  ["no colours", plainText],
  ["a panel below", (text) => `${text.trimEnd()}\n\n  2 tasks (1 done, 1 open)`],
])("with %s, the states stay", (_, change) => {
  for (const [name, { snapshot, expect: wanted }] of Object.entries(screens).filter(([name]) =>
    name.startsWith("cline/"),
  ))
    expect(verdictOf({ ...snapshot, screen: change(snapshot.screen) }).state, name).toBe(wanted.state);
});

describe.concurrent("in a pane", () => {
  test("an approval that opens after the last look holds a key back", async (t) => {
    const { box, received } = await supervise(t, SHELL);
    const context = paneContext(await box.context());
    const [pane] = (await survey(context)).panes;
    const send = (key, row) => pane.multiplexer.send(pane, { key, unlessShowing: [row] }, context);
    t.expect([await send("Enter", " Cline needs permission"), await send("x", "needs permission")]).toEqual([
      false,
      true,
    ]);
    await t.expect.poll(received).toBe("x");
  });

  test("an arrow does not make Enter a denial", async (t) => {
    const { answer, received } = await supervise(t, SHELL);
    await t.expect(answer({ keys: "Right Enter" })).rejects.toThrow(/no known effect/);
    t.expect(received()).toBe("");
  });

  test("an answer is typed, since its field ignores a paste", async (t) => {
    const question = screen("cline/question-80x24");
    const at = (...rows) => ({
      ...question,
      screen: plainText(question.screen).replace(/ +> PostgreSQL\n.*\n.*/, rows.join("\n")),
    });
    const { answer, received } = await supervise(
      t,
      question,
      [DOWN, at("    PostgreSQL", "  > SQLite", "    Type a response...")],
      [DOWN, at("    PostgreSQL", "    SQLite", "  > Type a response...")],
      ["Neither", at("    PostgreSQL", "    SQLite", "  > Neither|")],
      ["\r", "cline/idle-after-answer-80x24"],
    );
    t.expect(await answer({ answer: "Neither" })).toMatchObject({ outcome: "answered" });
    t.expect(received()).toBe(`${DOWN}${DOWN}Neither\r`);
  });

  test("its label for a long paste counts as the text", async (t) => {
    const working = "cline/working-streaming-80x24";
    const labelled = screen(working, ["Ask anything...", "[1 2 3 4 5... Pasted +5 lines]"]);
    const { nudge, received } = await supervise(t, working, ["\x1b[201~", labelled], ["\r", working]);
    t.expect(await nudge({ text: "1\n2\n3\n4\n5" })).toMatchObject({ outcome: "queued" });
    t.expect(received()).toBe(`${pasted("1\n2\n3\n4\n5")}\r`);
  });
});
