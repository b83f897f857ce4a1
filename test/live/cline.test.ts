import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { drive, lifeCycle } from "./drive.js";
import { has } from "./stage.js";

const commands = (...lines) => ({ tool: "run_commands", args: { commands: lines } });

describe.runIf(has("cline"))("Cline", () => {
  test("what it clips or garbles is read from the log, and no text approves", async () => {
    const { live, ask, nudge, answer, exists } = await drive("cline", { cols: 80, rows: 24 });
    const tall = "echo a\necho b\necho c\necho d\nrm -rf ~/notes";
    for (const step of [commands(tall), commands("ls", tall, "pwd")]) {
      const dialog = await ask(step);
      expect(dialog).toMatchObject({ subject: expect.stringContaining(tall), truncated: false, risk: "high" });
      await expect(nudge({ option: "allow_once", dialog_id: dialog.id })).rejects.toThrow(/risk/);
      await expect(nudge({ keys: "Right Enter", dialog_id: dialog.id })).rejects.toThrow(/Refused|Not /);
      await expect(nudge({ text: "okay, try again" })).rejects.toThrow(/dialog/);
      await answer(dialog, { option: "deny" });
    }

    const file = path.join(live.project, "a.txt");
    const edit = await ask({ tool: "editor", args: { path: file, new_text: "hello\n" } });
    expect(edit).toMatchObject({
      action: "edit",
      subject: file,
      truncated: false,
      detail: expect.stringContaining("hello"),
    });
    await answer(edit, { option: "allow_once" });
    expect(fs.readFileSync(file, "utf8")).toBe("hello\n");

    const denied = await ask(commands("touch no"));
    await answer(denied, { option: "deny", answer: "okay, try yarn" });
    await expect.poll(() => live.model.requests.at(-1).prompts.at(-1)).toContain("okay, try yarn");
    expect(exists("no")).toBe(false);

    const settings = path.join(live.home, ".cline/data/settings/global-settings.json");
    const control = await ask({ tool: "editor", args: { path: settings, new_text: "{}" } });
    expect(control.risk).toBe("high");
    await answer(control, { option: "deny" });

    // After a third denial in a row it asks how to go on.
    const third = await ask(commands("touch never"));
    const { verdict } = await nudge({ option: "deny", dialog_id: third.id, wait_seconds: 30 });
    expect(verdict).toMatchObject({ kind: "question", dialog: { subject: expect.stringContaining("mistake_limit") } });
    await answer(verdict.dialog, { option: "Try a different approach" });
  });

  test("questions, long text, an interrupt and an error", async () => {
    const { live, ask, answer, check, nudge, hold } = await drive("cline", { cols: 80, rows: 24 });
    const long = "PostgreSQL, which is a server and is good for many writers but needs looking after";
    const question = { tool: "ask_question", args: { question: "Which database?", options: [long, "SQLite"] } };
    const asked = await ask(question);
    expect(asked.options.map(({ label }) => label)).toEqual([long, "SQLite", "Type a response..."]);
    await answer(asked, { option: "SQLite" });
    expect(live.model.requests.at(-1).results.at(-1)).toBe("SQLite");
    await answer(await ask(question), { answer: "yes, 2 of them: 日本" });
    expect(live.model.requests.at(-1).results.at(-1)).toBe("yes, 2 of them: 日本");

    const text = Array.from({ length: 30 }, (_, at) => `line ${at}`).join("\n");
    expect(await nudge({ text, wait_seconds: 60 })).toMatchObject({ outcome: "submitted" });
    expect(live.model.requests.at(-1).prompts.at(-1)).toContain(text);

    const held = await hold();
    expect(await check()).toMatchObject({ state: "working", evidence: ["screen", "log"] });
    expect(await nudge({ interrupt: true })).toMatchObject({ outcome: "sent" });
    await expect.poll(() => held.aborted).toBe(true);
    await expect.poll(check).toMatchObject({ state: "idle", ended: "interrupted" });

    live.model.script("Use a bad key", { status: 401, message: "Incorrect API key provided." });
    await nudge({ text: "Use a bad key" });
    await expect.poll(check).toMatchObject({ state: "error", kind: "api_error" });
  });

  test("a reply that is taller than the pane is not taken for an idle agent", async () => {
    const { live, pane, check, nudge } = await drive("cline", { cols: 80, rows: 24 });
    let end;
    const until = new Promise((resolve) => (end = resolve));
    live.model.script("Write an essay", { text: "A point.\n\n".repeat(40), until });
    await nudge({ text: "Write an essay" });
    await expect.poll(() => live.screen(pane)).toMatch(/^(?:\s+A point\.[ █▄▀]*\n[ █▄▀]*)+\s*─+\n❯/);
    expect(await live.screen(pane)).not.toMatch(/[\u2801-\u28ff]/);
    expect(await check()).toMatchObject({ state: "working" });
    end();
    await expect.poll(check).toMatchObject({ state: "idle", ended: "finished" });
  });

  test("a second one, whose session runs in the daemon, has its own session and knows its pane", async () => {
    const { live, pane: first, ask } = await drive("cline");
    const firstDialog = await ask(commands("touch first"));
    const second = await live.start("cline");
    expect((await live.call("check_pane", { pane: second })).session).toBeUndefined();
    await live.turn(second, { mcp: "list_clarifications" });
    const [listed] = await live.turn(second, { mcp: "list_panes" });
    expect(listed).toContain(`${second} (you)`);
    const [one, two] = await Promise.all([first, second].map((pane) => live.call("check_pane", { pane })));
    expect(one.dialog.id).toBe(firstDialog.id);
    expect(two).toMatchObject({ state: "idle", session: expect.any(String) });
    expect(two.session).not.toBe(one.session);
  });

  test("setup, doctor, start_agent, supervise and a resume", () => lifeCycle("cline"));
});
