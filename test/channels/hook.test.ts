import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { execa, execaSync } from "execa";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hook } from "../../src/agents/claude/hook/index.js";
import { HOOK_TIMEOUTS } from "../../src/agents/claude/hook/settings.js";
import { dialogOfCall } from "../../src/panes/dialog/of-call.js";
import { asks, WORKING } from "../helpers/night.js";
import { hooked, payload, SESSION } from "./hooked.js";

const decisionOf = ({ hookSpecificOutput }) => hookSpecificOutput?.decision;
/** A process that stands for the agent. */
function sleeper({ box }) {
  const child = execa("sleep", ["100"], { reject: false });
  box.onDispose(() => child.kill());
  return child.pid;
}

describe.concurrent("before a call", () => {
  test("the routine is approved only while a supervisor runs, and not in a mode that a yes would loosen", async (t) => {
    const { verdictOn, supervising, hook, box } = hooked(t);
    t.expect(await verdictOn("npm test")).toBeUndefined();
    fs.rmSync(path.join(box.bin, "tmux"));
    const { child, printed } = await supervising();
    t.expect(await verdictOn("npm test")).toBe("allow");
    await t.expect.poll(printed).toMatch(/approved @.*"npm test" \(routine\)/);
    t.expect((await hook("PreToolUse-edit")).hookSpecificOutput.permissionDecision).toBe("allow");
    const others = [
      verdictOn("npm test && git push --force"),
      ...["plan", "dontAsk", "later"].map((permission_mode) => verdictOn("touch a", { permission_mode })),
      verdictOn("ls", { tool_name: "Monitor" }),
      ...["shell-unsandboxed", "fetch", "mcp", "plan", "question"].map((name) =>
        hook(`PreToolUse-${name}`).then((said) => said.hookSpecificOutput),
      ),
    ];
    t.expect(new Set(await Promise.all(others))).toEqual(new Set([undefined]));
    child.kill("SIGKILL");
    await child;
    t.expect(await verdictOn("npm test")).toBeUndefined();
    t.expect((await box.run(["activity", "--json"])).stdout).toContain("npm test");
  });

  test("the owner's rules hold in auto mode with no supervisor, also while the config is broken", async (t) => {
    const rules =
      'rules: [{ command: "pip install*", then: deny, message: Use uv. }, { command: "*prod*", then: ask }]';
    const { verdictOn, hook, configure } = hooked(t, rules);
    const auto = { permission_mode: "auto" };
    t.expect(JSON.stringify(await hook("PreToolUse-shell", "pip install x", auto))).toMatch(/"deny".*Use uv/);
    t.expect([await verdictOn("make prod", auto), await verdictOn("pip install x", { tool_name: "Monitor" })]).toEqual([
      "ask",
      "deny",
    ]);
    configure("rules: [");
    t.expect(await verdictOn("pip install x", auto)).toBe("deny");
  });

  test("what auto mode deletes comes back", async (t) => {
    const { verdictOn, supervising, box } = hooked(t);
    const plan = box.write("shop/plan.md", "first\n");
    await supervising();
    await verdictOn("rm plan.md", { permission_mode: "auto" });
    fs.rmSync(plan);
    const [{ id }] = JSON.parse((await box.run(["checkpoints", "--cwd", "shop", "--json"])).stdout).checkpoints;
    await box.run(["undo", id, "--cwd", "shop", "--yes"]);
    t.expect(fs.readFileSync(plan, "utf8")).toBe("first\n");
  });

  test("the checkpoint is of the worktree in which the command runs", async (t) => {
    const { verdictOn, supervising, box, cwd } = hooked(t);
    const git = (...args) =>
      execaSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
        cwd,
        env: box.env,
        extendEnv: false,
      });
    const other = `${cwd}/.claude/worktrees/fix`;
    box.write("shop/README.md", "");
    git("init");
    git("commit", "--allow-empty", "-m", "Start");
    git("worktree", "add", other);
    const plan = box.write(`${other}/plan.md`, "first\n");
    await supervising();
    await verdictOn("./format.sh", { permission_mode: "auto", cwd: other, env: { CLAUDE_PROJECT_DIR: cwd } });
    fs.rmSync(plan);
    const [{ id }] = JSON.parse((await box.run(["checkpoints", "--cwd", other, "--json"])).stdout).checkpoints;
    await box.run(["undo", id, "--cwd", other, "--yes"]);
    t.expect(fs.readFileSync(plan, "utf8")).toBe("first\n");
  });

  test("a command that keeps failing is not approved again until something has changed", async (t) => {
    const { verdictOn, supervising, called, cwd } = hooked(t);
    await supervising();
    for (const _ of [1, 2, 3]) called("Bash", { command: "npm test" }, true);
    t.expect(await verdictOn("npm test")).toBeUndefined();
    called("Write", { file_path: `${cwd}/a.js`, content: "" });
    t.expect(await verdictOn("npm test")).toBe("allow");
  });

  test("an exclusion and a filter hold for an agent in a pane", async (t) => {
    const { verdictOn, supervising, pane, status, configure, box } = hooked(t);
    const { pid, pane: id } = await pane(WORKING);
    await box.tmux("rename-session", "-t", id, "private");
    status(pid, "busy");
    const env = { CLAUDE_PID: String(pid) };
    await supervising("--filter", "^api");
    t.expect(await verdictOn("npm test", { env })).toBeUndefined();
    await supervising("--filter", "^priv");
    t.expect(await verdictOn("npm test", { env })).toBe("allow");
    configure("exclude_sessions: [private]");
    t.expect([await verdictOn("npm test", { env }), (await box.call("scan_panes")).panes]).toEqual([undefined, []]);
  });
});

describe.concurrent("when the agent asks", () => {
  test("it is listed with no pane, no supervisor or agent approves it, and the owner's answer reaches it", async (t) => {
    const { hook, verdictOn, supervising, inbox, box, atDesk } = hooked(t);
    await supervising();
    await verdictOn("npm test");
    const asking = hook("PermissionRequest-shell", "npm test");
    await t.expect.poll(inbox).toMatchObject([{ pane: `@${SESSION}`, why: t.expect.stringContaining("own settings") }]);
    const [{ dialog, pane }] = (await box.call("scan_panes")).panes;
    await t
      .expect(box.call("nudge_pane", { pane, option: "allow_once", dialog_id: dialog.id }))
      .rejects.toThrow("only the owner");
    await t.expect(box.call("nudge_pane", { pane, text: "Hello" })).rejects.toThrow("cannot be sent a message");
    const desk = await atDesk("approve", (await inbox())[0].id);
    await t.expect.poll(desk.shown).toContain("Type yes");
    await desk.type("yes");
    t.expect(decisionOf(await asking)).toEqual({ behavior: "allow" });
    await t.expect.poll(inbox).toEqual([]);
  });

  test("a question gets the owner's words", async (t) => {
    const { hook, inbox, atDesk } = hooked(t);
    const asking = hook("PermissionRequest-question");
    await t.expect.poll(inbox).toMatchObject([{ options: ["Postgres", "SQLite"] }]);
    await atDesk("reply", (await inbox())[0].id, "Neither, use files");
    t.expect(decisionOf(await asking).updatedInput.answers).toEqual({ "Which database?": "Neither, use files" });
  });

  test("a yes at the keyboard closes the item and ends the hook", async (t) => {
    const world = hooked(t);
    const pid = sleeper(world);
    world.status(pid, "waiting");
    const asking = world.hook("PermissionRequest-shell", "./e2e.sh", { env: { CLAUDE_PID: String(pid) } });
    await t.expect.poll(world.inbox).toMatchObject([{ subject: "./e2e.sh" }]);
    world.status(pid, "busy");
    t.expect([await asking, await world.inbox()]).toEqual([{}, []]);
  });

  test("it never waits where that would hide a dialog, or hold up a run that nobody looks after", async (t) => {
    const { hook, supervising } = hooked(t);
    const headless = () => hook("PermissionRequest-shell", "./e2e.sh", { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } });
    t.expect(await headless()).toEqual({});
    const { child, printed } = await supervising();
    t.expect(await hook("PermissionRequest-shell-subagent")).toEqual({});
    const waiting = headless();
    await t.expect.poll(printed).toContain("e2e.sh");
    child.kill("SIGKILL");
    t.expect(await waiting).toEqual({});
  });

  test("while the owner is away it is set aside, and their yes is sent to its mailbox and holds once", async (t) => {
    const world = hooked(t);
    const { hook, supervising, inbox, atDesk, box, status } = world;
    const pid = sleeper(world);
    const env = {
      CLAUDE_PID: String(pid),
      CLAUDE_CODE_MESSAGING_SOCKET: `${box.home}/m`,
      CLAUDE_CODE_MESSAGING_TOKEN: "t",
    };
    let heard = "";
    const server = net.createServer((socket) =>
      socket.on("data", (data) => {
        heard += data;
        status(pid, "busy");
      }),
    );
    server.listen(env.CLAUDE_CODE_MESSAGING_SOCKET);
    box.onDispose(() => server.close());
    status(pid, "idle");
    await supervising("--away");
    const ask = () => hook("PermissionRequest-shell", "git push origin work", { env });
    t.expect(decisionOf(await ask())).toMatchObject({
      behavior: "deny",
      message: t.expect.stringContaining("set aside"),
    });
    const desk = await atDesk("approve", (await inbox())[0].id);
    await t.expect.poll(desk.shown).toContain("Type yes");
    await desk.type("yes");
    await t.expect.poll(() => heard).toMatch(/"token":"t"[\s\S]*has now approved/);
    t.expect(decisionOf(await ask())).toEqual({ behavior: "allow" });
    ask();
    await t.expect.poll(inbox).toMatchObject([{ kind: "dialog" }]);
  });

  test("an agent with a pane is listed once, and answered once, through its hook", async (t) => {
    const { hook, pane, status, inbox, box } = hooked(t);
    const { pid, pane: id, received } = await pane(asks("./e2e.sh"));
    status(pid, "waiting");
    const asking = hook("PermissionRequest-shell", "./e2e.sh", { env: { CLAUDE_PID: String(pid) } });
    await t.expect
      .poll(async () => (await box.call("scan_panes")).panes)
      .toMatchObject([{ pane: id, evidence: t.expect.arrayContaining(["channel"]) }]);
    const [item, ...others] = await inbox();
    await box.run(["deny", item.id, "--message", "Not now."]);
    t.expect(decisionOf(await asking)).toEqual({ behavior: "deny", message: "Not now." });
    // Its screen has not changed, and still gets no key.
    t.expect((await box.run(["deny", id])).stderr).toContain("has not repainted");
    t.expect([others, received()]).toEqual([[], ""]);
  });
});

test.concurrent("a turn with open todos is kept going while the owner is away, and again only after progress", async (t) => {
  const { hook, supervising, called, cwd, inbox } = hooked(t);
  called("TodoWrite", { todos: [{ content: "Validate the checksum", status: "pending" }] });
  const stop = async () => (await hook("Stop", undefined, { last_assistant_message: "Shall I drop it?" })).reason;
  await supervising();
  t.expect(await stop()).toBeUndefined();
  await supervising("--away");
  t.expect([await stop(), await stop()]).toEqual([t.expect.stringContaining("approves nothing"), undefined]);
  called("Write", { file_path: `${cwd}/a.js`, content: "" });
  t.expect([await stop(), await inbox()]).toMatchObject([t.expect.any(String), [{ kind: "asked" }]]);
});

test.concurrent("bad input, an unknown agent and a broken config give no opinion and exit with 0", async (t) => {
  const { box, configure } = hooked(t);
  configure("rules: [");
  const shell = JSON.stringify(payload("claude/PreToolUse-shell"));
  for (const [agent, input] of [
    ["claude", ""],
    ["claude", "{"],
    ["claude", "[]"],
    ["claude", shell],
    ["nobody", shell],
  ])
    t.expect(await box.run(["hook", agent], { input })).toMatchObject({ exitCode: 0, stdout: "" });
});

test("a payload with any field changed is read without a fault, and a call with a part missing is never whole", () => {
  const names = fs.readdirSync("test/fixtures/payloads/claude").map((name) => `claude/${name.slice(0, -5)}`);
  const spoil = (record, pick, junk) => ({ ...record, [Object.keys(record)[pick % Object.keys(record).length]]: junk });
  fc.assert(
    fc.property(
      fc.constantFrom(...names),
      fc.nat(),
      fc.jsonValue({ maxDepth: 2 }),
      fc.boolean(),
      (name, pick, junk, inner) => {
        const given = payload(name);
        const changed =
          inner && given.tool_input
            ? { ...given, tool_input: spoil(given.tool_input, pick, junk) }
            : spoil(given, pick, junk);
        const { call } = hook.read(changed, {}) ?? {};
        const dialog = call && dialogOfCall(call);
        if (dialog?.action === "command" && !dialog.truncated) expect(dialog.subject).toBe(changed.tool_input.command);
      },
    ),
  );
});

describe.concurrent("setup", () => {
  test("puts the hook beside the user's own, changes nothing a second time, and takes it out again", async (t) => {
    const { box } = hooked(t);
    fs.chmodSync(box.write("bin/claude", "#!/bin/sh\n"), 0o755);
    const own = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./mine.sh" }] }] } };
    const file = box.write(".claude/settings.json", JSON.stringify(own));
    const read = () => JSON.parse(fs.readFileSync(file, "utf8"));
    await box.run(["setup", "claude", "--no-hooks"]);
    t.expect(read()).toEqual(own);
    t.expect((await box.run(["doctor"])).stdout).toMatch(/claude hook +warning +not installed/);
    t.expect((await box.run(["setup", "claude"])).stdout).toContain("A hook in Claude Code");
    const installed = read();
    t.expect(installed.hooks.PreToolUse).toMatchObject([own.hooks.PreToolUse[0], {}]);
    await box.run(["setup", "claude"]);
    t.expect([read(), (await box.run(["doctor"])).stdout]).toEqual([
      installed,
      t.expect.stringMatching(/claude hook +ok/),
    ]);
    await box.run(["setup", "claude", "--remove"]);
    t.expect(read()).toEqual(own);
  });

  test("the plugin has the same hooks", (t) => {
    const { hooks } = JSON.parse(fs.readFileSync("hooks/hooks.json", "utf8"));
    t.expect(
      Object.fromEntries(Object.entries(hooks).map(([event, [group]]) => [event, group.hooks[0].timeout])),
    ).toEqual(HOOK_TIMEOUTS);
  });
});
