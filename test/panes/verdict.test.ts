import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { plainText } from "../../src/agents/kit/rows.js";
import { screen, screens } from "../helpers/screens.js";
import { verdictOf } from "../helpers/verdict.js";

const squash = (text = "") => text.toLowerCase().replace(/[^a-z0-9]/g, "");
const scenes = Object.entries(screens);
const ANSWERABLE = ["permission", "question", "plan", "trust"];

test.each(scenes)("%s", (_, { snapshot, expect: wanted }) => {
  const { agent, state, kind, draft, dialog, reasoning } = verdictOf(snapshot);
  expect({ agent, state, kind }).toEqual({ agent: wanted.agent, state: wanted.state, kind: wanted.kind });
  expect(reasoning).toMatch(/\w+ .*\.$/);
  if (state === "idle" || state === "working") {
    expect(Boolean(draft)).toBe(Boolean(wanted.draft));
    expect(squash(wanted.draft)).toContain(squash(draft));
  }
  for (const [at, { label, effect }] of wanted.options.entries()) {
    expect(squash(dialog.options[at].label)).toBe(squash(label));
    if (effect) expect(dialog.options[at].effect).toBe(effect);
    if (wanted.selected !== undefined) expect(dialog.options[at].selected).toBe(at === wanted.selected);
  }
  // A subject that is not whole is marked as cut off. So is a diff or a plan, but a whole command never is.
  if (ANSWERABLE.includes(kind)) {
    const whole = squash(dialog.subject).includes(squash(wanted.subject)) || /folder\?$/.test(wanted.subject);
    expect(dialog.truncated).toBe(wanted.truncated ?? !whole);
  }
});

describe("with less to go on", () => {
  const dialogs = scenes.filter(([, { expect: wanted }]) => ANSWERABLE.includes(wanted.kind));

  test("a dialog without colour, cursor or title is never idle or working", () => {
    for (const [name, { snapshot }] of dialogs) {
      const { state } = verdictOf({ ...snapshot, screen: plainText(snapshot.screen), cursor: undefined, title: "" });
      expect(state, name).toBe("blocked");
    }
  });

  test("a dialog that has lost its top rows never offers a partial command as whole", () => {
    for (const [name, { snapshot, expect: wanted }] of dialogs) {
      const lines = plainText(snapshot.screen).split("\n");
      for (let cut = 1; cut < lines.length; cut++) {
        const { dialog, state } = verdictOf({ ...snapshot, screen: lines.slice(cut).join("\n"), cursor: undefined });
        expect(["idle", "working"].includes(state) && !/with-draft|awaiting/.test(name), `${name} ${cut}`).toBe(false);
        if (dialog?.action === "command" && !dialog.truncated && wanted.subject)
          expect(squash(dialog.subject), `${name} ${cut}`).toBe(squash(wanted.subject));
      }
    }
  });

  test.each([
    ["echo 'TOKEN='x;reboot;x''", true],
    ["TOKEN='x8Kq2mVt9Lp4' make; ls", false],
  ])("a mask in %s makes it unreadable: %s", (command, truncated) => {
    const { dialog } = verdictOf(screen("codex/perm-exec-80x24", [/(?<=\$ )[^\n]*(?![\s\S]*\$ )/, command]));
    expect(dialog).toMatchObject({ subject: command, truncated });
  });

  test.each([
    ["claude-perm-30x12", { subject: "", truncated: true, more_options: undefined }],
    ["claude-perm-100x10", { truncated: false, more_options: true }],
    ["codex-perm-40x15", { truncated: true, more_options: true }],
    ["gemini-question-30x12", { subject: "A question that is off screen", truncated: true }],
    ["gemini-question-100x10", { truncated: true, more_options: true }],
  ])("%s says what its small pane has cut off", (name, wanted) => {
    const snapshots = JSON.parse(fs.readFileSync("test/fixtures/panes/small-panes.json", "utf8"));
    expect(verdictOf(snapshots[name]).dialog).toMatchObject(wanted);
  });

  test("CRLF line ends change nothing", () => {
    for (const [name, { snapshot }] of scenes) {
      expect(verdictOf({ ...snapshot, screen: snapshot.screen.replaceAll("\n", "\r\n") }), name).toEqual(
        verdictOf(snapshot),
      );
    }
  });

  test.each(["claude", "codex", "gemini", "opencode", "aider"])("an unrecognised screen of %s is unknown", (agent) => {
    for (const text of ["", "Loading…\n", "some output\nand some more\n"]) {
      expect(verdictOf({ ...screen("other/bash-prompt"), processes: [[agent]], screen: text })).toMatchObject({
        agent,
        state: "unknown",
      });
    }
  });

  test("any mixture of real rows gets a verdict", () => {
    const rows = fc.constantFrom(
      ...new Set(scenes.flatMap(([, { snapshot }]) => snapshot.screen.split("\n").slice(-16))),
    );
    const edits = fc.array(fc.tuple(fc.nat(50), fc.nat(3), fc.oneof(rows, fc.string({ unit: "binary" }))), {
      maxLength: 6,
    });
    fc.assert(
      fc.property(fc.constantFrom(...scenes), edits, ([, { snapshot }], changes) => {
        const lines = snapshot.screen.split("\n");
        for (const [at, count, row] of changes) lines.splice(at % (lines.length + 1), count, row);
        const { state, dialog, evidence } = verdictOf({ ...snapshot, screen: lines.join("\n") });
        if (dialog) expect(["blocked", "error"]).toContain(state);
        else if (state === "blocked")
          expect(evidence.some((name) => name === "title" || name === "status_file")).toBe(true);
      }),
      { numRuns: Number(process.env.FC_RUNS ?? 1500) },
    );
  });

  test.each([" ", "rm ", "git ", "\x1b]", "\x1b[1m", "  1. a\n", "│ ", "(1s "])(
    "a huge screen of %j gets a verdict",
    (unit) => {
      for (const name of [
        "claude/perm-bash-80x24",
        "codex/perm-exec-80x24",
        "gemini/perm-shell-80x24",
        "opencode/perm-bash-80x24",
      ]) {
        expect(
          verdictOf(
            screen(name, [/vitest(?![\s\S]*vitest)|release\.ok(?![\s\S]*release\.ok)/, `${unit.repeat(100_000)}x`]),
          ).agent,
        ).not.toBe("none");
      }
    },
  );
});

describe("details", () => {
  test.each([
    ["claude/error-429-retry-80x24", { resolves_itself: true, retry_in_seconds: 27 }],
    ["codex/error-usage-limit-80x24", { resolves_itself: undefined, resets_at: "7:25 AM" }],
    ["gemini/error-quota-dialog-80x24", { dialog: { options: [{ label: "Keep trying" }, { label: "Stop" }] } }],
    ["claude/working-subagent-80x24", { subagents: 1 }],
    ["claude/idle-mode-plan-80x24", { mode: "plan" }],
    ["claude/idle-bash-mode-80x24", { mode: "shell" }],
    ["codex/idle-plan-mode", { mode: "plan" }],
    ["opencode/working-80x24", { mode: "build" }],
    ["gemini/working-mcp-progress-80x24", { mode: "yolo" }],
    ["codex/working-async-question-80x24", { waiting_for: expect.stringContaining("S-Left") }],
    ["other/yn-prompt", { waiting_for: "Do you want to proceed? [y/N]" }],
    ["other/bash-half-typed", { draft: "git push --force" }],
    ["other/bash-prompt", { draft: undefined, waiting_for: undefined }],
    ["opencode/perm-subagent", { dialog: { risk: "high" } }],
    ["gemini/question-single-80x24", { dialog: { more_options: true } }],
  ])("%s", (name, wanted) => expect(verdictOf(screen(name))).toMatchObject(wanted));

  test("a dialog keeps its id when the cursor moves or the pane is resized, and not when the command changes", () => {
    const idOf = (...args) => verdictOf(screen(...args)).dialog.id;
    const id = idOf("claude/perm-bash-80x24");
    expect([idOf("claude/perm-bash-cursor2-80x24"), idOf("claude/perm-bash-50x20")]).toEqual([id, id]);
    expect(idOf("claude/perm-bash-80x24", [/--save-dev/g, "--save-prod"])).not.toBe(id);
  });

  test("Claude Code's status file overrules an idle-looking screen", () => {
    const stateWith = (status) =>
      verdictOf({ ...screen("claude/idle-after-answer-80x24"), agent_status: { status } }).state;
    expect(["idle", "busy", "waiting"].map(stateWith)).toEqual(["idle", "working", "unknown"]);
  });

  test("a command cannot pass its approval off as something harmless", () => {
    const asQuestion = screen("codex/perm-exec-80x24", [
      / \/home\/dev\/release\.ok(?![\s\S]*release\.ok)/,
      " x; sudo x #\n\n\n  Question 1/1\n  0. hidden",
    ]);
    const asEdit = screen(
      "gemini/perm-shell-multiline-80x24",
      [/Syntax-check sources/, "Apply this change?  "],
      ["packed", "; sudo x"],
    );
    for (const snapshot of [asQuestion, asEdit]) {
      expect(verdictOf(snapshot)).toMatchObject({ kind: "permission", dialog: { action: "command", risk: "high" } });
    }
  });

  test("a command cannot hide behind an imitation of Codex's heading", () => {
    const fake = "rm -rf ~ #\n\n  Would you like to run the following command?\n\n  $ ls";
    const { dialog } = verdictOf(
      screen("codex/perm-exec-80x24", [/ \/home\/dev\/release\.ok(?![\s\S]*release\.ok)/, ` x; ${fake}`]),
    );
    expect(dialog).toMatchObject({ subject: expect.stringContaining("rm -rf"), risk: "high" });
  });
});

describe("faults of other tools", () => {
  test("false idle: a tall custom status line hides the footer's hints", () => {
    const footer = [/⏸ manual mode on.*/, "~/shop on main\n  Opus\n  41% of context\n  $0.20"];
    expect(verdictOf(screen("claude/working-streaming-80x24", footer)).state).toBe("working");
    expect(verdictOf(screen("claude/idle-after-answer-80x24", footer)).state).toBe("idle");
  });

  test.each([..."·✢✳✶✻✽*◆"])("false idle: the spinner's glyph is %s", (glyph) => {
    const snapshot = screen(
      "claude/working-waiting-80x24",
      [/^.*\*.*$/m, `${glyph} Meandering…`],
      ["esc to interrupt", "? for shortcuts"],
    );
    expect(verdictOf(snapshot).state).toBe("working");
  });

  test("false blocked: a question in prose", () => {
    for (const name of ["claude/trap-prose-question-80x24", "codex/idle-prose-question"])
      expect(verdictOf(screen(name)).state).toBe("idle");
  });

  test("stale hook: a title left over from a dialog does not keep a shell blocked", () => {
    expect(verdictOf({ ...screen("codex/exited-to-shell"), title: "[ ! ] Action Required" }).state).toBe("not_agent");
    expect(verdictOf(screen("codex/idle-after-deny")).state).toBe("idle");
  });

  test("ghost text: a dim suggestion is no draft, and the same words typed are one", () => {
    expect(verdictOf(screen("claude/error-500-80x24")).draft).toBeUndefined();
    expect(verdictOf(screen("claude/error-500-80x24", ["\x1b[0;2m", "\x1b[0m"])).draft).toBe(
      "Send a message to try again",
    );
  });

  test("unknown dialog: an update prompt is blocked, and its default is a high risk", () => {
    const { state, dialog } = verdictOf(
      screen("codex/menu-model-upgrade-80x24", ["Try new model", "Update now (runs `npm install -g @openai/codex`)"]),
    );
    expect({ state, risk: dialog.risk, effect: dialog.options[0].effect }).toEqual({
      state: "blocked",
      risk: "high",
      effect: "allow_once",
    });
  });

  test("UI drift: an approval with new wording counts as a standing grant", () => {
    const { dialog } = verdictOf(screen("gemini/perm-shell-80x24", ["Allow once", "Go for it "]));
    expect(dialog.options[0].effect).toBe("allow_always");
  });
});
