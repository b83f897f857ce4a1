import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { callerSession, lastReply, logFolder, sessionOfAgent } from "../../src/sessions/index.js";
import { cli } from "../helpers/sandbox.js";
import { claude, codex, gemini, jsonl, logHome, OPENCODE_SESSION, zstdFrame } from "./logs.js";

const A = "aaaaaaaa-1111-4111-8111-111111111111";
const B = "aaaaaaaa-2222-4222-8222-222222222222";
const ids = async (home, args) => (await home.data("list_sessions", args)).sessions.map(({ id }) => id);

describe("finding logs", () => {
  test("discovery: compressed and archived Codex logs are found, and the plain file wins", async () => {
    const home = await logHome();
    home.write(
      `.codex/archived_sessions/rollout-x-${A}.jsonl.zst`,
      zstdFrame(jsonl([codex.meta({ id: A }), codex.user("packed")])),
    );
    const plain = home.codexLog(B, [codex.user("resumed", 5)]);
    home.write(`${plain}.zst`, zstdFrame(jsonl([codex.meta({ id: B }), codex.user("stale")])));
    expect((await ids(home)).sort()).toEqual([A, B]);
    expect([await home.read(A), await home.read(B)]).toEqual([["user: packed"], ["user: resumed"]]);
  });

  test("discovery: subagents are listed under their session and searched, in every layout", async () => {
    const home = await logHome();
    home.claudeLog(A, [claude.user("main")]);
    for (const name of ["agent-old", `${A}/subagents/agent-new`, `${A}/subagents/workflows/run/agent-deep`]) {
      home.claudeLog(name, [claude.user("waxwing", 0, { sessionId: A, isSidechain: true })]);
    }
    home.codexLog("c1", [codex.user("main")]);
    home.codexLog("c2", [codex.user("waxwing")], {
      source: { subagent: { thread_spawn: { parent_thread_id: "c1" } } },
    });
    home.geminiLog("g1", [gemini.message("1", "user", "main")]);
    home.write(
      ".gemini/tmp/shop/chats/g1/g2.jsonl",
      jsonl([gemini.header("g2"), gemini.message("2", "user", "waxwing")]),
    );
    const { sessions } = await home.data("list_sessions");
    expect(
      Object.fromEntries(sessions.map(({ id, subagents }) => [id, subagents.map((sub) => sub.id).sort()])),
    ).toEqual({
      [A]: ["agent-deep", "agent-new", "agent-old"],
      c1: ["c2"],
      g1: ["g2"],
    });
    expect((await home.data("search_sessions", { query: "waxwing" })).matches.map(({ role }) => role)).toEqual(
      Array(5).fill("parent"),
    );
  });

  test("path encoding: folders whose slugs collide or are shortened keep their own sessions", async () => {
    const home = await logHome();
    const folders = [
      "/work/my.app",
      "/work/my_app",
      "/work/my-app",
      `/work/${"long/".repeat(50)}a`,
      `/work/${"long/".repeat(50)}b`,
      "/work/商店",
    ];
    for (const [index, folder] of folders.entries()) home.claudeLog(`s${index}`, [claude.user("hi")], folder);
    for (const [index, cwd] of folders.entries()) expect(await ids(home, { cwd })).toEqual([`s${index}`]);
  });

  test("a project is its git work tree, and an old Gemini CLI log is matched by hash", async () => {
    const home = await logHome();
    const root = path.dirname(path.dirname(home.write("repo/.git/HEAD", "")));
    home.claudeLog("inner", [claude.user("hi", 1)], `${root}/packages/api`);
    home.claudeLog("beside", [claude.user("hi")], `${root}-two`);
    const projectHash = createHash("sha256").update(root).digest("hex");
    home.write(
      `.gemini/tmp/${projectHash}/chats/session-old.json`,
      JSON.stringify({ ...gemini.header("old", { projectHash }), messages: [] }, null, 2),
    );
    expect((await ids(home, { cwd: `${root}/docs` })).sort()).toEqual(["inner", "old"]);
  });

  test("a Gemini CLI log that has lost its header is known by its name and folder", async () => {
    const home = await logHome();
    fs.writeFileSync(home.geminiLog(A, []), jsonl([gemini.message("1", "user", "hi")]));
    expect(await ids(home)).toEqual(["aaaaaaaa"]);
    expect(await home.read("aaaaaaaa")).toEqual(["user: hi"]);
  });

  test("each agent's home variable is honoured", async () => {
    const home = await logHome();
    home.claudeLog(A, [claude.user("hi")]);
    home.codexLog("c1", [codex.user("hi")]);
    home.geminiLog("g1", [gemini.message("1", "user", "hi")]);
    home.opencodeDatabase();
    const env = {
      CLAUDE_CONFIG_DIR: `${home.home}/.claude`,
      CODEX_HOME: `${home.home}/.codex`,
      GEMINI_CLI_HOME: home.home,
      XDG_DATA_HOME: `${home.home}/.local/share`,
    };
    const other = await logHome({ env });
    expect((await ids(other, { all_projects: true })).sort()).toEqual([A, "c1", "g1", OPENCODE_SESSION]);
    expect(await logFolder("codex", other.host)).toBe(`${home.home}/.codex/sessions`);
  });

  test("a repository's worktrees are one project", async () => {
    const home = await logHome();
    const [main, linked] = [`${home.home}/shop`, `${home.home}/trees/tax`];
    const git = (...args) =>
      execa("git", ["-c", "user.name=a", "-c", "user.email=a@b", ...args], { env: home.env, extendEnv: false });
    await git("init", "-q", main);
    await git("-C", main, "commit", "-q", "--allow-empty", "-m", "Start");
    await git("-C", main, "worktree", "add", "-q", linked);
    home.claudeLog("in-main", [claude.user("hi", 1)], main);
    home.claudeLog("in-tree", [claude.user("hi")], `${linked}/src`);
    for (const cwd of [main, linked]) expect(await ids(home, { cwd })).toEqual(["in-main", "in-tree"]);
  });

  test("Codex's reviewers are no sessions, and its rewinds keep what came before", async () => {
    const home = await logHome();
    home.codexLog("c9", [codex.user("Assess this")], {
      source: { subagent: { other: "guardian" } },
      parent_thread_id: A,
    });
    const rewind = (file, base, rollout, records) => {
      const end_byte_offset = fs.readFileSync(file).lastIndexOf("\n", -2) + 1;
      return home.codexLog(`${A}_${rollout}`, records, { id: A, history_base: { thread_id: base, end_byte_offset } });
    };
    const first = home.codexLog(A, [codex.user("Never püsh"), codex.user("Use Redis")]);
    const second = rewind(first, A, B, [codex.user("Use SQLite"), codex.user("Drop it")]);
    rewind(second, B, B.replace("2222", "3333"), [codex.user("Keep it")]);
    expect((await home.data("list_sessions")).sessions).toMatchObject([{ id: A, subagents: [] }]);
    expect(await home.read(A)).toEqual(["user: Never püsh", "user: Use SQLite", "user: Keep it"]);
    expect((await home.data("search_sessions", { query: "püsh" })).total).toBe(1);
  });

  test("Gemini CLI's logs are found under the macOS sandbox too", async () => {
    const home = await logHome();
    home.geminiLog("g1", [gemini.message("1", "user", "hi")]);
    fs.mkdirSync(`${home.home}/.cache`, { recursive: true });
    fs.renameSync(`${home.home}/.gemini`, `${home.home}/.cache/.gemini`);
    expect(await ids(home)).toEqual(["g1"]);
  });

  test("a file is read as an agent's only if that agent claims it", async () => {
    const home = await logHome();
    const other = home.log([{ role: "user", cwd: "/work/shop", message: { content: "hi" } }]);
    expect((await home.data("read_session", { session: other })).session.agent).toBeUndefined();
    const messages = [{ info: { role: "user", time: { created: 1000 } }, parts: [{ type: "text", text: "Add tax" }] }];
    const exported = home.write(
      "export.json",
      JSON.stringify({ info: { id: "ses_1", directory: "/work/shop" }, messages }),
    );
    expect(await home.read(exported)).toEqual(["user: Add tax"]);
  });

  test("feedback loop: watchmate's own model runs are neither listed nor searched", async () => {
    const home = await logHome();
    home.geminiLog("own", [gemini.message("1", "user", "waxwing")], "/tmp/watchmate-model-abc123");
    home.claudeLog(B, [claude.user("waxwing")], "/tmp/watchmate-model-abc123");
    home.claudeLog(A, [claude.user("waxwing")]);
    expect(await ids(home, { all_projects: true })).toEqual([A]);
    expect((await home.data("search_sessions", { query: "waxwing", all_projects: true })).total).toBe(1);
  });
});

describe("choosing a session", () => {
  const choice = async (home, args, caller) => {
    const { session, chosen_by, candidates } = await home.data("extract_session_context", args, caller && { caller });
    return [chosen_by, session.id, ...candidates.map(({ id }) => id)];
  };

  test("by id or prefix; an ambiguous prefix lists the candidates", async () => {
    const home = await logHome();
    home.claudeLog(A, [claude.user("first task")]);
    home.claudeLog(B, [claude.user("second task")]);
    expect(await choice(home, { session: "aaaaaaaa-2" })).toEqual(["id", B]);
    await expect(choice(home, { session: "aaaa" })).rejects.toThrow(
      new RegExp(`fits 2 sessions(?=.*${A}.*first task)(?=.*${B})`, "s"),
    );
    await expect(choice(home, { session: "ffff" })).rejects.toThrow(/No session matches "ffff"/);
  });

  test("metadata, then the status file, then the environment, then the newest log", async () => {
    const home = await logHome();
    home.claudeLog(A, [claude.user("hi", 1)]);
    home.claudeLog(B, [claude.user("hi", 2)]);
    home.codexLog("c1", [codex.user("hi", 0)]);
    expect(await choice(home, {})).toEqual(["newest", B, A, "c1"]);
    const stale = await logHome({ env: { HOME: home.home, CLAUDE_CODE_SESSION_ID: B } });
    expect(await choice(stale, {})).toEqual(["environment", B]);
    home.write(`.claude/sessions/${process.ppid}.json`, JSON.stringify({ sessionId: A }));
    expect(await choice(stale, {})).toEqual(["status_file", A]);
    expect(await choice(stale, {}, { meta: { threadId: "c1" } })).toEqual(["call_metadata", "c1"]);
    // A Codex that Claude Code started has its ancestors and its environment.
    expect(await choice(stale, {}, { client: "codex-mcp-client" })).toEqual(["newest", "c1"]);
  });

  test("the status file is found behind a shell, and a cleared session does not fall back on the old one", async () => {
    const home = await logHome();
    home.claudeLog(A, [claude.user("hi")]);
    const status = (sessionId) => home.write(`.claude/sessions/${process.pid}.json`, JSON.stringify({ sessionId }));
    const env = { ...home.env, CLAUDE_CODE_SESSION_ID: A };
    const run = () => execa("sh", ["-c", 'node "$0" session context; true', cli], { env, extendEnv: false, all: true });
    status(A);
    expect((await run()).all).toContain("chosen by the calling agent's status file");
    status(B);
    expect((await run()).all).toContain(`${B} has no log yet`);
  });

  test("a Gemini CLI caller is the session whose log shows this call as pending", async () => {
    const home = await logHome();
    const call = (status) =>
      gemini.message("1", "gemini", "", 59, { toolCalls: [{ id: "t", name: "mcp_watchmate_link_session", status }] });
    home.geminiLog("g1", [call("scheduled")]);
    home.geminiLog("g2", [call("scheduled"), call("success")]);
    const context = { ...home.host, caller: { client: "gemini-cli-mcp-client" } };
    expect(await callerSession(context, "link_session")).toMatchObject({ id: "g1", rule: "pending_call" });
    expect(await callerSession(context, "request_clarification")).toBeUndefined();
  });
});

describe("the session of a running agent", () => {
  function sleeper(options = {}) {
    const child = execa("sleep", ["600"], { reject: false, ...options });
    onTestFinished(() => void child.kill());
    return child.pid;
  }

  test("Claude Code, by its status file, unless the pid has been reused", async () => {
    const home = await logHome();
    home.claudeLog(A, [claude.user("hi")]);
    const pid = sleeper();
    home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ sessionId: A }));
    expect(await sessionOfAgent({ agent: "claude", pid }, home.host)).toMatchObject({ id: A });
    home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ sessionId: A, procStart: "1" }));
    if (process.platform === "linux") expect(await sessionOfAgent({ agent: "claude", pid }, home.host)).toBeUndefined();
  });

  test("Codex, by its open rollout, or by a title that only one thread has", async () => {
    const home = await logHome();
    const names = { [A]: "Fix totals", [B]: "Fix totals", c3c3c3c3: "Add tax" };
    const [rollout] = Object.keys(names).map((id) => home.codexLog(id, [codex.user("hi")]));
    home.write(
      ".codex/session_index.jsonl",
      jsonl(Object.entries(names).map(([id, thread_name]) => ({ id, thread_name }))),
    );
    const idOf = async (running) =>
      (await sessionOfAgent({ agent: "codex", cwd: "/work/shop", ...running }, home.host))?.id;
    const held = fs.openSync(rollout, "r");
    onTestFinished(() => fs.closeSync(held));
    expect(
      await idOf({ pid: sleeper({ stdio: ["ignore", "ignore", "ignore", held] }), title: "Fix totals | shop" }),
    ).toBe(A);
    const locks = [A, "next"].map((id) => fs.openSync(home.write(`.codex/thread-writer-locks/${id}.lock`, ""), "r"));
    const cleared = sleeper({ stdio: ["ignore", "ignore", "ignore", held, ...locks] });
    for (const lock of locks) fs.closeSync(lock);
    expect(await idOf({ pid: cleared, title: "shop" })).toBeUndefined();
    expect(await idOf({ title: "⠸ Add tax | shop" })).toBe("c3c3c3c3");
    expect(await idOf({ title: "[ ! ] Action Required | Add tax | shop" })).toBe("c3c3c3c3");
    expect(await idOf({ title: "Fix totals | shop" })).toBeUndefined();
    expect(await idOf({ title: "shop" })).toBeUndefined();
  });

  test("OpenCode, by its title and folder", async () => {
    const home = await logHome();
    home.opencodeDatabase();
    const running = { agent: "opencode", cwd: "/home/dev/store", title: "OC | Stock reservations for checkout" };
    expect(await sessionOfAgent(running, home.host)).toMatchObject({ id: OPENCODE_SESSION });
    expect(await sessionOfAgent({ ...running, cwd: "/elsewhere" }, home.host)).toBeUndefined();
  });

  test("Gemini CLI, by the one session whose last reply is on its idle screen", async () => {
    const home = await logHome();
    const turn = (id, prompt, reply) =>
      home.geminiLog(id, [gemini.message("1", "user", prompt), gemini.message("2", "gemini", reply)]);
    turn("g1", "add tax", "The **tax** is now added in `cart.js`, after the discount.");
    turn("g2", "add coupons", "Done.");
    const idOf = async (screen) =>
      (await sessionOfAgent({ agent: "gemini", cwd: "/work/shop", screen }, home.host))?.id;
    const first = "✦ The tax is now added in cart.js,\n  after the discount.";
    expect(await idOf(first)).toBe("g1");
    expect(await idOf("> add coupons\n✦ Done.")).toBe("g2");
    for (const screen of [undefined, "> other work\n✦ Done.", `> add coupons\n✦ Done.\n${first}`])
      expect(await idOf(screen)).toBeUndefined();
  });

  test("the last reply is whole, and is not an answer to an older prompt", async () => {
    const home = await logHome();
    const long = "word ".repeat(5000).trim();
    const log = home.claudeLog(A, [
      claude.says("Looking.", 0),
      claude.calls("t", "Read", {}, 1),
      claude.says("Part one.", 2),
      claude.says(long, 3),
    ]);
    const reply = async () =>
      lastReply((await callerSession({ ...home.host, env: { CLAUDE_CODE_SESSION_ID: A } })).session, home.host);
    expect(await reply()).toMatchObject({ line: 3, text: `Part one.\n\n${long}` });
    fs.appendFileSync(log, jsonl([claude.user("And now?", 4)]));
    expect(await reply()).toBeUndefined();
  });
});
