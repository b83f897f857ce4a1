import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, test } from "vitest";
import { isRetired, startedAgents, takeoverOf } from "../../src/store/started-agents.js";
import { ADD_SUBMODULE, delegator } from "../helpers/delegator.js";
import { cli } from "../helpers/sandbox.js";
import { screen } from "../helpers/screens.js";

describe.concurrent("start_agent", () => {
  test("a started agent's question has its task and its parent, though it names neither", async (t) => {
    const { box } = delegator(t);
    const parent = { env: { CODEX_THREAD_ID: "01a2abb2-f4b3-7703-867e-c8561570332c" } };
    const { pane } = await box.call("start_agent", { agent: "claude", task: "Ask first, then import" }, parent);
    t.expect((await box.call("list_clarifications", { wait_seconds: 30 }, parent)).requests).toMatchObject([
      { pane, task: "Ask first, then import", parent: parent.env.CODEX_THREAD_ID, own_worker: true },
    ]);
  });

  test("passes any task as one argument, gives the reply in one call, and the task is not the user's", async (t) => {
    const { box, start, started } = delegator(t);
    const task = `-p "é" '$(touch hit)' #{pane_id} #(touch hit) ~ \\ 漢\n%if ${"long ".repeat(6000)};`;
    const cwd = path.dirname(box.write("a #(touch hit) #[1] folder/file", ""));
    const result = await start({ task, cwd, wait_seconds: 30 });
    t.expect(result).toMatchObject({ waited: "idle", reply: "All done.", verdict: { location: "watchmate:0.0" } });
    t.expect([started().args.slice(-2), started().cwd]).toEqual([["--", task], cwd]);
    t.expect(
      fs.readdirSync(box.home, { recursive: true }).filter((name) => name.endsWith("/hit") || name === "hit"),
    ).toEqual([]);
    const { messages } = await box.call("extract_session_context", { session: result.session });
    t.expect(messages.map(({ role }) => role)).not.toContain("user");

    await start({ resume: result.session.slice(0, 34) });
    t.expect([started().args.slice(-2), started().cwd]).toEqual([["--resume", result.session], cwd]);
    t.expect(await box.tmux("display-message", "-p", "-t", "watchmate:", "#{window_index} #{session_windows}")).toBe(
      "0 2",
    );
  });

  test("makes a worktree with its submodules and included files, prepares it, and runs no hook", async (t) => {
    const { box, sh, repository, start, started } = delegator(t);
    await repository("prices");
    const shop = await repository(
      "shop",
      `${ADD_SUBMODULE}; echo .env | tee .gitignore > .worktreeinclude; echo A=1 > src/.env`,
    );
    fs.chmodSync(box.write("shop/.git/hooks/post-checkout", '#!/bin/sh\ntouch "$HOME/hooked"'), 0o755);
    box.writeConfig("delegate: { prepare: [touch, prepared] }");
    const cwd = `${shop}/src`;
    await start({ task: "Go on", cwd, worktree: "fix/totals" });
    t.expect(started().cwd).toBe(`${shop}.worktrees/fix-totals/src`);
    const found = await sh(
      "cat .env ../prepared ../vendor/prices/src/a.txt; git -C ../vendor/prices config remote.origin.url",
      started().cwd,
    );
    t.expect(found).toBe(`A=1\na${box.home}/prices`);
    t.expect(fs.existsSync(path.join(box.home, "hooked"))).toBe(false);
    await t.expect(start({ task: "Go on", cwd, worktree: "fix/totals" })).rejects.toThrow("No worktree was made");
    t.expect(await start({ cwd: `${shop}/vendor/prices`, worktree: "sums" })).toMatchObject({
      cwd: `${shop}.worktrees/prices-sums`,
    });
  });

  test("a failed start leaves no branch, folder, pane or record, and keeps a branch that was there", async (t) => {
    const { box, sh, repository, start } = delegator(t);
    const cwd = await repository("shop", "echo '*.txt filter=locked' > .gitattributes");
    await sh("git branch taken; mkdir draft", cwd);
    await box.tmux("new-session", "-d");
    const fails = async (args, words) => {
      await t.expect(start({ cwd, worktree: "fix", ...args })).rejects.toThrow(words);
      t.expect(
        await sh("git branch --format='%(refname:short)'; git worktree list | wc -l | tr -d ' '; ls -d ../shop*", cwd),
      ).toBe("main\ntaken\n1\n../shop");
    };
    await fails({ worktree: "taken" }, "already exists");
    await fails({ cwd: `${cwd}/draft` }, "not committed");
    box.writeConfig("delegate: { prepare: [sh, -c, 'echo b > src/a.txt; touch made'] }");
    await fails({ task: "please crash" }, "No licence found");
    box.writeConfig("delegate: { prepare: [sh, -c, 'touch half; echo No lockfile; exit 1'] }");
    await fails({}, "No lockfile");
    await sh("git config filter.locked.smudge false; git config filter.locked.required true", cwd);
    await fails({}, "filter");
    t.expect([
      await box.tmux("list-panes", "-a", "-F", "#{pane_id}"),
      startedAgents.readAll(await box.context()).size,
    ]).toEqual(["%0", 0]);
  });

  test("an agent starts another only in its own repository or a listed folder, also after a cd", async (t) => {
    const { box, sh, repository } = delegator(t);
    const shop = await repository("shop");
    await sh("git worktree add -q ../fix; mkdir ../Documents; ln -s ../Documents link", shop);
    const { tool } = await box.connect({ cwd: shop });
    const start = async (cwd) => (await tool("start_agent", { agent: "claude", cwd })).text;
    for (const cwd of ["~/Documents", "link", "~"]) t.expect(await start(cwd)).toContain("delegate.folders");
    t.expect(await start("../fix")).toMatch(/^Started/);
    const script = `require("child_process").spawnSync("node", [${JSON.stringify(cli)}, "start", "claude"], { cwd: "../Documents", stdio: "inherit" })`;
    const { stderr } = await execa("node", [box.write("other/claude", script)], {
      cwd: shop,
      env: box.env,
      extendEnv: false,
    });
    t.expect(stderr).toContain("delegate.folders");
    box.writeConfig("delegate: { folders: [~/Documents] }");
    t.expect(await start("link")).toMatch(/^Started/);
  });

  test("one that cannot be made to ask is started only by a person, or when listed", async (t) => {
    const { box, start } = delegator(t);
    box.write("screen", screen("pi/idle-fresh-80x24").screen);
    fs.copyFileSync(`${box.bin}/claude`, `${box.bin}/pi`);
    const { tool } = await box.connect();
    t.expect((await tool("start_agent", { agent: "pi" })).text).toContain("delegate.own_settings");
    t.expect((await start({ agent: "pi" })).note).toContain("cannot be made to ask");
    box.writeConfig("delegate: { own_settings: [pi] }");
    t.expect((await tool("start_agent", { agent: "pi" })).text).toMatch(/^Started/);
  });

  test("it gets the caller's config folder, whose settings count, and no other agent's identity", async (t) => {
    const { box, start, started } = delegator(t);
    await box.tmux(
      "new-session",
      "-d",
      ";",
      "set-environment",
      "-g",
      "CLAUDECODE",
      "1",
      ";",
      "set-environment",
      "-g",
      "KEPT",
      'a"\nb',
    );
    const folder = path.dirname(box.write("work/settings.json", '{"permissions":{"defaultMode":"plan"}}'));
    await start({}, { env: { CLAUDE_CONFIG_DIR: folder } });
    const { env, args } = started();
    t.expect([env.CLAUDE_CONFIG_DIR, env.CLAUDECODE, env.KEPT, args[1]]).toEqual([folder, undefined, 'a"\nb', "plan"]);
  });

  test("it starts on the server in TMUX_TMPDIR, also from a path that holds an equals sign", async (t) => {
    const { box } = delegator(t);
    fs.mkdirSync(`${box.home}/node=20`);
    fs.renameSync(`${box.bin}/claude`, `${box.home}/node=20/claude`);
    const socket = `${box.home}/tmux-${process.getuid()}/default`;
    box.onDispose(() => execa("tmux", ["-S", socket, "kill-server"], { reject: false }));
    const env = { WATCHMATE_TMUX_SOCKET: "", TMUX_TMPDIR: box.home, PATH: `${box.home}/node=20:${box.bin}` };
    // The command runs as an orphan, so that a tmux server above this test is not taken for its own.
    const command = `node ${cli} start claude --json > out.tmp; mv out.tmp out`;
    await execa("sh", ["-c", `(sleep 0.2; ${command}) >/dev/null 2>&1 &`], {
      cwd: box.home,
      env: { ...box.env, ...env, PATH: `${env.PATH}:/bin` },
      extendEnv: false,
    });
    await t.expect.poll(() => fs.existsSync(`${box.home}/out`)).toBe(true);
    t.expect(JSON.parse(fs.readFileSync(`${box.home}/out`, "utf8"))).toMatchObject({ verdict: { state: "idle" } });
    t.expect((await execa("tmux", ["-S", socket, "list-sessions", "-F", "#S"])).stdout).toBe("watchmate");
  });

  test("take_over starts in the other's folder with its context, once, and context is never guessed", async (t) => {
    const { box, repository, start, started } = delegator(t);
    const first = await start({
      task: "Round the totals",
      cwd: await repository("shop"),
      worktree: "fix",
      wait_seconds: 30,
    });
    await t
      .expect(start({ task: "Go on", context: true }, { cwd: first.cwd }))
      .rejects.toThrow("not known for certain");
    await t.expect(start({ take_over: first.pane, cwd: "." })).rejects.toThrow("Leave cwd out");
    await t.expect(start({ take_over: first.pane, task: "please crash" })).rejects.toThrow("No licence");
    const second = await start({ take_over: first.session });
    t.expect([second.cwd, second.took_over, started().args.at(-1)]).toEqual([
      first.cwd,
      first.session,
      t.expect.stringContaining("Round the totals"),
    ]);
    const context = await box.context();
    const [old, successor] = [first, second].map(({ pane }) =>
      [...startedAgents.readAll(context).values()].find((each) => each.pane === pane),
    );
    t.expect(successor.worktree).toEqual(old.worktree);
    t.expect(takeoverOf({ session: first.session }, context).by_pane).toBe(second.pane);
    const asked = [
      { paneKey: old.pane_key },
      { paneKey: old.pane_key, session: "new" },
      { paneKey: successor.pane_key },
    ];
    t.expect(asked.map((each) => isRetired(each, context))).toEqual([true, false, false]);
    await t.expect(start({ take_over: first.pane })).rejects.toThrow("was taken over");
  });

  test("obeys the owner's cap and ban, and says why an agent ended at once", async (t) => {
    const { box, start } = delegator(t);
    await t.expect(start({ task: "please crash" })).rejects.toThrow("No licence found");
    await t.expect(start({ task: "!rm -rf ." })).rejects.toThrow("shell command");
    box.writeConfig("delegate: { max_agents: 1 }");
    const results = await Promise.allSettled([start({ task: "One thing" }), start({ task: "Another thing" })]);
    t.expect(results.map(({ reason }) => reason?.message.includes("max_agents")).sort()).toEqual([true, undefined]);
    fs.rmSync(`${box.env.WATCHMATE_STATE_DIR}/audit.jsonl`);
    await t.expect(start({})).rejects.toThrow("max_agents");
    box.writeConfig("delegate: { allow: false }");
    await t.expect(start({})).rejects.toThrow("delegate.allow");
  });
});
