import path from "node:path";
import { describe, expect, test } from "vitest";
import { pi } from "../../src/agents/pi/index.js";
import recipe from "./agents/pi.js";
import { drive, lifeCycle } from "./drive.js";
import { has, stage } from "./stage.js";

const QUESTION_EXTENSION = path.resolve(
  `.agents/pi-${pi.testedVersion}/node_modules/${recipe.package}/examples/extensions/question.ts`,
);

describe.runIf(has("pi"))("pi", () => {
  test("an extension's approval and question", async () => {
    const { live, ask, answer, nudge, exists } = await drive("pi", { args: ["-e", QUESTION_EXTENSION], cols: 80 });
    const denied = await ask(live.shell("pi", "touch no\nrm -rf ~/notes"));
    expect(denied).toMatchObject({ subject: "touch no\nrm -rf ~/notes", truncated: false, risk: "high" });
    await expect(nudge({ text: "okay" })).rejects.toThrow(/dialog/);
    await answer(denied, { option: "deny", answer: "Use the bin instead" });
    await expect.poll(() => live.model.requests.at(-1).prompts.at(-1)).toBe("Use the bin instead");
    expect(exists("no")).toBe(false);

    const options = [{ label: "PostgreSQL", description: "A server" }, { label: "SQLite" }];
    const question = { tool: "question", args: { question: "Which database?", options } };
    await answer(await ask(question), { option: "SQLite" });
    expect(live.model.requests.at(-1).results.at(-1)).toContain("SQLite");
    await answer(await ask(question), { answer: "Neither of them" });
    expect(live.model.requests.at(-1).results.at(-1)).toBe("User wrote: Neither of them");

    const tall = `rm -rf ~/notes\n${"echo line\n".repeat(60)}echo end`;
    const clipped = await ask(live.shell("pi", tall));
    expect(clipped).toMatchObject({ subject: tall, risk: "high", options: [] });
    await answer(clipped, { option: "deny" });
    expect(live.model.requests.at(-1).results.at(-1)).toBe("Blocked by user");
  });

  test("long text, an interrupt with a queued message, a slash command and a limit", async () => {
    const { live, check, nudge, hold } = await drive("pi");
    const text = Array.from({ length: 30 }, (_, at) => `line ${at}`).join("\n");
    expect(await nudge({ text, wait_seconds: 60 })).toMatchObject({ outcome: "submitted" });
    expect(live.model.requests.at(-1).prompts.at(-1)).toBe(text);

    const held = await hold();
    expect(await nudge({ text: "also check VAT" })).toMatchObject({ outcome: "queued" });
    // The queued message comes back into the input.
    expect(await nudge({ interrupt: true })).toMatchObject({ outcome: "sent" });
    await expect.poll(() => held.aborted).toBe(true);
    await expect.poll(check).toMatchObject({ state: "idle" });
    expect((await check()).draft).toBeUndefined();

    expect(await nudge({ command: "/name Checking VAT" })).toMatchObject({ outcome: "submitted" });
    await expect
      .poll(async () => (await live.call("list_sessions", { cwd: live.project })).sessions[0]?.title)
      .toBe("Checking VAT");

    live.model.script("Hit the limit", { status: 429, message: "Rate limit reached." });
    await nudge({ text: "Hit the limit" });
    await expect.poll(check).toMatchObject({ state: "error", kind: "rate_limit", resolves_itself: true });
  });

  test("a project's own settings bring up a question of trust", async () => {
    const live = await stage({ agents: ["pi"] });
    live.write("shop/.pi/settings.json", "{}");
    await live.tmux("new-session", "-d", "-s", "main");
    const { stdout } = await live.runWithAgents(["start", "pi", "--cwd", live.project, "--json"]);
    const { pane, verdict } = JSON.parse(stdout);
    expect(verdict).toMatchObject({ kind: "trust", dialog: { risk: "high" } });
    await live.call("nudge_pane", { pane, option: "Do not trust (this session only)", dialog_id: verdict.dialog.id });
    await expect.poll(() => live.call("check_pane", { pane })).toMatchObject({ state: "idle" });
  });

  test("setup, doctor, start_agent, supervise and a resume", () => lifeCycle("pi"));
});
