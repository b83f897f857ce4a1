import { execFileSync } from "node:child_process";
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
    last_check: { command: "npm test", outcome: "failed", error: "expected 7, got 9 / 1 failed" },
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

const stateOf = async (records, cwd = "/work/shop") => {
  const home = await logHome();
  return (await contextOf(home, home.claudeLog("s", [claude.user("Go"), ...records], cwd))).state;
};
const commit = (hash, subject, options = "") =>
  runs(`git commit ${options} -m "${subject}"`, `[work ${hash}] ${subject}`);

test.each([
  ["a reset", runs("git reset --hard HEAD~1"), ["aaa1111"]],
  ["a reset to a commit", runs("git reset aaa1111"), ["aaa1111"]],
  ["a reset of a file", runs("git reset HEAD~1 -- cart.js"), ["aaa1111", "bbb2222"]],
  ["an amendment", commit("ccc3333", "Two", "--amend"), ["aaa1111", "ccc3333"]],
  ["a squash", runs("git reset --soft HEAD~2 && git commit -m All", "[work ccc3333] All"), ["ccc3333"]],
  [
    "a move to a new branch",
    [
      ...runs("git branch new && git reset --hard HEAD~2 && git checkout new"),
      ...runs("git commit --amend", "[new ccc3333] Two"),
    ],
    ["aaa1111", "ccc3333"],
  ],
  ["a rebase", runs("git rebase main"), [undefined, undefined]],
  [
    "a reset of another branch",
    [...runs("git switch main"), ...runs("git reset --hard HEAD~1")],
    ["aaa1111", "bbb2222"],
  ],
  ["a commit elsewhere", runs("cd ../docs && git commit -m X", "[main ddd4444] X"), ["aaa1111", "bbb2222"]],
  [
    "a commit in the project",
    runs("git -C /work/shop commit -m X", "[work ddd4444] X"),
    ["aaa1111", "bbb2222", "ddd4444"],
  ],
])("the commits after %s", async (_, records, hashes) => {
  const { commits } = await stateOf([...commit("aaa1111", "One"), ...commit("bbb2222", "Two"), ...records]);
  expect(commits.map(({ hash }) => hash)).toEqual(hashes);
});

test("a commit that was dropped outside the session is not listed", async () => {
  const home = await logHome();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd: home.home,
      env: home.env,
    });
  git("init", "-q");
  const [kept, dropped] = ["One", "Two"].map((subject) => {
    git("commit", "--allow-empty", "-qm", subject);
    return git("rev-parse", "--short", "HEAD").toString().trim();
  });
  git("reset", "-q", "HEAD~1");
  const { commits } = await stateOf([...commit(kept, "One"), ...commit(dropped, "Two")], home.home);
  expect(commits).toMatchObject([{ hash: kept }]);
});

test.each([
  ["npm test && git push", "4 passed\nfatal: no remote", true, "unknown"],
  ["npm test | grep fail", "Exit code 1", true, "unknown"],
  ["npm test", "Exit code 143", true, "unknown"],
  ["npm test", "Command running in background with ID: b1", false, "unknown"],
  ["cat a | sort > b; npm test 2>&1", "", false, "passed"],
  ["cd web && npm test", "Exit code 1", true, "failed"],
])("the check in %s, which printed %j", async (command, output, failed, outcome) => {
  expect((await stateOf(runs(command, output, 1, failed))).last_check).toMatchObject({ command: "npm test", outcome });
});

test("staging and a note outside the project outdate no check, and a look or a refusal is no failure", async () => {
  const state = await stateOf([
    ...runs("npm test"),
    ...runs("git add cart.js"),
    ...uses("Write", { file_path: "/home/dev/notes.md", content: "" }),
    ...runs("cd /work/other && npm test", "1 failed", 40, true),
    ...runs("gh pr view", "no pull requests found", 40, true),
    ...runs("./deploy", "<tool_use_error>Blocked</tool_use_error>", 40, true),
  ]);
  expect([state.last_check, state.failed]).toEqual([{ command: "npm test", outcome: "passed", line: 2 }, undefined]);
});
