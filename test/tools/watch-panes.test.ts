import { describe, test } from "vitest";
import { watch } from "../../src/panes/watch/index.js";
import { watchPanes } from "../../tools/watch-panes.js";
import { replayPane } from "../helpers/replay-pane.js";
import { claudeWithDraft, screen } from "../helpers/screens.js";
import { supervise } from "../helpers/supervisor.js";

const IDLE = "claude/idle-after-answer-80x24";
const LATER_IDLE = "claude/trap-prose-question-80x24";
const WORKING = "claude/working-thinking-80x24";
const namesOf = ({ events }) => events.map(({ event }) => event);

describe.concurrent("watch_panes", () => {
  test("reports each situation once, also when a whole turn passed between two calls", async (t) => {
    const { box, pane, call } = await supervise(t, IDLE, ["a", LATER_IDLE], ["b", "claude/perm-bash-80x24"]);
    let cursor;
    const next = async (args) => {
      const result = await call(watchPanes, { cursor, ...args });
      cursor = result.cursor;
      return namesOf(result);
    };
    t.expect(await next()).toEqual(["idle"]);
    t.expect(await next({ wait_seconds: 0 })).toEqual([]);
    await box.tmux("send-keys", "-t", pane, "a");
    t.expect(await next()).toEqual(["idle"]);
    await box.tmux("send-keys", "-t", pane, "b");
    t.expect(await next()).toEqual(["blocked"]);
    await replayPane(box, screen("codex/error-429-80x24"));
    t.expect(await next()).toEqual(["error"]);
    await box.tmux("kill-pane", "-t", pane);
    t.expect(await next()).toEqual(["gone"]);
    t.expect(await next({ wait_seconds: 0 })).toEqual([]);
  });

  test("does not take the idle screen from before a nudge for the end of the turn", async (t) => {
    const { box, pane, call, nudge } = await supervise(
      t,
      IDLE,
      ["go", claudeWithDraft("go")],
      ["\r", IDLE],
      ["a", LATER_IDLE],
    );
    await nudge({ text: "go" });
    t.expect(await call(watchPanes, { panes: [pane], wait_seconds: 3 })).toMatchObject({ status: "timeout" });
    await box.tmux("send-keys", "-t", pane, "a");
    t.expect(namesOf(await call(watchPanes, { panes: [pane] }))).toEqual(["idle"]);
  });

  test("a stall, a limit's reset and an exit are told once, and only on request", async (t) => {
    const { box, pane, pid, call } = await supervise(t, WORKING);
    box.writeConfig("supervise: { stall_minutes: 0.02 }");
    const rule = "─".repeat(80);
    const rows = [
      "❯ go",
      "  ⎿  You've hit your session limit · resets in 1s",
      "",
      rule,
      "❯\u00a0",
      rule,
      "  ? for shortcuts",
    ];
    const limited = await replayPane(box, { ...screen(IDLE), screen: rows.join("\n"), cursor: { x: 2, y: 4 } });
    const stalled = await call(watchPanes, { panes: [pane], until: ["stalled"] });
    t.expect(stalled.events).toMatchObject([{ event: "stalled", pane }]);
    t.expect(namesOf(await call(watchPanes, { panes: [limited.pane], until: ["limit_reset"] }))).toEqual([
      "limit_reset",
    ]);
    t.expect(namesOf(await call(watchPanes, { panes: [pane], wait_seconds: 0 }))).toEqual([]);

    const again = { panes: [pane], until: ["stalled", "exited"], cursor: stalled.cursor };
    t.expect(namesOf(await call(watchPanes, { ...again, wait_seconds: 0 }))).toEqual([]);
    process.kill(pid);
    t.expect((await call(watchPanes, again)).events).toMatchObject([{ event: "exited", agent: "claude" }]);
  });

  test("the same dialog is new again once it has been answered", async (t) => {
    const dialog = "claude/perm-bash-80x24";
    const { box, pane, call, answer } = await supervise(t, dialog, ["1", WORKING], ["a", dialog]);
    const { cursor } = await call(watchPanes, {});
    await answer({ option: "Yes" });
    await box.tmux("send-keys", "-t", pane, "a");
    t.expect(namesOf(await call(watchPanes, { cursor, wait_seconds: 30 }))).toEqual(["blocked"]);
  });

  test("an idle frame between two steps is no event", async (t) => {
    const { box, pane, check } = await supervise(t, IDLE, ["a", WORKING]);
    // The looks are taken one by one, so only the first finds it idle, however loaded the machine is.
    const looks = watch({ until: ["idle"], known: new Map() }, await box.paneContext());
    const look = async () => (await looks.next()).value;
    t.expect(await look()).toMatchObject({ events: [], settling: true, watched: [{ verdict: { state: "idle" } }] });
    await box.tmux("send-keys", "-t", pane, "a");
    await t.expect.poll(check).toMatchObject({ state: "working" });
    t.expect(await look()).toMatchObject({ events: [], watched: [{ verdict: { state: "working" } }] });
  });

  test("changed waits for a change, and a named pane's end always stops the wait", async (t) => {
    const { box, pane, call } = await supervise(t, IDLE, ["a", WORKING]);
    const args = { panes: [pane], until: ["changed"] };
    const first = await call(watchPanes, { ...args, wait_seconds: 1 });
    t.expect(namesOf(first)).toEqual([]);
    await box.tmux("send-keys", "-t", pane, "a");
    const second = await call(watchPanes, { ...args, cursor: first.cursor });
    t.expect(namesOf(second)).toEqual(["changed"]);
    await box.tmux("kill-server");
    t.expect(namesOf(await call(watchPanes, { ...args, until: ["idle"], cursor: second.cursor }))).toEqual(["gone"]);
  });

  test("sends progress, obeys cancellation, and refuses a cursor that it did not give", async (t) => {
    const { box } = await supervise(t, WORKING);
    const { tool } = await box.connect();
    const controller = new AbortController();
    await t
      .expect(tool("watch_panes", {}, { signal: controller.signal, onprogress: () => controller.abort() }))
      .rejects.toThrow(/abort/i);
    t.expect(await tool("watch_panes", { cursor: "../audit.jsonl" })).toMatchObject({
      failed: true,
      text: t.expect.stringContaining("without a cursor"),
    });
  });

  test("the command streams events until its panes have gone", async (t) => {
    const { box, pane } = await supervise(t, "claude/perm-bash-80x24", ["a", IDLE]);
    const events = [];
    for await (const line of box.run(["watch", pane, "--json"])) {
      events.push(JSON.parse(line).event);
      if (events.length < 3) await box.tmux(...(events.length === 1 ? ["send-keys", "a"] : ["kill-pane"]));
    }
    t.expect(events).toEqual(["blocked", "idle", "gone"]);
  });
});
