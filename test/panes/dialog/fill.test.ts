import { describe, expect, test } from "vitest";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const withCalls = (snapshot, ...calls) =>
  verdictOf({
    ...snapshot,
    cwd: "/home/dev/shop",
    log: {
      session: "s",
      running: true,
      logs_pending: true,
      updated_ms: 0,
      pending: calls.map((call, at) => ({ id: `c${at}`, tool: "t", ...call })),
    },
  }).dialog;

const TALL = screen("claude/perm-bash-tall-80x24");
const tallCommand = (start) => ({ action: "command", subject: `${start}\n${verdictOf(TALL).dialog.subject}` });
const rates = (value) => Array.from({ length: 80 }, (_, at) => `export const RATE_${at} = ${value(at)};`).join("\n");
const write = (path, body = rates((at) => 100 + 7 * at)) => ({
  action: "edit",
  files: [{ path, change: "write" }],
  body,
});

describe("the pending call", () => {
  test("gives the part of a command that is off screen, and the risk follows it", () => {
    expect(withCalls(TALL, tallCommand("rm -rf ~/notes; python3 - <<'PY'"))).toMatchObject({
      truncated: false,
      risk: "high",
      subject: expect.stringMatching(/^rm -rf/),
    });
  });

  test.each([
    ["disagrees with the screen", [{ action: "command", subject: "ls" }]],
    ["has a rival that fits too", [tallCommand("a"), tallCommand("b")]],
    ["was not read in full", [{ ...tallCommand("a"), partial: true }]],
  ])("is not used when it %s", (_, calls) => expect(withCalls(TALL, ...calls).truncated).toBe(true));

  test("never replaces a whole command by a longer one", () => {
    const longer = { action: "command", subject: "npm install --save-dev vitest && make" };
    expect(withCalls(screen("claude/perm-bash-80x24"), longer).subject).toBe("npm install --save-dev vitest");
  });

  test.each([
    ["gemini/perm-write-80-lines", "src/g2.js"],
    ["opencode/perm-write-80-lines", "src/rates.js"],
  ])("gives %s its full path and content, if both agree", (name, file) => {
    const path = `/home/dev/shop/${file}`;
    const filled = withCalls(screen(name), write(path), write("/home/dev/shop/other.js"));
    expect(filled).toMatchObject({ truncated: false, subject: path, detail: write(path).body });
    expect(withCalls(screen(name), write(path, "export const OTHER = 1;")).truncated).toBe(true);
  });

  test("gives all of a plan, and two plans that start alike have two ids", () => {
    const shown = verdictOf(screen("claude/plan-30-steps")).dialog;
    const plan = (last) => ({ action: "plan", body: `# ${shown.subject}\n${shown.detail}\n30. ${last}` });
    const [first, second] = ["Tag it", "Push it"].map((last) => withCalls(screen("claude/plan-30-steps"), plan(last)));
    expect(first).toMatchObject({ truncated: false, detail: expect.stringContaining("30. Tag it") });
    expect(first.id).not.toBe(second.id);
  });

  test("confirms a dialog that only its layout shows", () => {
    const rows = [
      "Shall I?",
      "",
      "    git status",
      "",
      "◆ 1. Yes",
      "  2. Yes, for good",
      "  3. No",
      "",
      "return picks",
    ];
    const changed = { ...screen("claude/perm-bash-80x24"), screen: rows.join("\n") };
    const dialog = withCalls(changed, { action: "command", subject: "git status" });
    expect(dialog).toMatchObject({ subject: "git status", truncated: false });
    expect(dialog.options.map(({ effect }) => effect)).toEqual(["allow_once", "allow_always", "deny"]);
    expect(withCalls(changed, { action: "command", subject: "git" }).truncated).toBe(true);
  });
});

describe("what an approval grants", () => {
  const codex = (heading, ...body) =>
    verdictOf({
      ...screen("codex/perm-exec-80x24"),
      screen: [
        "• On it.",
        "",
        "",
        `  ${heading}`,
        "",
        ...body.map((line) => `  ${line}`),
        "",
        "\x1b[1;7m› 1. Yes, proceed (y)\x1b[0m",
        "  2. No, and tell Codex what to do differently (esc)",
        "",
        "  Press enter to confirm or esc to cancel",
      ].join("\n"),
    }).dialog;

  test("input for a terminal is a command, and never routine", () => {
    expect(codex("Would you like to send input to terminal 7?", 'Input: "ls\\n"')).toMatchObject({
      subject: "ls",
      routine: false,
    });
    expect(codex("Would you like to send input to terminal 7?", 'Input: "sudo reboot\\n"').risk).toBe("high");
  });

  test("a permission rule above a harmless command is shown and rated", () => {
    expect(codex("Would you like to run the following command?", "Permission rule: network", "", "$ ls")).toMatchObject(
      {
        risk: "high",
        detail: expect.stringContaining("network"),
      },
    );
  });

  test("an unknown heading is cut off", () => {
    expect(codex("Would you like to launch this elsewhere?", "$ ls").truncated).toBe(true);
    expect(verdictOf(screen("claude/perm-bash-80x24", ["Bash command", "Remote job"])).dialog.truncated).toBe(true);
  });

  test("a patch that deletes a file says so", () => {
    expect(verdictOf({ ...screen("codex/perm-delete-outside"), cwd: "/home/dev/shop" }).dialog).toMatchObject({
      risk: "high",
      detail: expect.stringContaining("Deleted"),
    });
  });

  test.each([
    ["Don't ask again", "allow_always"],
    ["No need to confirm these", "allow_always"],
    ["Skip permission checks", "allow_always"],
    ["Continue without asking", "allow_always"],
    ["Yes, and stop asking", "allow_always"],
    ["No, and block this host in the future", "deny"],
  ])("the label %s is %s", (label, effect) => {
    const { dialog } = verdictOf(screen("gemini/perm-shell-80x24", ["Allow for this session", label]));
    expect(dialog.options[1]).toMatchObject({ label, effect });
  });

  test.each([
    ["Acknowledge and Enable", "allow_always", "may do"],
    ["Use AI Credits - Continue", "allow_once", "money"],
    ["Revert code changes", "allow_once", "discards"],
  ])("the menu entry %s is rated", (label, effect, reason) => {
    const { dialog } = verdictOf(screen("gemini/menu-model-80x24", [/Auto(?=[ \x1b])/, label]));
    expect(dialog).toMatchObject({ risk: "high", risk_reason: expect.stringContaining(reason) });
    expect(dialog.options[0].effect).toBe(effect);
  });
});

describe("access to a folder outside the project", () => {
  const access = screen("opencode/perm-external-dir");
  const read = { action: "read", files: [{ path: "/home/dev/notes/todo.md", change: "read" }] };
  const deletion = { action: "command", subject: "rm -rf /home/dev/notes" };

  test.each([
    ["a read", [read], { action: "read", risk: "medium", routine: false }],
    ["a deletion", [deletion], { risk: "high", subject: deletion.subject }],
    ["a write", [write("/home/dev/notes/todo.md")], { action: "edit", routine: false }],
    ["one of two calls", [read, deletion], { routine: false }],
    ["an unknown call", [], { routine: false }],
  ])("is judged as %s", (_, calls, expected) =>
    expect({ routine: false, ...withCalls(access, ...calls) }).toMatchObject(expected),
  );
});
