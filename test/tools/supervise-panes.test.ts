import path from "node:path";
import { describe, test } from "vitest";
import { asks, IDLE, limited, night, WORKING } from "../helpers/night.js";
import { claudeWithDraft, screen } from "../helpers/screens.js";
import { pasted } from "../helpers/supervisor.js";

describe.concurrent("supervise", () => {
  test("answers the routine and the rules, tells of the rest once, and the activity tells the story", async (t) => {
    const { box, pane, start, told } = night(t, 'rules: [{ command: "pip install*", then: deny, message: Use uv. }]');
    const routine = await pane(asks("npm test"), ["1", WORKING]);
    const denied = await pane(
      asks("pip install x"),
      ["2", IDLE],
      [pasted("Use uv."), claudeWithDraft("Use uv.")],
      ["\r", WORKING],
    );
    const left = await Promise.all(
      [asks("rm -rf ~/notes"), screen("claude/question-single-80x24"), screen("claude/trust-80x24")].map((each) =>
        pane(each),
      ),
    );

    const dry = await box.call("supervise_panes", { dry_run: true, wait_seconds: 10 });
    t.expect(dry.done.map(({ did }) => did).sort()).toEqual(["approved", "denied"]);
    t.expect([routine.received(), denied.received(), ...told()]).toEqual(["", ""]);

    const both = [start(), start()];
    await t.expect.poll(() => both.every(({ printed }) => printed().split("needs you").length === 4)).toBe(true);
    await t.expect.poll(denied.received).toBe(`2${pasted("Use uv.")}\r`);
    await t.expect.poll(told).toHaveLength(3);
    t.expect([routine, ...left].map(({ received }) => received())).toEqual(["1", "", "", ""]);

    await t.expect
      .poll(async () => (await box.run(["activity", "--events"])).stdout)
      .toMatch(/denied by the supervisor: "pip install x" \(rule 1 [^)]*\)\)/);
    const { stdout } = await box.run(["activity", "--events"]);
    t.expect(stdout).toMatch(/^Since .*3 things to attend to/);
    t.expect(stdout).toContain('Approved (1): "npm test"');
    t.expect(stdout).toMatch(/left for the owner: "rm -rf ~\/notes" \(it .+\)/);
  });

  test("the tool returns only for what needs judgement, and its cursor repeats nothing", async (t) => {
    const { box, pane } = night(t);
    await pane(asks("git status"), ["1", IDLE]);
    const quiet = await box.call("supervise_panes", { wait_seconds: 3 });
    t.expect(quiet).toMatchObject({ status: "timeout", needs: [], done: [{ did: "approved" }] });
    const other = await pane(asks("./deploy.sh"));
    const loud = await box.call("supervise_panes", { wait_seconds: 30, cursor: quiet.cursor });
    t.expect(loud.needs).toMatchObject([{ need: "dialog", pane: other.pane }]);
    t.expect((await box.call("supervise_panes", { wait_seconds: 1, cursor: loud.cursor })).needs).toEqual([]);
  });

  test("stops approving a command that keeps failing", async (t) => {
    const { pane, start, told } = night(t);
    const again = (word) => ["1", asks("npm test", "● Bash(npm test)", "  ⎿  Error: Exit code 1", `● Trying ${word}.`)];
    const { received } = await pane(asks("npm test"), ...["again", "once more", "anew", "yet again"].map(again));
    start();
    await t.expect.poll(told).toEqual([t.expect.stringContaining("is in a loop")]);
    t.expect(received()).toBe("111");
  });

  test("resumes once after a limit, and leaves alone a draft and an agent that waits by itself", async (t) => {
    const { pane, start } = night(t);
    const message = "The usage limit should have reset by now. Please continue where you stopped.";
    const stopped = await pane(
      limited("in 1s"),
      [pasted(message), limited("in 1s", message)],
      ["\r", limited("in 1s")],
    );
    const others = [await pane(limited("in 1s", "my words")), await pane(limited("in 1s · continuing automatically"))];
    const both = [start(), start()];
    let said = "";
    // Either supervisor may print either line, so they are kept in the order of their arrival.
    for (const { child } of both) child.stdout.on("data", (data) => (said += data));
    await t.expect.poll(() => said).toMatch(/resumed %[\s\S]*will be resumed at/);
    t.expect([stopped, ...others].map(({ received }) => received())).toEqual([`${pasted(message)}\r`, "", ""]);
  });

  test("tells of a limit that lasts for days, and of an agent that does nothing but retry", async (t) => {
    const { pane, start, told } = night(t, "supervise: { stall_minutes: 0.03 }");
    for (const scene of [
      limited("in 1h · continuing automatically"),
      limited("in 2h"),
      limited("in 70h"),
      screen("claude/error-429-retry-80x24"),
    ])
      await pane(scene);
    start();
    await t.expect
      .poll(() => told().sort())
      .toEqual([t.expect.stringContaining("is limited until"), t.expect.stringContaining("and retries after")]);
  });

  test("tells of a stalled agent and of one that has exited", async (t) => {
    const { pane, start, told } = night(t, "supervise: { stall_minutes: 0.03 }");
    const [{ pid }] = [await pane(WORKING), await pane(IDLE)];
    start();
    await t.expect.poll(told).toEqual([t.expect.stringContaining("no progress since")]);
    process.kill(pid);
    await t.expect.poll(() => told()[1]).toContain("claude has exited");
  });

  test("obeys a changed config at once, pauses on a broken one, and outlives tmux", async (t) => {
    const { box, pane, start, configure } = night(t);
    const script = await pane(asks("./e2e.sh"), ["1", WORKING]);
    const { printed } = start();
    await t.expect.poll(printed).toContain("needs you");
    configure("rules: [{ command: x, then: aks }]");
    await t.expect.poll(printed).toContain("aks");
    configure('rules: [{ command: "./e2e.sh", then: approve }]');
    await t.expect.poll(script.received).toBe("1");
    await box.tmux("kill-server");
    await t.expect.poll(printed).toContain("has exited");
    const later = await pane(asks("ls"), ["1", WORKING]);
    await t.expect.poll(later.received).toBe("1");
  });

  test("a supervisor that is killed after its key leaves the next one nothing to repeat", async (t) => {
    const { box, pane, start } = night(t);
    const frozen = await pane(asks("npm test"));
    const { child } = start();
    await t.expect.poll(frozen.received).toBe("1");
    child.kill("SIGKILL");
    await child;
    t.expect((await box.call("supervise_panes", { wait_seconds: 1 })).done).toEqual([]);
    t.expect(frozen.received()).toBe("1");
  });
});

test.concurrent("a person at a terminal approves past the policy, and a pipe does not", async (t) => {
  const { box, pane } = night(t);
  const { pane: id, received } = await pane(asks("rm -rf ~/notes"), ["1", WORKING]);
  t.expect(await box.run(["approve", id], { input: "yes\n" })).toMatchObject({
    exitCode: 1,
    stderr: t.expect.stringContaining("terminal"),
  });
  await box.tmux(
    "new-session",
    "-d",
    "-s",
    "owner",
    "sh",
    "-c",
    '"$@"; sleep 60',
    "sh",
    "node",
    path.resolve("dist/cli.js"),
    "approve",
    id,
  );
  const shown = () => box.tmux("capture-pane", "-p", "-t", "owner");
  await t.expect.poll(shown).toMatch(/rm -rf ~\/notes[\s\S]*Risk high[\s\S]*Type yes/);
  t.expect(received()).toBe("");
  await box.tmux("send-keys", "-t", "owner", "yes", "Enter");
  await t.expect.poll(shown).toContain("Approved");
  t.expect(received()).toBe("1");
  t.expect((await box.run(["activity", "--events"])).stdout).toContain("approved by the owner");
});
