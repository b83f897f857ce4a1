import { expect, test } from "vitest";
import { desk } from "../clarifications/desk.js";
import { replayPane } from "../helpers/replay-pane.js";
import { screen } from "../helpers/screens.js";

test("a pane's open question shows in a scan and a check, wakes a watch once, and its answer says how to wake the asker", async () => {
  const { box, put } = desk();
  const working = await replayPane(box, screen("claude/working-thinking-80x24"), { session: "busy" });
  const { pane } = await replayPane(box, screen("claude/idle-after-answer-80x24"), { session: "asker" });
  const { tool } = await box.connect();
  const { cursor } = await box.call("watch_panes", {});
  const waiting = box.call("watch_panes", { cursor });
  put("importer.needed.yaml", `request_id: req-1\npane: "${pane}"\nquestions:\n  - text: Which database?\n`);

  const woken = await waiting;
  expect(woken.events).toEqual([
    { event: "question", request_id: "req-1", agent_id: "importer", pane, text: "Which database?" },
  ]);
  expect((await box.call("watch_panes", { cursor: woken.cursor, wait_seconds: 0.5 })).events).toEqual([]);
  expect((await box.call("watch_panes", { panes: [working.pane], wait_seconds: 0 })).events).toEqual([]);
  expect((await tool("scan_panes")).text).toMatchInlineSnapshot(`
    "2 panes: 1 idle, 1 working.
    PANE  WHERE      RUNS    STATE    DETAIL
    %1    asker:0.0  claude  idle     has an open question
    %0    busy:0.0   claude  working  "Transmuting… (1s · ↓ 14 tokens · thinking)"
    Open question from importer in %1: "Which database?" (req-1; in full: list_clarifications)
    To wait: supervise_panes answers routine dialogs meanwhile; watch_panes only waits"
  `);
  expect((await tool("check_pane", { pane })).text).toContain("Which database?");
  expect((await tool("check_pane", { pane: working.pane })).text).not.toContain("Which database?");
  expect(
    (await tool("answer_clarification", { request_id: "req-1", responses: [{ answer: "SQLite" }] })).text,
  ).toContain(`Wake it: nudge_pane {"pane":"${pane}"`);
});
