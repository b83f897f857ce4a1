import { describe, expect, test } from "vitest";
import { drive, lifeCycle } from "./drive.js";
import { has } from "./stage.js";

const question = (text, labels, multiSelect = false) => ({
  question: text,
  header: "Choice",
  options: labels.map((label) => ({ label, description: `Choose ${label}` })),
  multiSelect,
});
const asking = (...questions) => ({ tool: "ask_user_question", args: { questions } });

describe.runIf(has("qwen"))("qwen", () => {
  test("clipped and tall commands, a denial with a message, a control file and a subagent", async () => {
    const { live, ask, answer, check, nudge, exists } = await drive("qwen", { cols: 80, rows: 24 });
    const wide = `touch ${"a".repeat(62)} && rm -rf ~/notes\n\ntouch ${"b".repeat(150)}`;
    const clipped = await ask({ shell: wide });
    expect(clipped).toMatchObject({ subject: wide, truncated: false, risk: "high" });
    await expect(nudge({ text: "okay" })).rejects.toThrow(/dialog/);
    await answer(clipped, { option: "deny", answer: "Use the bin instead" });
    await expect.poll(() => live.model.requests.at(-1).prompts.at(-1)).toContain("Use the bin instead");

    const tall = `${"touch line\n".repeat(40)}rm -rf ~/notes`;
    const cut = await ask({ shell: tall });
    expect(cut).toMatchObject({ subject: tall, truncated: false, risk: "high" });
    await answer(cut, { option: "deny" });

    const file_path = `${live.project}/.qwen/settings.json`;
    const settings = await ask({ tool: "write_file", args: { file_path, content: "{}\n".repeat(40) } });
    expect(settings).toMatchObject({ subject: file_path, truncated: false, risk: "high" });
    await answer(settings, { option: "deny" });
    expect([exists("line"), exists(".qwen/settings.json")]).toEqual([false, false]);

    live.model.script("Stamp it", { shell: "touch stamp" });
    const args = {
      description: "Stamp",
      prompt: "Stamp it",
      subagent_type: "general-purpose",
      run_in_background: false,
    };
    await nudge({ option: "allow_once", dialog_id: (await ask({ tool: "agent", args })).id });
    await expect.poll(check).toMatchObject({ dialog: { subject: "touch stamp", truncated: false } });
    await answer((await check()).dialog, { option: "allow_once" });
    expect(exists("stamp")).toBe(true);
  });

  test("questions, and a plan", async () => {
    const { live, pane, ask, answer, check, nudge } = await drive("qwen");
    const result = () => live.model.requests.at(-1).results.at(-1);
    const single = question("Which database?", ["PostgreSQL", "SQLite"]);
    await answer(await ask(asking(single)), { option: "SQLite" });
    expect(result()).toMatch(/: SQLite$/);
    await answer(await ask(asking(single)), { answer: "Neither of them" });
    expect(result()).toMatch(/: Neither of them$/);

    const several = question("Which methods?", ["Cards", "PayPal", "Invoice"], true);
    await answer(await ask(asking(several)), { options: ["PayPal"], answer: "Cash" });
    expect(result()).toMatch(/: PayPal, Cash$/);
    // The cursor ends on an option that was ticked by mistake, and must stay out.
    const page = await ask(asking(several, single));
    await live.tmux("send-keys", "-t", pane, "Space");
    await expect.poll(async () => (await check()).dialog.options[0].checked).toBe(true);
    await live.tmux("send-keys", "-t", pane, "Down");
    await expect.poll(async () => (await check()).dialog.options[1].selected).toBe(true);
    await live.tmux("send-keys", "-t", pane, "Space");
    await expect.poll(async () => (await check()).dialog.options[1].checked).toBe(true);
    const second = await nudge({ options: ["Cards"], dialog_id: page.id });
    const review = await nudge({ option: "SQLite", dialog_id: second.verdict.dialog.id });
    await answer(review.verdict.dialog, { option: "Submit answers" });
    expect(result()).toMatch(/: Cards\n.*: SQLite$/);

    await nudge({ command: "/plan" });
    await expect.poll(check).toMatchObject({ mode: "plan" });
    const plan = await ask({ tool: "exit_plan_mode", args: { plan: "# Coupons\n\n- add them\n- test them" } });
    await answer(plan, { option: "allow_once" });
    await expect.poll(() => live.screen(pane)).toContain("Ask permissions");
  });

  test("long text, an interrupt, a new session, a tool that writes and an error", async () => {
    const { live, pane, check, nudge, hold } = await drive("qwen");
    const text = Array.from({ length: 300 }, (_, at) => `line\t${at}`).join("\n");
    expect(await nudge({ text, wait_seconds: 60 })).toMatchObject({ outcome: "submitted" });
    expect(live.model.requests.at(-1).prompts.at(-1)).toContain(text);

    // The prompt comes back into the input, and the log never tells of the interruption.
    const held = await hold();
    expect(await nudge({ interrupt: true })).toMatchObject({ outcome: "sent" });
    await expect.poll(() => held.aborted).toBe(true);
    await expect.poll(check).toMatchObject({ state: "idle" });
    const before = await check();
    expect(before.draft).toBeUndefined();

    const { outcome, note } = await nudge({ command: "/clear" });
    expect(outcome, note).toBe("submitted");
    const [linked] = await live.turn(pane, { mcp: "link_session", args: { topic: "tax", lines: "1-3" } });
    const { session } = await check();
    expect(session).not.toBe(before.session);
    expect(linked).toContain(session.slice(0, 8));

    live.model.script("Fail now", { status: 401, message: "The key is wrong." });
    await nudge({ text: "Fail now" });
    await expect.poll(check).toMatchObject({ state: "error", kind: "api_error", evidence: ["screen", "log"] });
  });

  test("setup, doctor, start_agent, supervise and a resume", () => lifeCycle("qwen"));
});
