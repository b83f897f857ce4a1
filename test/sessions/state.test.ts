import { expect, test } from "vitest";
import { sessionsAt } from "../../src/sessions/discovery/catalog.js";
import { handoff, sessionActivity } from "../../src/sessions/index.js";
import { at, claude, codex, fixture, logHome, START_MS } from "./logs.js";

let count = 0;
const uses = (name, input, output = "", minutes = 0, failed = false) => [
  claude.calls(`t${++count}`, name, input, minutes),
  claude.result(`t${count}`, output, minutes, { is_error: failed }),
];
const runs = (command, output, minutes, failed) => uses("Bash", { command }, output, minutes, failed);
const writes = (name, minutes) => uses("Write", { file_path: `/work/shop/${name}`, content: "" }, "", minutes);
const contextOf = (home, session) => home.data("extract_session_context", { session });

test("todos, the last check, the branch, commits and what came after them", async () => {
  const home = await logHome();
  const records = [
    claude.user("Import the invoices"),
    ...uses("TaskCreate", { subject: "Parse" }, "Task #1 created successfully: Parse"),
    ...uses("TaskCreate", { subject: "Validate" }, "Task #2 created successfully: Validate"),
    ...uses("TaskUpdate", { taskId: "1", status: "completed" }),
    ...runs("git checkout -b invoices", "", 1),
    ...writes("parse.js", 2),
    ...runs(
      "git commit -am \"$(cat <<'EOF'\nParse\nEOF\n)\" && git push",
      "[invoices 1a2b3c4] Parse\n 1 file changed",
      3,
    ),
    ...writes("validate.js", 4),
    ...writes("scratch/try.js", 4),
    ...runs("rm -r scratch", "", 5),
    ...runs("grep -r nothing .", "Exit code 1", 5, true),
    ...runs("docker compose up", "Exit code 1\npermission denied", 5, true),
    ...runs("npm run lint", "", 6),
    ...runs("CI=1 npm test | tail", "expected 7, got 9\n1 failed", 7),
  ];
  const data = await contextOf(home, home.log(records.map((record) => ({ ...record, gitBranch: "main" }))));
  expect(data.state).toMatchObject({
    todos: [
      { text: "Parse", status: "done" },
      { text: "Validate", status: "open" },
    ],
    branch: "invoices",
    commits: [{ hash: "1a2b3c4", subject: "Parse", pushed: true }],
    uncommitted: ["/work/shop/validate.js"],
    last_check: { command: "CI=1 npm test | tail", outcome: "failed", error: "expected 7, got 9 / 1 failed" },
    other_checks: [{ command: "npm run lint", outcome: "passed" }],
    failed: [{ command: "docker compose up", error: "permission denied" }],
  });
  expect(data.files.map(({ path }) => path)).toEqual(["/work/shop/validate.js", "/work/shop/parse.js"]);
});

test("a slow Codex command gets its outcome from the call that waited for it", async () => {
  const home = await logHome();
  const call = (call_id, name, args, output) => [
    codex.item({ type: "function_call", call_id, name, arguments: JSON.stringify(args) }),
    codex.item({ type: "function_call_output", call_id, output }),
  ];
  const started = call("1", "exec_command", { cmd: "go test ./..." }, "Process running with session ID 7\nOutput:\n");
  const waited = call("2", "write_stdin", { session_id: 7 }, "Process exited with code 1\nOutput:\nFAIL ledger");
  const checkOf = async (id, records) => (await contextOf(home, home.codexLog(id, records))).state.last_check;
  expect(await checkOf("a", started)).toMatchObject({ outcome: "unknown" });
  expect(await checkOf("b", [...started, ...waited])).toMatchObject({ outcome: "failed", error: "FAIL ledger" });
});

test("a subagent's edits count, and the project's instruction files are named", async () => {
  const home = await logHome();
  const cwd = `${home.home}/shop`;
  home.write("shop/CLAUDE.md", "");
  const edit = uses("Write", { file_path: `${cwd}/options.js` }, "", 40);
  home.claudeLog(
    "s/subagents/agent-a",
    edit.map((record) => ({ ...record, isSidechain: true, agentId: "a", sessionId: "s" })),
    cwd,
  );
  const data = await contextOf(home, home.claudeLog("s", [claude.user("Have a helper do it", 39)], cwd));
  expect(data.files).toMatchObject([{ path: `${cwd}/options.js`, action: "edited", subagent: "agent-a" }]);
  expect(data.state.instruction_files).toEqual([`${cwd}/CLAUDE.md`]);
});

test("what a supervisor typed is not the user's goal", async () => {
  const home = await logHome();
  const [session] = await sessionsAt(
    home.log([claude.user("Add tax."), claude.user("Now run the tests.", 1)]),
    home.host,
  );
  const isRelayed = ({ text }) => text === "Now run the tests.";
  const { prompt, extracted } = await handoff(session, "Go on", home.host, { isRelayed });
  expect([extracted.goals, extracted.relayed]).toMatchObject([
    [{ text: "Add tax." }],
    [{ role: "supervisor", line: 2 }],
  ]);
  expect(prompt).toContain("supervisor: Now run the tests.");
});

test("activity: the tasks since a time, and how each ended", async () => {
  const home = await logHome();
  const turn = (text, minutes, end) => [
    codex.event({ type: "task_started" }, minutes),
    codex.user(text, minutes),
    codex.event(end, minutes + 2),
  ];
  const log = home.codexLog("c", [
    ...turn("Old", 0, { type: "task_complete" }),
    ...turn("Under way", 9, { type: "turn_aborted", reason: "interrupted" }),
    ...turn("New", 20, { type: "task_complete", error: { message: "No credit" } }),
  ]);
  const activityOf = async (file, sinceMs) =>
    sessionActivity((await sessionsAt(file, home.host))[0], sinceMs, home.host);
  expect((await activityOf(log, START_MS + 600_000)).turns).toMatchObject([
    { task: "Under way", ended: "interrupted", time: at(9) },
    { task: "New", ended: "failed", error: "No credit" },
  ]);
  const real = await activityOf(fixture("codex.jsonl"), 0);
  expect(real.commits).toMatchObject([{ hash: "e079bad" }]);
  expect(real.files.map(({ path }) => path)).toContain("/home/dev/shop/src/coupons.js");
  expect(real.errors.map(({ call }) => call)).toContainEqual(expect.stringContaining("node --test"));
});

test("a subagent may tick off its parent's todo, and HEAD is no branch", async () => {
  const home = await logHome();
  const bySubagent = (records) => records.map((record) => ({ ...record, isSidechain: true }));
  const records = [
    claude.user("Import the invoices"),
    ...uses("TaskCreate", { subject: "Parse" }, "Task #1 created successfully: Parse"),
    ...bySubagent(uses("TodoWrite", { todos: [{ content: "Its own step", status: "pending" }] })),
    ...bySubagent(uses("TaskUpdate", { taskId: "1", status: "completed" })),
  ];
  const { state } = await contextOf(home, home.log(records.map((record) => ({ ...record, gitBranch: "HEAD" }))));
  expect([state.todos, state.branch]).toEqual([[{ text: "Parse", status: "done" }], undefined]);
});

test("a failure that the human pasted stands beside a check that passed, until the next check", async () => {
  const home = await logHome();
  const paste =
    "shop on \ue0a0 main took 3s\n❯ npm run e2e\ncart.js:12: Error: connection refused\n    at pay (cart.js:12)";
  const records = [claude.user("Fix the checkout"), ...runs("npm test", "", 1), claude.user(paste, 2)];
  const { state, goals } = await contextOf(home, home.log(records));
  expect(state).toMatchObject({
    last_check: { outcome: "passed" },
    pasted_failure: { line: 4, error: expect.stringContaining("connection refused") },
  });
  expect(goals.map(({ text }) => text)).toEqual(["Fix the checkout"]);
  const later = await contextOf(home, home.log([...records, ...runs("npm test", "", 3)]));
  expect(later.state.pasted_failure).toBeUndefined();
});

test("a quoted question does not end its sentence, and neither a slash command nor a stray word is a choice", async () => {
  const home = await logHome();
  const { goals, decisions } = await contextOf(
    home,
    home.log([
      claude.user('Write a "why this?" page for the shop.\nno'),
      claude.says("Shall I add a picture?", 1),
      claude.user("<command-name>/review</command-name>\n<command-args>cart</command-args>", 2),
    ]),
  );
  expect(goals.map(({ text }) => text)).toEqual(['Write a "why this?" page for the shop.', "/review cart"]);
  expect(decisions).toEqual([]);
});
