import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { survey } from "../../src/panes/find.js";
import { inspect, inspectPane, inspectPanes } from "../../src/panes/inspect.js";
import { replayPane } from "../helpers/replay-pane.js";
import { cli } from "../helpers/sandbox.js";
import { screen } from "../helpers/screens.js";
import { sandbox } from "../helpers/test-sandbox.js";

const IDLE = screen("claude/idle-after-answer-80x24");
const open = (box, ...args) => box.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", ...args);

describe("reading", () => {
  test.each([
    "claude/perm-bash-80x24",
    "claude/error-500-80x24",
    "codex/question-single-80x24",
    "gemini/idle-draft-80x24",
    "opencode/perm-bash-option2",
    "opencode/perm-bash-160x50",
    "opencode/menu-model-80x24",
  ])("%s reads the same through tmux as from its file", async (name) => {
    const box = sandbox();
    const { pane } = await replayPane(box, screen(name));
    const saved = await box.run(["explain", box.write("saved.json", JSON.stringify(screen(name))), "--json"]);
    const { verdict } = await inspectPane(pane, await box.paneContext());
    expect(JSON.parse(JSON.stringify({ ...verdict, pane: 0, location: undefined, since: undefined }))).toEqual({
      ...JSON.parse(saved.stdout),
      pane: 0,
    });
  });

  test("a pane that only shows another watched session is not a second agent", async () => {
    const box = sandbox();
    const { pane } = await replayPane(box, screen("claude/perm-bash-80x24"));
    const attach = `unset TMUX; exec tmux -S ${box.env.WATCHMATE_TMUX_SOCKET} attach -t ${pane}`;
    const mirror = await open(box, "-x", "80", "-y", "25", attach);
    await expect.poll(() => box.tmux("capture-pane", "-p", "-t", mirror)).toContain("Do you want to proceed");
    const verdicts = await Promise.all(
      [pane, mirror].map(async (id) => (await inspectPane(id, await box.paneContext())).verdict),
    );
    expect(verdicts).toMatchObject([
      { state: "blocked" },
      { state: "not_agent", reasoning: expect.stringContaining("watched too") },
    ]);
  });

  test("locale: without one, odd folder names, titles and session names come through", async () => {
    const box = sandbox();
    const folder = path.dirname(box.write("é\tb\nc|d/file", ""));
    const pane = await open(box, "-s", "café", "-c", folder, "sleep", "600");
    await box.tmux("select-pane", "-t", pane, "-T", "✳ a|b");
    await expect
      .poll(async () => (await box.call("list_panes")).panes)
      .toMatchObject([{ pane, location: "café:0.0", cwd: folder, title: "✳ a|b" }]);
  });

  test("a pane that vanishes mid-scan, a capture hook and grouped sessions spoil nothing", async () => {
    const box = sandbox();
    const [first, doomed, last] = [
      await replayPane(box, IDLE, { session: "a" }),
      await replayPane(box, IDLE),
      await replayPane(box, IDLE),
    ];
    await box.tmux("new-session", "-d", "-t", "a");
    await box.tmux("set-hook", "-g", "after-capture-pane", "display-message -p hooked");
    const context = await box.paneContext();
    const found = await survey(context);
    await box.tmux("kill-pane", "-t", doomed.pane);
    const seen = await inspect(found.panes, found, context);
    expect(seen.map(({ verdict }) => [verdict.pane, verdict.state])).toEqual([
      [first.pane, "idle"],
      [last.pane, "idle"],
    ]);
    expect(seen[0].snapshot.screen).not.toContain("hooked");
  });

  test("a scan starts two processes, however many panes there are", async () => {
    const box = sandbox();
    for (let count = 0; count < 12; count++) await open(box, "sleep", "600");
    const context = await box.paneContext();
    const started = [];
    const run = (program, ...rest) => started.push(program) && context.run(program, ...rest);
    expect(await inspectPanes(undefined, { ...context, run })).toHaveLength(12);
    expect(started.filter((program) => program === "tmux")).toHaveLength(2);
  });

  test("wrong pane: a prefix, a departed id and a name that fits two panes resolve to nothing", async () => {
    const box = sandbox();
    const pane = await open(box, "-s", "api-tests", "-n", "main", "sleep", "600");
    const context = await box.paneContext();
    for (const target of ["api-tests", "api-tests:0", "api-tests:main.0"])
      expect((await inspectPane(target, context)).pane.id).toBe(pane);
    for (const target of ["api", "%9"])
      await expect(inspectPane(target, context)).rejects.toMatchObject({ code: "not_found" });
    await box.tmux("split-window", "-t", pane, "sleep", "600");
    await expect(inspectPane("api-tests", context)).rejects.toMatchObject({ code: "ambiguous" });
  });

  test("agent identity: a binary named after its version, with its status file", async () => {
    const box = sandbox();
    const { pane, pid } = await replayPane(box, IDLE, { agent: "2.1.358" });
    const context = await box.paneContext();
    const stateWith = async (content) => {
      box.write(`.claude/sessions/${pid}.json`, content);
      return (await inspectPane(pane, context)).verdict.state;
    };
    expect(await inspectPane(pane, context)).toMatchObject({
      agentPid: pid,
      verdict: { agent: "claude", state: "idle" },
    });
    expect(await stateWith(JSON.stringify({ pid, status: "busy" }))).toBe("working");
    expect(await stateWith('{"pid":')).toBe("idle");
  });

  test("a missing tmux and a missing server are told apart", async () => {
    const box = sandbox();
    expect((await box.run(["scan"])).stdout).toContain("No pane fits");
    fs.rmSync(path.join(box.bin, "tmux"));
    expect(await box.run(["scan"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("apt install tmux") });
  });
});

describe("self identity", () => {
  /** Runs the command line inside a pane, with about as little environment as Codex gives a server. */
  async function fromInside(box, args, { through = [] } = {}) {
    const out = path.join(box.home, "out.json");
    const script = box.write(
      "inside.sh",
      `env -i HOME="$HOME" PATH="$PATH" "$@" > ${out}.part; cat ${out}.part > ${out}; sleep 600`,
    );
    const pane = await open(box, "-s", "me", "sh", script, ...through, "node", cli, ...args, "--json");
    await expect.poll(() => fs.existsSync(out) && fs.readFileSync(out, "utf8")).toMatch(/\n$/);
    return { pane, data: JSON.parse(fs.readFileSync(out, "utf8")) };
  }

  test("the server and the caller's pane are found without TMUX", async () => {
    const box = sandbox();
    const other = await open(box, "-s", "other", "sleep", "600");
    const { pane, data } = await fromInside(box, ["list"]);
    expect(data.panes.map((each) => [each.pane, each.own])).toEqual([
      [pane, true],
      [other, undefined],
    ]);
  });

  test("the caller's own pane is refused", async () => {
    const { data } = await fromInside(sandbox(), ["nudge", "me", "--text", "hello", "--allow-shell"]);
    expect(data.error.code).toBe("own_pane");
  });

  test("under Codex's shared daemon no pane is guessed", async () => {
    const box = sandbox();
    const daemon = box.write("codex", 'shift; "$@"');
    const { data } = await fromInside(box, ["list"], { through: ["sh", daemon, "app-server"] });
    expect(data.panes.map(({ own }) => own)).toEqual([undefined]);
  });
});

test("the servers of tmux_sockets are watched too, and doctor names one that is not", async () => {
  const box = sandbox();
  const env = { ...box.env, WATCHMATE_TMUX_SOCKET: "", TMUX_TMPDIR: box.home };
  const tmux = (name, ...args) =>
    execa("tmux", ["-f", "/dev/null", "-L", name, ...args], { env, extendEnv: false, reject: false });
  for (const name of ["default", "work"]) {
    await tmux(
      name,
      "new-session",
      "-d",
      "-s",
      "api",
      "sh",
      "-c",
      `printf '${name}? '; cat > ${box.home}/${name}.typed`,
    );
    box.onDispose(() => tmux(name, "kill-server"));
  }
  expect((await box.run(["doctor"], { env })).stdout).toMatch(/not watched: \S+\/work/);
  box.writeConfig("tmux_sockets: [work, default]\npolicy: { shells: true }");
  expect((await box.call("list_panes", {}, { env })).panes.map(({ pane }) => pane)).toEqual(["%0", "work/%0"]);
  expect((await box.call("capture_pane", { pane: "work/api" }, { env })).text).toBe("work?");
  await box.call("nudge_pane", { pane: "work/%0", text: "hello", allow_shell: true }, { env });
  await expect.poll(() => fs.readFileSync(`${box.home}/work.typed`, "utf8")).toBe("hello\n");
  expect((await box.run(["doctor"], { env })).stdout).not.toContain("not watched");
});

describe("sending", () => {
  test("tmux crash: a pane that dies after the last look gets no paste, and the server lives", async () => {
    const box = sandbox();
    const id = await open(box, "sleep", "600");
    await box.tmux("set", "-g", "remain-on-exit", "on");
    const context = await box.paneContext();
    const { pane } = await inspectPane(id, context);
    process.kill(pane.pid);
    await expect.poll(() => box.tmux("list-panes", "-F", "#{pane_dead}")).toBe("1");
    expect(await pane.multiplexer.send(pane, { paste: "hello" }, context)).toBe(false);
    expect(await box.tmux("list-buffers")).toBe("");
  });

  test("a key goes only while the screen shows what it was meant for", async () => {
    const box = sandbox();
    const replay = await replayPane(box, IDLE);
    const context = await box.paneContext();
    const { pane } = await inspectPane(replay.pane, context);
    expect(await pane.multiplexer.send(pane, { key: "1", whileShowing: ["Do you want to proceed?"] }, context)).toBe(
      false,
    );
    for (const key of [";", "é", "'", "Enter"])
      expect(await pane.multiplexer.send(pane, { key, whileShowing: ["cart #{module}"] }, context)).toBe(true);
    await expect.poll(replay.received).toBe(";é'\r");
  });
});

test("a dollar sign and a dot in a folder, a title and a session's name come through, and the name can be excluded", async () => {
  const box = sandbox();
  const cwd = path.dirname(box.write("a$b/file", ""));
  await box.tmux("new-session", "-d", "-s", "prod.$db", "-c", cwd, "cat", ";", "select-pane", "-T", "costs $HOME $1");
  await expect.poll(() => box.call("capture_pane", { pane: "prod.$db" })).toMatchObject({ pane: "%0" });
  await expect.poll(async () => (await box.call("list_panes")).panes).toMatchObject([{ cwd, title: "costs $HOME $1" }]);
  box.writeConfig("exclude_sessions: [prod.$db]");
  expect((await box.call("list_panes")).panes).toEqual([]);
});

test("a tmux that refuses keys for a read-only client, as 3.7 does, gets them as a paste", async () => {
  const box = sandbox();
  const { pane, received } = await replayPane(box, screen("claude/idle-after-answer-80x24"));
  const standIn = `#!/usr/bin/env node
const args = process.argv.slice(2), line = args.join(" ");
if (line.includes("send-keys")) console.error("client is read-only"), process.exit(1);
if (line.includes("paste-buffer") && !line.includes("-d -S")) process.exit(2);
const { status } = require("child_process").spawnSync("${box.bin}/tmux", args.map((word) => word.replace("-d -S", "-d")), { stdio: "inherit" });
process.exit(status);`;
  fs.chmodSync(box.write("newer/tmux", standIn), 0o755);
  await box.call("nudge_pane", { pane, keys: "Down Escape" }, { env: { PATH: `${box.home}/newer:${box.bin}` } });
  expect(received()).toBe("\x1b[B\x1b");
});
