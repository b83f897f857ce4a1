import fs from "node:fs";
import fc from "fast-check";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { loggedTurnSchema } from "../../src/agents/kit/logged-turn.js";
import { sessionsAt } from "../../src/sessions/discovery/catalog.js";
import { loggedCalls, sessionOfAgent, turnOf } from "../../src/sessions/index.js";
import { at, claude, codex, fixture, gemini, jsonl, logHome, OPENCODE_SESSION } from "./logs.js";

const reply = (id, content, minutes, stop_reason = "tool_use") => ({
  ...claude.says("", minutes),
  message: { id, role: "assistant", content, stop_reason },
});
const uses = (id, name, input, minutes = 0) => reply(`m-${id}`, [{ type: "tool_use", id, name, input }], minutes);
const ends = (text, minutes = 0) => reply(`m-${text}`, [{ type: "text", text }], minutes, "end_turn");
const system = (subtype, more = {}) => ({ type: "system", subtype, timestamp: at(0), ...more });

/** Gives a function that appends records and tells how the turn then stands. */
function follow(home, file, more = {}) {
  return async (...records) => {
    fs.appendFileSync(file, jsonl(records));
    const [session] = await sessionsAt(file, home.host);
    const turn = await turnOf({ ...session, ...more }, home.host);
    return turn && loggedTurnSchema.parse(turn);
  };
}

test("Claude Code: a call is pending until its result, and each ending is told", async () => {
  const home = await logHome();
  const after = follow(home, home.claudeLog("s", [claude.user("Go")]));
  expect(await after()).toMatchObject({ running: true, pending: [], logs_pending: true });
  const edit = { file_path: "/a.js", old_string: "a\nb", new_string: "c" };
  expect((await after(uses("1", "Edit", edit))).pending).toMatchObject([
    { action: "edit", files: [{ path: "/a.js", change: "edit" }], body: "@@\n-a\n-b\n+c" },
  ]);
  const refusal = claude.result("1", "The user doesn't want to proceed with this tool use.", 0, { is_error: true });
  const interrupt = claude.user("[Request interrupted by user for tool use]");
  expect(await after(refusal, interrupt)).toMatchObject({ running: false, ended: "denied", pending: [] });
  expect(await after(claude.user("<command-name>/model</command-name>"))).toMatchObject({ ended: "denied" });
  expect(await after(claude.user("On"), uses("2", "Bash", { command: "ls" }), interrupt)).toMatchObject({
    ended: "interrupted",
    pending: [],
  });
  expect((await after(claude.user("On"), ends("Which?\n- A: this\n- B: that"), system("turn_duration"))).ended).toBe(
    "asked",
  );
  expect((await after(claude.user("A"), ends("Why not? It works.\n\nDone."))).ended).toBe("finished");
  expect(await after(claude.user("On"), system("api_error", { error: { status: 529 } }))).toMatchObject({
    running: true,
    error: "API error 529",
  });
  const failure = claude.says("Please run /login", 0, { isApiErrorMessage: true });
  expect(await after(failure, system("turn_duration"))).toMatchObject({ ended: "failed", error: "Please run /login" });
  // An older release does not say whether a reply is the last.
  expect(await after(claude.user("On"), claude.says("Perhaps done."))).toBeUndefined();
});

test("a call of a killed turn is not pending, nor is a copy of an old one", async () => {
  const home = await logHome();
  const killed = [claude.user("Go"), uses("1", "Bash", { command: "rm -r old" })];
  const file = home.claudeLog("s", killed);
  const resumed = follow(home, file, { processStartedMs: Date.parse(at(5)) });
  expect(await resumed()).toMatchObject({ running: false, ended: "interrupted", pending: [] });
  const after = follow(home, file);
  expect(await after(claude.user("Again", 6))).toMatchObject({ running: true, pending: [] });
  expect(await after(ends("Done.", 7), ...killed)).toMatchObject({ running: false, pending: [] });
});

test("a background subagent's call is pending, but not that of one from an earlier turn", async () => {
  const home = await logHome();
  const subagent = (name, command, minutes) =>
    home.claudeLog(`s/subagents/agent-${name}`, [
      { ...uses(name, "Bash", { command }, minutes), isSidechain: true, agentId: name, sessionId: "s" },
    ]);
  subagent("old", "rm -r old", 0);
  subagent("new", "make", 11);
  const after = follow(home, home.claudeLog("s", [claude.user("Go", 10), ends("Started.", 10)]));
  const waiting = system("turn_duration", { pendingBackgroundAgentCount: 1, timestamp: at(10) });
  expect(await after(waiting)).toMatchObject({ ended: "background", pending: [{ subject: "make" }] });
});

test("Claude Code: plan mode lasts from a prompt or an attachment until it is left", async () => {
  const home = await logHome();
  const after = follow(home, home.claudeLog("s", [{ ...claude.user("Go"), permissionMode: "plan" }]));
  const attached = (type) => ({ type: "attachment", attachment: { type }, timestamp: at(0) });
  expect((await after()).planning).toBe(true);
  expect((await after(attached("plan_mode_exit"))).planning).toBeUndefined();
  expect((await after(attached("plan_mode"))).planning).toBe(true);
  expect((await after({ ...claude.user("Build it", 1), permissionMode: "default" })).planning).toBeUndefined();
});

test("a subagent that outlives the turn has a pending call once the agent is seen to wait", async () => {
  const home = await logHome();
  const call = { ...uses("a", "Bash", { command: "make" }, 11), isSidechain: true, agentId: "a", sessionId: "s" };
  home.claudeLog("s/subagents/agent-a", [call]);
  const [session] = await sessionsAt(home.claudeLog("s", [claude.user("Go", 10), ends("Started.", 10)]), home.host);
  expect(await turnOf(session, home.host, true)).toMatchObject({ ended: "finished", pending: [{ subject: "make" }] });
});

test("Codex: a script's calls stay pending while it yields, and go one by one", async () => {
  const home = await logHome();
  const after = follow(home, home.codexLog("c", [codex.event({ type: "task_started" }), codex.user("Go")]));
  const input = 'await tools.exec_command({cmd: "touch a"}); await tools.exec_command({cmd: "touch b"})';
  const done = (line, status) =>
    codex.event({
      type: "item_completed",
      item: { type: "CommandExecution", id: line, command: ["/bin/bash", "-lc", line], status },
    });
  const subjects = ({ pending }) => pending.map(({ subject }) => subject);
  const yielded = await after(
    codex.item({ type: "custom_tool_call", name: "exec", call_id: "1", input }),
    codex.item({ type: "custom_tool_call_output", call_id: "1", output: "Script running with cell ID 2\n" }),
    codex.event({ type: "token_count", info: { last_token_usage: { total_tokens: 50 }, model_context_window: 200 } }),
  );
  expect([subjects(yielded), yielded.context_percent]).toEqual([["touch a", "touch b"], 25]);
  expect(subjects(await after(done("touch a", "completed")))).toEqual(["touch b"]);
  expect(await after(codex.event({ type: "task_complete" }), done("touch b", "declined"))).toMatchObject({
    running: false,
    ended: "finished",
    pending: [],
  });
  const plan = codex.event({ type: "item_completed", item: { type: "Plan", text: "1. Add tax" } });
  expect(
    await after(codex.event({ type: "task_started" }), plan, codex.event({ type: "task_complete" })),
  ).toMatchObject({
    ended: "asked",
    plan: "1. Add tax",
  });
});

test("Gemini CLI: a plan is read from its file, and a blocked pane's session is known by its screen", async () => {
  const home = await logHome();
  const waits = (name, args) =>
    gemini.message("2", "gemini", "", 0, { toolCalls: [{ id: "t", name, args, status: "scheduled" }] });
  const after = follow(home, home.geminiLog("g", [gemini.message("1", "user", "Plan the coupons")]));
  expect(await after()).toMatchObject({ running: true, logs_pending: false });
  home.write(".gemini/tmp/shop/g/plans/plan.md", "1. Add a table");
  const turn = await after(waits("exit_plan_mode", { plan_filename: "plan.md" }));
  expect(turn).toMatchObject({ logs_pending: true, pending: [{ action: "plan", body: "1. Add a table" }] });
  expect(turn.pending[0].partial).toBeUndefined();

  for (const [id, prompt] of [
    ["one", "Check the tax"],
    ["two", "Check the cart"],
  ]) {
    home.geminiLog(id, [
      gemini.message("1", "user", prompt),
      waits("run_shell_command", { command: "npm run test:all" }),
    ]);
  }
  const idOf = async (screen) => (await sessionOfAgent({ agent: "gemini", cwd: "/work/shop", screen }, home.host))?.id;
  expect(await idOf("> Check the cart\n│ npm run test:all │")).toBe("two");
  expect(await idOf("│ npm run test:all │")).toBeUndefined();
});

test("OpenCode: a queued message leaves the call pending, and a refusal ends the turn", async () => {
  const home = await logHome();
  const file = home.opencodeDatabase();
  const database = new Database(file);
  onTestFinished(() => database.close());
  const start = Date.parse("2027-01-01");
  const put = (id, laterMs, message, part) => {
    const times = [start + laterMs, start + laterMs];
    database
      .prepare("INSERT OR REPLACE INTO message VALUES (?, ?, ?, ?, ?)")
      .run(id, OPENCODE_SESSION, ...times, JSON.stringify(message));
    database
      .prepare("INSERT OR REPLACE INTO part VALUES (?, ?, ?, ?, ?, ?)")
      .run(id, id, OPENCODE_SESSION, ...times, JSON.stringify(part));
  };
  const call = (state) => ({
    type: "tool",
    tool: "bash",
    callID: "c",
    state: { input: { command: "make" }, ...state },
  });
  const turn = async () => turnOf((await sessionsAt(file, home.host))[0], home.host);
  expect(await turn()).toMatchObject({ running: false, ended: "finished" });
  put("a", 0, { role: "user" }, { type: "text", text: "Build" });
  put("b", 10, { role: "assistant", time: {} }, call({ status: "running" }));
  put("c", 20, { role: "user" }, { type: "text", text: "And test" });
  expect(await turn()).toMatchObject({ running: true, pending: [{ action: "command", subject: "make" }] });
  const error = "The user rejected permission to use this specific tool call.";
  put(
    "b",
    10,
    { role: "assistant", time: { completed: start + 30 }, finish: "tool-calls" },
    call({ status: "error", error }),
  );
  expect(await turn()).toMatchObject({ running: false, ended: "denied", pending: [] });
});

test.each(["claude.jsonl", "codex.jsonl", "gemini.jsonl"])(
  "%s: following appends cut anywhere equals a fresh look",
  async (name) => {
    const home = await logHome();
    const content = fs.readFileSync(fixture(name));
    const stateOf = async (file) => ({ ...(await follow(home, file)()), session: "", updated_ms: 0 });
    let count = 0;
    const cuts = fc.array(fc.integer({ min: content.length >> 2, max: content.length }), {
      minLength: 2,
      maxLength: 5,
    });
    const property = fc.asyncProperty(cuts, async (ends) => {
      const growing = home.write(`${count++}.jsonl`, "");
      for (const end of ends.sort((a, b) => a - b)) {
        fs.appendFileSync(growing, content.subarray(fs.statSync(growing).size, end));
        expect(await stateOf(growing)).toEqual(await stateOf(home.write(`${count++}.jsonl`, content.subarray(0, end))));
      }
    });
    await fc.assert(property, { numRuns: 10 });
  },
);

test.each(["claude.jsonl", "codex.jsonl", "gemini.jsonl", "opencode.db"])(
  "%s: the test run fails, then passes",
  async (name) => {
    const home = await logHome();
    const [session] = await sessionsAt(home.write(name, fs.readFileSync(fixture(name))), home.host);
    const runs = [];
    for await (const { action, subject, outcome } of loggedCalls(session, home.host)) {
      if (action === "command" && /^(?:npm test|node --test)/.test(subject)) runs.push(outcome);
    }
    expect(runs.slice(0, 2)).toEqual(["failed", "ok"]);
  },
);
