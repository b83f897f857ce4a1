import { describe, expect, test } from "vitest";
import { searchFiles } from "../../../src/agents/kit/tool-calls.js";
import { workFolder } from "../../../src/panes/processes/foreground.js";
import { verdictOf } from "../../helpers/verdict.js";

const drawn = (agent, text) => ({
  version: 1,
  cols: 100,
  rows: 30,
  command: agent,
  processes: [[agent]],
  title: "",
  cwd: "/home/dev/shop",
  screen: text,
});
const codex = (command, reason = "May I?") =>
  drawn(
    "codex",
    `› Go on.\n\n\n  Would you like to run the following command?\n\n  Reason: ${reason}\n\n  $ ${command}\n\n› 1. Yes, proceed (y)\n  2. No, and tell Codex what to do differently (esc)\n\n  Press enter to confirm or esc to cancel`,
  );
const claude = (heading, body, question) =>
  drawn(
    "claude",
    [
      "─".repeat(100),
      heading,
      "╌".repeat(100),
      body,
      "╌".repeat(100),
      question,
      " ❯ 1. Yes\n   2. No\n\n tab to amend · esc to cancel",
    ].join("\n"),
  );
const logged = (snapshot, ...calls) => {
  const pending = calls.map((call, at) => ({ id: `c${at}`, tool: "t", action: "command", ...call }));
  return verdictOf({ ...snapshot, log: { session: "s", running: true, logs_pending: true, updated_ms: 0, pending } })
    .dialog;
};

describe("the folder that a call names", () => {
  test.each([
    ["echo x > notes.txt", "/home/dev/shop/docs", "medium", true],
    ["touch ../a", "docs", "medium", true],
    ["echo x > notes.txt", "/home/dev/other", "medium", false],
    ["git commit -am x", "../other", "medium", false],
    ["npm test", "~/other", "medium", false],
    ["npm test", "/home/dev", "medium", false],
    ["ls", "/home/dev/other", "low", true],
    ["rm notes.txt", "/home/dev/other", "high", false],
    ["echo b > ci.yml", ".github/workflows", "high", false],
  ])("%s in %s is %s", (subject, cwd, risk, routine) =>
    expect(logged(codex(subject), { subject, cwd })).toMatchObject({ risk, routine }),
  );

  const subject = "touch a";
  test("is told to whoever approves, unless it is the agent's own", () => {
    expect(logged(codex(subject), { subject, cwd: "../other" }).detail).toMatch(/^It runs in \/home\/dev\/other\./);
    expect(logged(codex(subject), { subject, cwd: "/home/dev/shop" }).detail).toBe("Reason: May I?");
  });

  test.each([
    ["is computed by a script", [{ subject, partial: true }], false],
    ["is known of a call that was not read in full", [{ subject, partial: true, cwd: "/home/dev/shop" }], true],
    ["differs between two like calls", [{ subject }, { subject, cwd: "/home/dev/other" }], false],
    ["is in no call of the log", [], false],
    ["is that of a command which a hook rewrote", [{ subject: "touch b", cwd: "/home/dev/shop" }], true],
  ])("when it %s", (_, calls, routine) => expect(logged(codex(subject), ...calls).routine).toBe(routine));
});

const PROCEED = " Do you want to proceed?";
test.each([
  ["a plain command", claude(" Bash command", " git commit -m x", PROCEED), true],
  [
    "a rule that asks",
    claude(" Bash command", " git commit -m x", ` Rule Bash(git commit:*) from user settings says to ask.\n${PROCEED}`),
    false,
  ],
  [
    "a hook that asks",
    claude(" Bash command", " touch a", ` │ Hook PreToolUse:Bash requires confirmation for this command:\n${PROCEED}`),
    false,
  ],
  [
    "a rule that asks for an edit",
    claude(
      " Edit file\n a.txt",
      " 1 +b",
      " Rule Edit(a.txt) from user settings says to ask.\n Do you want to make this edit to a.txt?",
    ),
    false,
  ],
  ["a way out of the sandbox", claude(" Bash command · unsandboxed", " npm test", PROCEED), false],
  [
    "a rule that prompts",
    codex("git commit -m x", "`/bin/bash -lc 'git commit -m x'` requires approval by policy"),
    false,
  ],
])("what the owner set in the agent itself is respected: %s", (_, snapshot, routine) =>
  expect(verdictOf(snapshot).dialog).toMatchObject({ routine, truncated: false }),
);

test("the edit of a notebook is about the notebook", () => {
  const snapshot = claude(
    " Edit notebook\n /home/dev/shop/n.ipynb\n Delete cell for cell c1",
    "  1 1",
    " Do you want to delete this cell from n.ipynb?",
  );
  expect(verdictOf(snapshot).dialog).toMatchObject({
    action: "edit",
    subject: "/home/dev/shop/n.ipynb",
    routine: true,
  });
});

test.each([
  ["*.ts", "medium"],
  [".env*", "high"],
])("a search of the files %s in another folder is %s", (only, risk) => {
  const snapshot = claude(" Read file", ' Search(pattern: "KEY", path: "/home/dev/other")', PROCEED);
  expect(logged(snapshot, searchFiles("KEY", "/home/dev/other", only))).toMatchObject({ risk, truncated: false });
});

test.each([
  ['Search(pattern: "KEY", path: "/home/dev/.ssh")', "high", false],
  ['Search(pattern: "KEY", path: "~/other")', "medium", false],
  ['Browse(folder: "/home/dev/.ssh")', "medium", false],
  ["Read(/home/dev/other/.env · lines 1-20)", "high", false],
  ["Read(/home/dev/other/notes.md · lines 1-20)", "medium", false],
  ["Read(/usr/include/stdio.h · lines 1-20)", "low", true],
])("with no log, %s is %s", (call, risk, routine) =>
  expect(verdictOf(claude(" Read file", ` ${call}`, PROCEED)).dialog).toMatchObject({ risk, routine }),
);

test.each([
  ["codex -C ../api", "/home/dev/api"],
  ["codex -C/srv/api", "/srv/api"],
  ["codex resume --cd=api", "/home/dev/shop/api"],
  ["codex -c model=a -- -C ../api", "/home/dev/shop"],
  ["claude -C ../api", "/home/dev/shop"],
])("%s works in %s", (line, folder) => {
  const argv = line.split(" ");
  const foreground = { processes: [{ pid: 7, argv }], program: { name: argv[0], role: "agent" }, agentPid: 7 };
  expect(workFolder("/home/dev/shop", foreground)).toBe(folder);
});

test.each([
  ["git log", true],
  ["touch a", false],
])("while the agent should only plan, whether %s is routine is %s", (subject, routine) => {
  const pending = [{ id: "c", tool: "Bash", action: "command", subject }];
  const log = { session: "s", running: true, logs_pending: true, planning: true, updated_ms: 0, pending };
  expect(verdictOf({ ...claude(" Bash command", ` ${subject}`, PROCEED), log }).dialog.routine).toBe(routine);
});
