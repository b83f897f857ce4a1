import { expect, test } from "vitest";
import { desk } from "../clarifications/desk.js";
import { replayPane } from "../helpers/replay-pane.js";
import { cli } from "../helpers/sandbox.js";
import { claudeWithDraft, screen } from "../helpers/screens.js";

/** The dashboard in a tmux pane, beside an idle agent, a blocked one and an open question. */
async function open() {
  const { box, ask, resume } = desk();
  const working = screen("claude/working-thinking-80x24");
  const steps = [
    { on: "run the tests", snapshot: claudeWithDraft("run the tests") },
    { on: "\r", snapshot: working },
  ];
  const idle = await replayPane(box, screen("claude/idle-after-answer-80x24"), { session: "docs", next: steps });
  const blocked = await replayPane(box, screen("claude/perm-bash-80x24"), {
    session: "shop",
    next: [{ on: "1", snapshot: working }],
  });
  const { request_id } = await ask("importer", {
    text: "Which\x1b]2;taken\x07 database?",
    options: ["PostgreSQL", "SQLite"],
  });
  const pane = await box.tmux(
    "new-session",
    "-d",
    "-s",
    "board",
    "-x",
    "110",
    "-y",
    "18",
    "-P",
    "-F",
    "#{pane_id}",
    `node ${cli} dashboard; echo "ended with $?"; cat`,
  );
  const shown = () => box.tmux("capture-pane", "-p", "-t", pane);
  const press = async (keys, expected) => {
    await box.tmux("send-keys", "-t", pane, ...keys);
    await expect.poll(shown).toMatch(expected);
  };
  await expect.poll(shown).toContain("npm install");
  return { box, pane, idle, blocked, shown, press, answer: async () => (await resume(request_id)).responses };
}

test("what needs attention comes first, and a dialog is answered only after a confirmation", async () => {
  const { box, pane, blocked, shown, press } = await open();
  // How long each has waited varies, and takes the place of some padding.
  const waitless = (text) =>
    text.replace(/ \d+s( .*?)│/g, (whole, rest) => `${` Ns${rest.trimEnd()}`.padEnd(whole.length - 1)}│`);
  expect(waitless(await shown())).toMatchInlineSnapshot(`
    "watchmate  2 panes, 1 question; 2 to attend to
    ─────────────────────────────────────────────────────────────────────────────────────────────────────────────
    ▸ blocked  Ns claude shop:0.0                  │ %1 (shop:0.0): claude is blocked (permission)
      question Ns importer                         │ Risk medium
      idle     claude docs:0.0                     │
                                                   │ npm install --save-dev vitest
                                                   │
                                                   │ 1. Yes [allow_once]
                                                   │ 2. Yes, and don’t ask again for: npm install *
                                                   │ [allow_always]
                                                   │ 3. Yes, and switch to auto mode · auto mode handles these
                                                   │ prompts for you [allow_always]
                                                   │ 4. No [deny]
                                                   │
                                                   │ Install vitest
                                                   │
                                                   │
    1-9 option  y approve  n deny  a answer  t text  / filter  g go  q quit"
  `);
  await box.tmux("set-buffer", "1\n", ";", "paste-buffer", "-p", "-t", pane);
  await press(["2"], /Option for %1 › 2█ Yes, and don/);
  await press(["Enter"], /Refused/);
  await press(["1"], /› 1█ Yes/);
  expect(blocked.received()).toBe("");
  await press(["Enter"], /Answered/);
  expect(blocked.received()).toBe("1");
  await press(["q"], /^ended with 0/);
});

test("a question is answered, the list is filtered, and text is sent", async () => {
  const { box, pane, idle, press, answer } = await open();
  await press(["Down"], /Which database\?/);
  expect(await box.tmux("display-message", "-p", "-t", pane, "#{pane_title}")).not.toBe("taken");
  await press(["2", "Enter"], /Answered/);
  expect(await answer()).toMatchObject([{ answer: "SQLite" }]);
  await press(["/", "docs", "Enter"], /1 pane, 0 questions[\s\S]*▸ idle/);
  await press(["t", "run the tests", "Enter"], /Submitted/);
  expect(idle.received()).toBe("\x1b[200~run the tests\x1b[201~\r");
  await box.tmux("resize-window", "-t", pane, "-x", "20", "-y", "3");
  await press(["C-c"], /ended with 0/);
});

test("y shows the whole action, and approves what the policy would refuse", async () => {
  const { box, blocked, press } = await open();
  box.writeConfig("policy: { allow_once: false }");
  await press(["y"], /vitest[\s\S]*may not approve it[\s\S]*Type yes/);
  expect(blocked.received()).toBe("");
  await press(["yes", "Enter"], /Approved: Yes/);
  expect(blocked.received()).toBe("1");
});

test("g takes the attached client to the pane", async () => {
  const { box } = await open();
  const attach = ["env", "-u", "TMUX", "tmux", "-S", box.env.WATCHMATE_TMUX_SOCKET, "attach", "-t", "board"];
  const viewer = await box.tmux("new-session", "-d", "-x", "110", "-y", "30", "-P", "-F", "#{pane_id}", ...attach);
  const attached = () => box.tmux("list-clients", "-F", "#{session_name}");
  await expect.poll(attached).toBe("board");
  await box.tmux("send-keys", "-t", viewer, "g");
  await expect.poll(attached).toBe("shop");
});

test("without a terminal it says what to use instead", async () => {
  expect(await desk().box.run(["dashboard"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("watchmate scan"),
  });
});
