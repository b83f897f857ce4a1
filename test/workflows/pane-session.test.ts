import { expect, test } from "vitest";
import { paneContext } from "../../src/channels/context.js";
import { paneSession } from "../../src/channels/pane-session.js";
import { inspectPane } from "../../src/panes/inspect.js";
import { replayPane } from "../helpers/replay-pane.js";
import { claude, gemini, logHome } from "../sessions/logs.js";

const blank = { cols: 80, rows: 10, screen: "", title: "", processes: [], cursor: { x: 0, y: 0, visible: true } };

test("a pane names its agent's session, and an idle agent's last reply", async () => {
  const home = await logHome();
  home.claudeLog("mine", [claude.user("Add tax"), claude.says("Tax is added.", 1)]);
  home.claudeLog("newer", [claude.user("Something else", 30)]);
  const { pane, pid } = await replayPane(home, blank, { agent: "claude" });
  home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ pid, sessionId: "mine" }));
  expect(await home.data("extract_session_context", { pane })).toMatchObject({
    chosen_by: "pane",
    session: { id: "mine" },
  });
  const inspection = await inspectPane(pane, paneContext(home.host));
  const when = (state) => paneSession({ ...inspection, verdict: { ...inspection.verdict, state } }, home.host);
  expect(await when("idle")).toMatchObject({ session: "mine", last_reply: { text: "Tax is added.", line: 2 } });
  expect(await when("working")).toEqual({ session: "mine" });
  await expect(home.data("read_session", { pane, session: "mine" })).rejects.toThrow(/both name a session/);
});

test("a pane whose session cannot be established is never guessed at", async () => {
  const home = await logHome();
  home.geminiLog("g1", [gemini.message("1", "user", "hi")], home.home);
  const { pane } = await replayPane(home, blank, { agent: "gemini" });
  await expect(home.data("read_session", { pane })).rejects.toThrow(/does not show which it is.*g1 \(gemini/s);
  expect(await paneSession(await inspectPane(pane, paneContext(home.host)), home.host)).toEqual({});
  const other = await replayPane(home, blank, { agent: "less" });
  await expect(home.data("read_session", { pane: other.pane })).rejects.toThrow(/runs no agent/);
});
