import { describe, expect, test } from "vitest";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const NOW = 1_800_000_000_000;
const call = { id: "c1", tool: "Bash", action: "command", subject: "make" };
const logged = (name, log, more = {}) =>
  verdictOf({
    ...screen(name),
    agent_status: undefined,
    taken_ms: NOW,
    log: { session: "s", running: false, pending: [], logs_pending: true, updated_ms: NOW, ...log },
    ...more,
  });
const IDLE = "claude/idle-after-answer-80x24";

describe("the log", () => {
  test("that agrees is listed, and tells how the turn ended and how full the context is", () => {
    expect(logged(IDLE, { ended: "asked", context_percent: 41 })).toMatchObject({
      state: "idle",
      evidence: ["screen", "log"],
      ended: "asked",
      context_percent: 41,
    });
  });

  test("with an open turn overrules an idle screen, and says so", () => {
    expect(logged(IDLE, { running: true })).toMatchObject({
      state: "working",
      reasoning: expect.stringContaining("But the log says that a turn runs"),
    });
    expect(logged(IDLE, { running: true, pending: [call] }).state).toBe("unknown");
  });

  test("is outvoted by the status file, and ignored once it has long been silent", () => {
    expect(logged(IDLE, { running: true }, { agent_status: { status: "idle" } }).state).toBe("idle");
    expect(logged(IDLE, { running: true, updated_ms: NOW - 600_000 }).state).toBe("idle");
  });

  test("never makes a spinner or a dialog idle", () => {
    expect(logged("claude/working-thinking-80x24", { ended: "finished" }).state).toBe("working");
    expect(logged("claude/perm-bash-80x24", { ended: "finished" }).state).toBe("blocked");
  });

  test("shows an error that has left the screen", () => {
    expect(logged(IDLE, { ended: "failed", error: "You've hit your weekly limit · resets 9pm (UTC)" })).toMatchObject({
      state: "error",
      kind: "rate_limit",
      resets_at_time: "2027-01-15T21:00:00.000Z",
    });
  });
});

test("a screen that nothing reads is blocked or working when the status file or the title says so", () => {
  const blank = (name, more) => verdictOf({ ...screen(name), screen: "", ...more });
  expect(blank(IDLE, { agent_status: { status: "waiting", waitingFor: "permission prompt" } })).toMatchObject({
    state: "blocked",
    waiting_for: "permission prompt",
    dialog: undefined,
  });
  expect(blank("gemini/working-thinking-80x24")).toMatchObject({ state: "working", evidence: ["layout", "title"] });
});

describe("Claude Code's turn", () => {
  const rule = "─".repeat(80);
  const stateOf = (...rows) =>
    verdictOf({
      ...screen(IDLE),
      agent_status: undefined,
      screen: [...rows, "", rule, "❯\u00a0", rule, "  my status line"].join("\n"),
    });
  const DONE = "✻ Baked for 2s · done 4:10 PM";

  test.each([
    ["● Login expired · Please run /login", "api_error"],
    ["∷ Please run /login · API Error: 401 The token has expired.", "api_error"],
    ["● Bash(make)\n  ⎿  You've hit your monthly spend limit", "rate_limit"],
  ])("%s is an error", (entry, kind) =>
    expect(stateOf("❯ go on", "", entry, "", DONE)).toMatchObject({ state: "error", kind }),
  );

  test("a limit that it waits out resolves itself, and is over once the model speaks again", () => {
    const limit = ["❯ go on", "", "● Usage limit reached · continuing automatically at 9pm (UTC) · esc to cancel"];
    expect(stateOf(...limit, "", DONE)).toMatchObject({
      kind: "rate_limit",
      resolves_itself: true,
      resets_at: "9pm (UTC)",
    });
    expect(stateOf(...limit, "", "● The tests pass.", "", DONE).state).toBe("idle");
  });

  test("a tool's own error output is no error of the turn", () => {
    expect(stateOf("❯ go on", "", "● Bash(curl x)\n  ⎿  API Error: 500", "", DONE).state).toBe("idle");
  });

  test("a survey hides neither the spinner nor the end of the turn", () => {
    const survey = ["", "● How is Claude doing this session? (optional)", "  1: Bad    2: Fine   3: Good   0: Dismiss"];
    expect(stateOf("❯ go on", "", "✢ Mulling… (41s)", ...survey).state).toBe("working");
    expect(stateOf("● Fixed.", "", DONE, ...survey).state).toBe("idle");
  });

  test("an offer above the input box is a dialog, whose yes is a standing grant", () => {
    const offer = [
      rule,
      "  Scan your other repositories?",
      "",
      "  ❯ 1. Yes",
      "    2. Not now",
      "",
      "  Enter to confirm · Esc to cancel",
    ];
    const { state, dialog } = stateOf(DONE, "", ...offer);
    expect([state, ...dialog.options.map(({ effect }) => effect)]).toEqual(["blocked", "allow_always", "other"]);
  });
});

describe("behind ssh", () => {
  const relayed = (name, more) => verdictOf({ ...screen(name), command: "ssh", processes: [["ssh", "box"]], ...more });

  test.each(["claude/perm-bash-80x24", "codex/perm-exec-80x24", "gemini/perm-shell-80x24", "opencode/perm-bash-80x24"])(
    "%s is known by its screen",
    (name) => expect(relayed(name)).toMatchObject({ agent: name.split("/")[0], state: "blocked", kind: "permission" }),
  );

  test("a shell is no agent, whatever an agent left above its prompt", () => {
    for (const name of ["other/bash-prompt", "claude/trap-killed-during-dialog-inline-80x24"])
      expect(relayed(name).state).toBe("not_agent");
  });

  test("the pane of an inner tmux that has the cursor is the one read", () => {
    const rows = verdictRows("claude/perm-bash-80x24").map((row) => `${"log line".padEnd(30)}│${row}`);
    const inner = { cols: 111, screen: rows.join("\n") };
    expect(relayed("claude/perm-bash-80x24", { ...inner, cursor: { x: 32, y: 18, visible: false } }).state).toBe(
      "blocked",
    );
    expect(relayed("claude/perm-bash-80x24", { ...inner, cursor: { x: 3, y: 18, visible: true } }).state).toBe(
      "not_agent",
    );
  });
});

function verdictRows(name) {
  return screen(name)
    .screen.replace(/\x1b\[[\d;]*m/g, "")
    .trimEnd()
    .split("\n");
}
