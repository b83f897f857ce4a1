import fs from "node:fs";
import path from "node:path";
import { describe, test } from "vitest";
import { runTool } from "../../../src/core/tool.js";
import { readAudit } from "../../../src/store/audit-history.js";
import { nudgePane } from "../../../tools/nudge-pane.js";
import { claudeWithDraft, screen } from "../../helpers/screens.js";
import { pasted, supervise } from "../../helpers/supervisor.js";

const [IDLE, WORKING, ASKS] = [
  "claude/idle-after-answer-80x24",
  "claude/working-thinking-80x24",
  "claude/perm-bash-80x24",
];
const as = (program, name) => ({ ...screen(name), command: program, processes: [[program]] });
const drawn = (program, ...rows) => ({
  ...as(program, IDLE),
  title: "",
  screen: rows.join("\n"),
  cursor: { x: 0, y: rows.length - 1 },
});
const auditOf = async (box) => (await readAudit({ stateDir: box.env.WATCHMATE_STATE_DIR })).entries;

describe.concurrent("allow_shell is no way round the policy", () => {
  test.for([
    ["a known agent's dialog", as("myagent", "gemini/perm-shell-80x24")],
    ["a dialog by layout", drawn("myagent", "Run rm -rf data?", "→ Approve", "  Reject", "enter select")],
    ["a letter that runs something", drawn("myagent", "rm -rf data", "Run this command? [y/n]")],
  ])("%s under an unknown name", async ([, scene], t) => {
    const { box, nudge, received } = await supervise(t, scene);
    box.writeConfig("policy: { shells: true }");
    for (const args of [{ text: "please continue" }, { keys: "Enter" }, { keys: "y" }]) {
      const error = await nudge({ ...args, allow_shell: true }).catch((thrown) => thrown);
      t.expect(error.message).toMatch(/^Refused/);
      t.expect(error.next).not.toContain("allow_shell");
    }
    t.expect(received()).toBe("");
    await nudge({ keys: "Escape", allow_shell: true });
    t.expect(received()).toBe("\x1b");
  });
});

describe.concurrent("on layout alone", () => {
  test("a dialog is reported and not answered", async (t) => {
    const { check, answer, received } = await supervise(
      t,
      drawn("goose", "Run make?", "→ 1. Yes", "  2. No", "enter select"),
    );
    t.expect(await check()).toMatchObject({ agent: "goose", state: "blocked", evidence: ["layout"] });
    for (const args of [{ option: "Yes" }, { option: "deny" }, { keys: "1" }])
      await t.expect(answer(args)).rejects.toThrow("Refused");
    t.expect(received()).toBe("");
  });

  test("an idle agent gets no text, and the owner can name it an agent", async (t) => {
    const { box, check, nudge, received } = await supervise(
      t,
      drawn("mine", "Hello.", "─".repeat(20), "> ", "─".repeat(20)),
    );
    box.writeConfig("other_agents: [mine]");
    await t.expect.poll(check).toMatchObject({ agent: "mine", state: "idle" });
    await t.expect(nudge({ text: "hello" })).rejects.toThrow("only by its layout");
    t.expect(received()).toBe("");
  });
});

describe.concurrent("a dialog that is cut off", () => {
  const [CUT, EXPAND] = ["opencode/perm-bash-tall-80x24", "\x06"];

  test("is expanded and shown, not approved", async (t) => {
    const { answer, received } = await supervise(t, CUT, [EXPAND, "opencode/perm-bash-80x24"]);
    t.expect(await answer({ option: "allow_once" })).toMatchObject({
      outcome: "sent",
      verdict: { dialog: { truncated: false } },
    });
    t.expect(received()).toBe(EXPAND);
  });

  test("is not approved when that does not help", async (t) => {
    const { answer, received } = await supervise(t, CUT);
    await t.expect(answer({ option: "allow_once" })).rejects.toMatchObject({ code: "policy" });
    t.expect(received()).toBe(EXPAND);
  });
});

describe.concurrent("the record", () => {
  test("two callers send one key to a dialog that does not repaint, until it is seen to respond", async (t) => {
    const { answer, received } = await supervise(
      t,
      ASKS,
      ["\x1b[B", "claude/perm-bash-cursor2-80x24"],
      ["\x1b[A", ASKS],
    );
    const results = await Promise.allSettled([answer({ option: "allow_once" }), answer({ option: "allow_once" })]);
    t.expect(results.map(({ value, reason }) => value?.outcome ?? reason.code).sort()).toEqual([
      "already_answered",
      "unconfirmed",
    ]);
    t.expect(received()).toBe("1");
    await answer({ keys: "Down" });
    await answer({ option: "allow_once" });
    t.expect(received()).toBe("1\x1b[B\x1b[A1");
  });

  test("a key that a failing multiplexer may have delivered is not called refused", async (t) => {
    const { box, pane, check } = await supervise(t, ASKS);
    const tmux = fs.realpathSync(path.join(box.bin, "tmux"));
    fs.rmSync(path.join(box.bin, "tmux"));
    fs.chmodSync(
      box.write("bin/tmux", `#!/bin/sh\ncase "$*" in *send-keys*) echo broken >&2; exit 1;; esac\nexec ${tmux} "$@"\n`),
      0o755,
    );
    const args = { pane, option: "deny", dialog_id: (await check()).dialog.id, reason: "not now" };
    t.expect(await box.call("nudge_pane", args)).toMatchObject({ outcome: "unconfirmed" });
    t.expect(await auditOf(box)).toMatchObject([
      { outcome: "intended", rule: "policy.deny", request: { reason: "not now" } },
      { outcome: "unconfirmed", sent: ["4"] },
    ]);
  });

  test("a cache that cannot be written fails no nudge", async (t) => {
    const { box, answer } = await supervise(t, ASKS, ["1", WORKING]);
    box.write("state/cache", "a file in the folder's place");
    t.expect(await answer({ option: "allow_once" })).toMatchObject({ outcome: "answered" });
  });

  test.for(["Password: ", "Mot magique > "])("what is typed at %s is not stored", async (prompt, t) => {
    const { box, call } = await supervise(t, IDLE);
    box.writeConfig("policy: { shells: true }");
    const script = `stty -echo; printf '${prompt}'; read typed; echo "$typed" > got; sleep 60`;
    await box.tmux("new-session", "-d", "-s", "login", "sh", "-c", script);
    await t.expect.poll(() => box.tmux("capture-pane", "-p", "-t", "login")).toContain(prompt.trim());
    await call(nudgePane, { pane: "login", text: "open sesame", allow_shell: true });
    await t.expect.poll(() => fs.existsSync(path.join(box.home, "got"))).toBe(true);
    t.expect(JSON.stringify(await auditOf(box))).toMatch(/^(?!.*sesame).*not stored/);
  });

  test("a nudge that is cancelled after its paste still submits it", async (t) => {
    const { box, pane, received } = await supervise(
      t,
      IDLE,
      [pasted("Go on"), claudeWithDraft("Go on")],
      ["\r", WORKING],
    );
    const cancel = new AbortController();
    const running = runTool(nudgePane, { pane, text: "Go on" }, await box.context(), { signal: cancel.signal });
    await t.expect.poll(received).toContain("Go on");
    cancel.abort();
    await running;
    t.expect(received()).toBe(`${pasted("Go on")}\r`);
  });

  test("the audit log of version 2 opens", async (t) => {
    const { box } = await supervise(t, IDLE);
    box.write("state/audit.jsonl", `${fs.readFileSync("test/fixtures/panes/audit-v2.jsonl", "utf8")}{"version":1,"ti`);
    const { entries, skipped } = await readAudit({ stateDir: box.env.WATCHMATE_STATE_DIR });
    t.expect([entries.map(({ outcome }) => outcome), skipped]).toEqual([["intended", "answered"], 1]);
  });
});

describe.concurrent("interrupting and denying", () => {
  test("our own prompt that comes back into the box is cleared", async (t) => {
    const steps = [
      [pasted("Go on"), claudeWithDraft("Go on")],
      ["\r", WORKING],
      ["\x1b", claudeWithDraft("Go on")],
      ["\x03", IDLE],
    ];
    const { nudge } = await supervise(t, IDLE, ...steps);
    await nudge({ text: "Go on" });
    t.expect(await nudge({ interrupt: true })).toMatchObject({ verdict: { state: "idle", draft: undefined } });
  });

  test("a person's prompt that comes back stays", async (t) => {
    const { nudge, received } = await supervise(t, WORKING, ["\x1b", claudeWithDraft("their words")]);
    t.expect(await nudge({ interrupt: true })).toMatchObject({ verdict: { draft: "their words" } });
    t.expect(received()).toBe("\x1b");
  });

  test("an idle agent gets no key", async (t) => {
    const { nudge, received } = await supervise(t, IDLE);
    await nudge({ interrupt: true });
    t.expect(received()).toBe("");
  });

  test("a message follows a denial", async (t) => {
    const steps = [
      ["4", IDLE],
      [pasted("Use pnpm."), claudeWithDraft("Use pnpm.")],
      ["\r", WORKING],
    ];
    const { answer, received } = await supervise(t, ASKS, ...steps);
    t.expect(await answer({ option: "deny", answer: "Use pnpm." })).toMatchObject({
      outcome: "answered",
      chosen: ["No"],
    });
    t.expect(received()).toBe(`4${pasted("Use pnpm.")}\r`);
  });
});
