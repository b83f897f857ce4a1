import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { has, IN_DEPTH, stage } from "./stage.js";

test.for(IN_DEPTH)("%s calls the five headline tools, and its model receives the results", async (agent) => {
  const live = await stage();
  const shell = await live.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "bash", "--norc");
  live.writeConfig("backend: rules\npolicy: { shells: true }");
  const pane = await live.start(agent);
  const typed = path.join(live.home, "typed");
  const results = await live.turn(
    pane,
    { mcp: "check_pane", args: { pane: shell } },
    { mcp: "nudge_pane", args: { pane: shell, text: `touch ${typed}`, allow_shell: true } },
    { mcp: "analyze_cast", args: { path: path.resolve("test/fixtures/casts/claude-inline.cast.gz") } },
    { mcp: "extract_session_context", args: { session: path.resolve("test/fixtures/sessions/codex.jsonl") } },
    { mcp: "request_clarification", args: { questions: [{ text: "Which database?" }], wait_seconds: 0 } },
  );
  expect(results).toEqual(
    [/not an agent/, /Sent|Submitted/, /rules[\s\S]*failure/i, /integer cents/, /pending: req-/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(fs.existsSync(typed)).toBe(true);

  // The asker has finished its turn without the answer, so whoever answers is told how to wake it.
  await expect
    .poll(() => live.call("check_pane", { pane }))
    .toMatchObject({
      state: "idle",
      questions: [{ text: "Which database?" }],
      last_reply: expect.stringMatching(/^Finished/),
    });
  const [request_id] = /req-\w+/.exec(results[4]);
  expect((await live.call("answer_clarification", { request_id, responses: [{ answer: "SQLite" }] })).idle_pane).toBe(
    pane,
  );
  expect((await live.turn(pane, { mcp: "list_panes" }))[0]).toContain("An answer has arrived");
});

test.for(
  [
    ["claude", "allow_once", "codex", true],
    ["codex", "deny", "claude", false],
  ].filter(() => has("claude", "codex")),
)("%s finds a blocked pane and answers %s for %s", async ([supervisor, option, worker, runs]) => {
  const live = await stage();
  const blocked = await live.start(worker);
  const pane = await live.start(supervisor);
  live.model.script("make the file", { shell: "touch made-it" });
  await live.type(blocked, "make the file");
  await expect.poll(() => live.screen(blocked)).toMatch(/1\. Yes/);

  const [, checked, nudged] = await live.turn(
    pane,
    { mcp: "scan_panes" },
    ({ results }) => ({ mcp: "check_pane", args: { pane: /^(%\d+) .*blocked/m.exec(results.at(-1))?.[1] } }),
    ({ results }) => ({
      mcp: "nudge_pane",
      args: { pane: /(%\d+)/.exec(results.at(-1))?.[1], option, dialog_id: /Dialog (\w+)/.exec(results.at(-1))?.[1] },
    }),
  );
  expect(checked).toContain("touch made-it");
  expect(nudged).toContain("Answered");
  expect((await live.call("watch_panes", { panes: [blocked], until: ["idle"], wait_seconds: 90 })).events).toHaveLength(
    1,
  );
  expect(fs.existsSync(path.join(live.project, "made-it"))).toBe(runs);
});
