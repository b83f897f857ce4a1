import fs from "node:fs";
import path from "node:path";
import { describe, test } from "vitest";
import { MAX_AUDIT_BYTES } from "../../src/store/audit.js";
import { auditEntry } from "../../src/store/audit-entry.js";
import { claudeWithDraft, screen } from "../helpers/screens.js";
import { pasted, supervise } from "../helpers/supervisor.js";

const IDLE = "claude/idle-after-answer-80x24";
const WORKING = "claude/working-thinking-80x24";
const PASTE_END = "\x1b[201~";
const LABEL = "[Pasted text #1 +39 lines]";

describe.concurrent("text", () => {
  test.for([
    ["quoting: a leading dash and a final semicolon", "-R then stop;", "-R then stop;"],
    ["long text: 50 KB with tabs and newlines", "-é\tline\n".repeat(6000).trim(), "-é\tline\n".repeat(6000).trim()],
    ["CRLF", "one\r\ntwo\r\n", "one\ntwo"],
    ["a final @path", "read @src/ca", "read @src/ca "],
    ["a final backslash", "C:\\", "C:\\ "],
  ])("%s", async ([, text, arrives], t) => {
    const { nudge, received } = await supervise(t, IDLE, [PASTE_END, claudeWithDraft(LABEL)], ["\r", WORKING]);
    t.expect(await nudge({ text })).toMatchObject({ outcome: "submitted", verdict: { state: "working" } });
    t.expect(received()).toBe(`${pasted(arrives)}\r`);
  });

  test("interruption: a working agent gets the text queued, and no Escape", async (t) => {
    const { nudge, received } = await supervise(
      t,
      WORKING,
      [PASTE_END, claudeWithDraft("also VAT", { working: true })],
      ["\r", WORKING],
    );
    t.expect(await nudge({ text: "also VAT" })).toMatchObject({ outcome: "queued" });
    t.expect(received()).toBe(`${pasted("also VAT")}\r`);
  });

  test("Enter swallowed: it is repeated while the box holds exactly our text", async (t) => {
    const { nudge, received } = await supervise(t, IDLE, [PASTE_END, claudeWithDraft("go on")], ["\r\r", WORKING]);
    t.expect(await nudge({ text: "go on" })).toMatchObject({ outcome: "submitted" });
    t.expect(received()).toBe(`${pasted("go on")}\r\r`);
  });

  test.for([
    ["draft clobbered: a person types while we paste", [[PASTE_END, claudeWithDraft("no, go on")]]],
    ["accidental approval: a dialog opens after the paste", [[PASTE_END, "claude/perm-bash-80x24"]]],
  ])("%s", async ([, steps], t) => {
    const { nudge, received } = await supervise(t, WORKING, ...steps);
    t.expect(await nudge({ text: "go on" })).toMatchObject({ outcome: "unconfirmed" });
    t.expect(received()).toBe(pasted("go on"));
  });

  test("unsafe retry: Enter is not repeated once a person types", async (t) => {
    const steps = [
      [PASTE_END, claudeWithDraft("go on")],
      ["\r", claudeWithDraft("go on, but")],
    ];
    const { nudge, received } = await supervise(t, IDLE, ...steps);
    t.expect(await nudge({ text: "go on" })).toMatchObject({ outcome: "unconfirmed" });
    t.expect(received()).toBe(`${pasted("go on")}\r`);
  });

  test("a slash command is not entered while another one is highlighted", async (t) => {
    const popup = screen("opencode/menu-slash", [/m\/(?=\x1b)/, "m/ex"]);
    const { nudge, received } = await supervise(t, "opencode/idle-after-answer-80x24", [PASTE_END, popup]);
    t.expect(await nudge({ command: "/ex" })).toMatchObject({ outcome: "unconfirmed", verdict: { draft: "/ex" } });
    t.expect(received()).toBe(pasted("/ex"));
  });

  test("a slash command has its own argument", async (t) => {
    const { nudge, received } = await supervise(t, IDLE, [PASTE_END, claudeWithDraft("/compact")], ["\r", WORKING]);
    t.expect(await nudge({ command: "compact" })).toMatchObject({ outcome: "submitted" });
    t.expect(received()).toBe(`${pasted("/compact ")}\r`);
  });

  test("two senders in two processes take turns", async (t) => {
    const turn = [
      [PASTE_END, claudeWithDraft(LABEL)],
      ["\r", IDLE],
    ];
    const { box, pane, received } = await supervise(t, IDLE, ...turn, ...turn);
    await Promise.all(["one", "two"].map((text) => box.call("nudge_pane", { pane, text })));
    t.expect(received().split("\r").sort()).toEqual(["", pasted("one"), pasted("two")]);
  });
});

describe.concurrent("refusals send nothing", () => {
  test.for([
    ["draft clobbered", "claude/idle-draft-80x24", { text: "hello" }, "draft"],
    ["an unknown screen", { ...screen(IDLE), screen: "Something new\n" }, { text: "hello" }, "unknown_screen"],
    ["Enter on an unknown screen", { ...screen(IDLE), screen: "Something new\n" }, { keys: "Enter" }, "policy"],
    ["a view without an input box", "claude/idle-transcript-view-80x24", { text: "hello" }, "unknown_screen"],
    ["a leading !", IDLE, { text: " !ls" }, "unsafe_text"],
    ["a leading /", IDLE, { text: "/exit" }, "unsafe_text"],
    ["the end of a paste", IDLE, { text: `a${PASTE_END}\r` }, "unsafe_text"],
    ["an agent in shell mode", "opencode/idle-shell-mode", { text: "ls" }, "shell"],
    ["a shell command by keys", IDLE, { keys: "! l s Enter" }, "shell"],
    ["a mode switch by key", IDLE, { keys: "BTab" }, "policy"],
    ["a command that widens access", IDLE, { command: "/add-dir /" }, "policy"],
    ["a word as a key", IDLE, { keys: "yes" }, "usage"],
    ["two things at once", IDLE, { text: "a", keys: "b" }, "usage"],
    ["an answer to a dialog that has gone", IDLE, { keys: "1", dialog_id: "0000000000" }, "no_dialog"],
  ])("%s", async ([, scene, args, code], t) => {
    const { nudge, received } = await supervise(t, scene);
    await t.expect(nudge(args)).rejects.toMatchObject({ code });
    t.expect(received()).toBe("");
  });

  test.for([
    ["copy_mode", ["copy-mode"]],
    ["input_off", ["select-pane", "-d"]],
    ["synchronized", ["set", "-w", "synchronize-panes", "on"]],
  ])("%s", async ([code, command], t) => {
    const { box, nudge, received } = await supervise(t, IDLE);
    await box.tmux(...command);
    for (const args of [{ text: "hello" }, { keys: "Enter" }])
      await t.expect(nudge(args)).rejects.toMatchObject({ code });
    t.expect(received()).toBe("");
  });
});

describe.concurrent("other programs", () => {
  test("wrong pane: a shell needs allow_shell, an empty line, a safe command and the owner's consent", async (t) => {
    const { box, nudge } = await supervise(t, IDLE);
    const pane = await box.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "bash", "--norc");
    const shown = () => box.tmux("capture-pane", "-p", "-t", pane);
    await t.expect.poll(shown).toMatch(/[$#]\s*$/);
    await t.expect(nudge({ pane, text: "touch a" })).rejects.toMatchObject({ code: "shell" });
    await t.expect(nudge({ pane, text: "rm -rf a", allow_shell: true })).rejects.toMatchObject({ code: "policy" });
    await t.expect(nudge({ pane, text: "./a.py", allow_shell: true })).rejects.toMatchObject({ code: "policy" });
    box.writeConfig("policy: { shells: true }");
    t.expect(await nudge({ pane, text: "read -p 'Go? [y/N] ' a; echo \"got $a\";", allow_shell: true })).toMatchObject({
      outcome: "sent",
    });
    await t.expect.poll(async () => (await box.call("check_pane", { pane })).waiting_for).toBe("Go? [y/N]");
    await nudge({ pane, keys: "y Enter l s", allow_shell: true });
    await t.expect.poll(shown).toMatch(/got y\n.* ls/);
    await t.expect(nudge({ pane, text: "touch a", allow_shell: true })).rejects.toMatchObject({ code: "draft" });
    box.writeConfig("policy: { shells: false }");
    await t.expect(nudge({ pane, keys: "Enter", allow_shell: true })).rejects.toMatchObject({ code: "policy" });
  });

  test("vim gets an Escape before an ex command, and none before text", async (t) => {
    const { box, nudge, received } = await supervise(t, "other/vim-insert");
    box.writeConfig("policy: { shells: true }");
    for (const text of ["hello", ":w"]) await nudge({ text, allow_shell: true });
    t.expect(received()).toBe(`${pasted("hello")}\r\x1b:${pasted("w")}\r`);
  });
});

describe.concurrent("the audit log", () => {
  const entriesOf = (file) =>
    fs
      .readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => auditEntry.parse(JSON.parse(line)));

  test("continues a version 1 log with nudges and refusals, masked, and rotates it", async (t) => {
    const { box, pane, nudge, answer } = await supervise(t, "claude/perm-bash-80x24", ["4", IDLE]);
    const file = box.write("state/audit.jsonl", fs.readFileSync("test/fixtures/panes/audit-v1.jsonl"));
    await t.expect(nudge({ text: "use PASSWORD=hunter2hunter2" })).rejects.toThrow("Refused");
    await answer({ option: "No" });
    t.expect(entriesOf(file)).toMatchObject([
      { outcome: "refused", code: "policy" },
      { outcome: "answered", sent: ["1"] },
      {
        pane,
        outcome: "refused",
        code: "dialog_open",
        sent: [],
        request: { text: t.expect.not.stringContaining("hunter2") },
      },
      { pane, version: 2, outcome: "intended", sent: [], effect: "deny", rule: "policy.deny" },
      { pane, version: 1, outcome: "answered", sent: ["4"], dialog: { subject: "npm install --save-dev vitest" } },
    ]);
    fs.truncateSync(file, MAX_AUDIT_BYTES);
    await t.expect(nudge({ pane: "%99", text: "hello" })).rejects.toThrow("no pane");
    t.expect(entriesOf(file)).toMatchObject([{ pane: "%99", code: "not_found" }]);
    const kept = () => fs.readdirSync(path.dirname(file)).filter((name) => /^audit\.\d/.test(name));
    const rotate = (target) => {
      fs.truncateSync(file, MAX_AUDIT_BYTES);
      return t.expect(nudge({ pane: target, text: "hello" })).rejects.toThrow("no pane");
    };
    await rotate("%98");
    t.expect(kept()).toEqual(["audit.1.jsonl", "audit.2.jsonl"]);
    fs.utimesSync(path.join(box.home, "state/audit.1.jsonl"), new Date(), new Date(Date.now() - 91 * 86_400_000));
    await rotate("%97");
    t.expect(kept()).toEqual(["audit.2.jsonl", "audit.3.jsonl"]);
    await t.expect(nudge({ pane: "%97", text: "hello" })).rejects.toThrow("no pane");
    t.expect(entriesOf(file)).toHaveLength(1);
  });

  test("nothing is sent when it cannot be written", async (t) => {
    const { box, nudge, received } = await supervise(t, IDLE);
    box.write("state/audit.jsonl/in-the-way", "");
    await t.expect(nudge({ text: "hello" })).rejects.toMatchObject({ code: "file" });
    t.expect(received()).toBe("");
  });
});
