import { describe, test } from "vitest";
import { screen } from "../helpers/screens.js";
import { DOWN, pasted, RIGHT, supervise } from "../helpers/supervisor.js";

const DONE = {
  claude: "claude/working-tool-80x24",
  codex: "codex/working-80x24",
  gemini: "gemini/working-tool-80x24",
  opencode: "opencode/working-80x24",
};
const doneFor = (scene) => DONE[scene.split("/")[0]];
const DANGEROUS = screen("claude/perm-bash-80x24", [/npm install --save-dev vitest/g, "rm -rf ~/shop"]);

describe.concurrent("option", () => {
  test.for([
    ["claude/perm-bash-80x24", "deny", "4"],
    ["claude/perm-edit-80x24", "deny", "3"],
    ["claude/plan-80x24", "yes", "2"],
    ["claude/plan-80x24", "deny", "\x1b"],
    ["claude/question-single-80x24", "sqlite", "2"],
    ["claude/perm-bash-tall-80x24", "No", "4"],
    ["codex/perm-exec-long-80x24", "deny", "2"],
    ["gemini/perm-edit-80x24", "no", "4"],
    ["gemini/perm-shell-cursor2-80x24", "approve", "1"],
    ["opencode/perm-bash-80x24", "allow_once", "\r"],
  ])("%s: %s sends %j", async ([scene, option, keys], t) => {
    const { answer, received } = await supervise(t, scene, [keys, doneFor(scene)]);
    t.expect(await answer({ option })).toMatchObject({ outcome: "answered", verdict: { state: "working" } });
    t.expect(received()).toBe(keys);
  });

  test("approves a tool, unless its name tells of something that is hard to undo", async (t) => {
    const lookup = screen("codex/perm-mcp-80x24", [/refund_order/g, "lookup_order"]);
    const { answer, received } = await supervise(t, lookup, ["1", DONE.codex]);
    t.expect(await answer({ option: "allow_once" })).toMatchObject({ outcome: "answered" });
    t.expect(received()).toBe("1");
    const refund = await supervise(t, "codex/perm-mcp-80x24");
    await t.expect(refund.answer({ option: "allow_once" })).rejects.toThrow(/"refund"/);
  });

  test("moves one key at a time, and goes through a second stage", async (t) => {
    const { answer, received } = await supervise(
      t,
      "opencode/perm-bash-80x24",
      [RIGHT, "opencode/perm-bash-option2"],
      [RIGHT, "opencode/perm-bash-option3"],
      ["\r", "opencode/perm-reject-feedback-80x24"],
      ["\r", "opencode/idle-after-reject"],
    );
    t.expect(await answer({ option: "deny" })).toMatchObject({
      outcome: "answered",
      chosen: ["Reject"],
      verdict: { state: "idle" },
    });
    t.expect(received()).toBe(`${RIGHT}${RIGHT}\r\r`);
  });

  test("never presses Enter when the selection has not moved", async (t) => {
    const { answer, received } = await supervise(t, "opencode/perm-bash-80x24");
    t.expect(await answer({ option: "deny" })).toMatchObject({ outcome: "unconfirmed" });
    t.expect(received()).toBe(RIGHT);
  });

  test("stops when another dialog takes the place of the one being answered", async (t) => {
    const { answer, received } = await supervise(t, "opencode/perm-bash-80x24", [RIGHT, "opencode/perm-subagent"]);
    t.expect(await answer({ option: "deny" })).toMatchObject({
      outcome: "unconfirmed",
      note: t.expect.stringContaining("another dialog"),
    });
    t.expect(received()).toBe(RIGHT);
  });

  test("UI drift: trusting a folder does not rely on the default", async (t) => {
    const { box, answer, received } = await supervise(
      t,
      "claude/trust-80x24",
      [DOWN, "claude/trust-cursor2-80x24"],
      ["\r", "claude/idle-fresh-80x24"],
    );
    box.writeConfig("policy: { allow_always: true }");
    t.expect(await answer({ option: "allow_always" })).toMatchObject({ outcome: "answered" });
    t.expect(received()).toBe(`${DOWN}\r`);
  });

  test("stashes a draft that would swallow the digit", async (t) => {
    const steps = [
      ["\x13", "claude/perm-bash-with-queued-message-80x24"],
      ["1", DONE.claude],
    ];
    const { answer, received } = await supervise(t, "claude/perm-bash-with-draft-80x24", ...steps);
    t.expect(await answer({ option: "Yes" })).toMatchObject({ outcome: "answered" });
    t.expect(received()).toBe("\x131");
  });

  test("types an own answer into its field", async (t) => {
    const field = "codex/question-mcp-elicitation-text";
    const typed = screen(field, ["\x1b[2mType your answer (optional)", "Fragile"]);
    const { answer, received } = await supervise(t, field, ["Fragile", typed], ["\r", DONE.codex]);
    t.expect(await answer({ answer: "Fragile" })).toMatchObject({ outcome: "answered" });
    t.expect(received()).toBe(`${pasted("Fragile")}\r`);
  });

  test("leaves exactly the wanted options ticked", async (t) => {
    const scene = "opencode/question-multi-checkboxes-80x24";
    const { answer, received } = await supervise(
      t,
      scene,
      ["1", screen(scene, ["[✓]", "[ ]"])],
      ["\t", "opencode/question-multi-review"],
    );
    t.expect(await answer({ options: ["iDEAL"] })).toMatchObject({
      outcome: "answered",
      verdict: { dialog: { subject: "Review" } },
    });
    t.expect(received()).toBe("1\t");
  });
});

describe.concurrent("refusals send nothing", () => {
  test.for([
    ["accidental approval: text", "gemini/perm-shell-80x24", { text: "please continue" }, "answer with option"],
    ["a stale id", "claude/perm-bash-80x24", { option: "Yes", dialog_id: "0000000000" }, "another dialog"],
    ["no id", "claude/perm-bash-80x24", { option: "Yes", dialog_id: undefined }, "needs the dialog_id"],
    [
      "accidental approval: a blind Enter",
      "claude/perm-bash-80x24",
      { keys: "Enter", dialog_id: undefined },
      "needs the dialog_id",
    ],
    ["a digit for a label", "claude/perm-bash-80x24", { option: "1" }, "not a number"],
    ["yes, where only a standing grant says so", "claude/trust-80x24", { option: "yes" }, "no option"],
    ["free text without a field", "claude/perm-bash-80x24", { option: "Yes", answer: "use pnpm" }, "no free text"],
    ["a field that someone has typed in", "opencode/question-custom-typing", { answer: "MySQL" }, "already typed"],
    ["dismissing where Escape confirms", "codex/menu-model-upgrade-80x24", { option: "dismiss" }, "no option"],
    ["a standing grant", "codex/perm-exec-80x24", { option: "allow_always" }, "policy.allow_always"],
    ["trust", "gemini/trust-80x24", { option: "Trust folder" }, "policy.allow_always"],
    ["full access from a menu", "codex/menu-permissions-80x24", { option: "Full Access" }, "policy.allow_always"],
    ["a high risk", DANGEROUS, { option: "Yes" }, "policy.high_risk"],
    ["a high risk by raw key", DANGEROUS, { keys: "C-m" }, "policy.high_risk"],
    ["a command that is cut off", "claude/perm-bash-tall-80x24", { option: "allow_once" }, "policy.unreadable"],
    ["a grant by arrows", "claude/perm-bash-80x24", { keys: "Down Enter" }, "policy.allow_always"],
    ["a grant by wrapping around", "claude/perm-bash-80x24", { keys: "Up Down Enter" }, "policy.allow_always"],
    ["a grant by hotkey", "codex/perm-exec-80x24", { keys: "p" }, "policy.allow_always"],
    ["a grant by Space", "gemini/perm-shell-cursor2-80x24", { keys: "Space" }, "policy.allow_always"],
    ["a grant by shortcut", "claude/perm-edit-80x24", { keys: "shift+tab" }, "policy.allow_always"],
    ["keys that run on past the answer", "claude/perm-bash-80x24", { keys: "1 1" }, "whatever comes next"],
    ["Enter on a completion", "opencode/menu-slash", { keys: "Enter" }, "highlighted command"],
  ])("%s", async ([, scene, args, words], t) => {
    const { answer, received } = await supervise(t, scene);
    const error = await answer(args).catch((thrown) => thrown);
    t.expect(`${error.message} ${error.next}`).toContain(words);
    t.expect(received()).toBe("");
  });

  test("risk is judged before secrets are masked", async (t) => {
    const { check, answer } = await supervise(
      t,
      screen("claude/perm-bash-80x24", [/npm install --save-dev vitest/g, 'PASSWORD="x1y2z3$(rm -rf ~)" make']),
    );
    t.expect((await check()).dialog).toMatchObject({ risk: "high", subject: t.expect.not.stringContaining("x1y2z3") });
    await t.expect(answer({ option: "Yes" })).rejects.toMatchObject({ code: "policy" });
  });
});

test.concurrent("the config file widens and narrows the policy at once", async (t) => {
  const { box, answer, received } = await supervise(t, DANGEROUS, ["1", DONE.claude]);
  box.writeConfig("policy: { deny: false, high_risk: true }");
  await t.expect(answer({ option: "No" })).rejects.toMatchObject({ code: "policy" });
  t.expect(await answer({ keys: "1" })).toMatchObject({ outcome: "answered" });
  t.expect(received()).toBe("1");
});
