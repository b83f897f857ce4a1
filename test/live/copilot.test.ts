import { describe, expect, test } from "vitest";
import { drive, lifeCycle } from "./drive.js";
import { has } from "./stage.js";

const form = (properties) => ({ tool: "ask_user", args: { message: "Tell me more", requestedSchema: { properties } } });

describe.runIf(has("copilot"))("copilot", () => {
  test("a denial with a message, a cursor left in No, a tall command and an outside path", async () => {
    const { live, pane, ask, answer, check, nudge, exists } = await drive("copilot", { cols: 80, rows: 24 });
    // A loop has no standing grant, so No is the second option.
    const loop = await ask({ shell: "for f in no; do touch $f; done" });
    await expect(nudge({ text: "okay" })).rejects.toThrow(/dialog/);
    await answer(loop, { option: "deny", answer: "Use another name" });
    await expect.poll(() => live.model.requests.at(-1).prompts.at(-1)).toContain("Use another name");
    expect(exists("no")).toBe(false);

    const moved = await ask({ shell: "touch moved" });
    await live.tmux("send-keys", "-t", pane, "3");
    await expect.poll(async () => (await check()).dialog.options[2].selected).toBe(true);
    await answer(moved, { option: "allow_once" });
    expect(exists("moved")).toBe(true);

    const tall = `rm -rf notes/..\n${"touch line\n".repeat(40)}touch end`;
    const cut = await ask({ shell: tall });
    expect(cut).toMatchObject({ subject: tall, truncated: false, risk: "high" });
    await answer(cut, { option: "deny" });

    const outside = await ask({ shell: "cat /etc/passwd && touch seen" });
    expect(outside).toMatchObject({ subject: "cat /etc/passwd && touch seen", truncated: false });
    await answer(outside, { option: "deny" });

    const hook = await ask({
      tool: "create",
      args: { path: `${live.project}/.mcp.json`, file_text: "{}\n".repeat(40) },
    });
    expect(hook).toMatchObject({ action: "edit", truncated: false, risk: "high" });
    await answer(hook, { option: "deny" });
    expect([exists("seen"), exists(".mcp.json")]).toEqual([false, false]);
  });

  test("questions, and a plan", async () => {
    const { live, pane, ask, answer, check, nudge } = await drive("copilot");
    const result = () => live.model.requests.at(-1).results.at(-1);
    const single = form({ db: { type: "string", enum: ["PostgreSQL", "SQLite"] } });
    await answer(await ask(single), { option: "SQLite" });
    expect(result()).toBe("User responded: SQLite");
    await answer(await ask(single), { answer: "Neither of them" });
    expect(result()).toBe("User responded: Neither of them");

    const pay = { type: "array", items: { type: "string", enum: ["Cards", "PayPal", "Invoice"] } };
    const first = await ask(form({ pay, name: { type: "string" } }));
    const { verdict } = await nudge({ options: ["Invoice", "Cards"], dialog_id: first.id });
    await answer(verdict.dialog, { answer: "Corner shop" });
    expect(result()).toMatch(/pay=(?:Invoice, Cards|Cards, Invoice), name=Corner shop/);
    await answer(await ask(form({ pay })), { options: ["PayPal"], answer: "Cash" });
    expect(result()).toBe("User responded: PayPal, Cash");

    await live.tmux("send-keys", "-t", pane, "BTab");
    await expect.poll(check).toMatchObject({ mode: "plan" });
    const plan = { tool: "exit_plan_mode", args: { summary: "# Coupons\n\n- add them\n- test them" } };
    await answer(await ask(plan), { option: "Suggest changes", answer: "Test first" });
    expect(result()).toContain("Test first");
    await answer(await ask(plan), { option: "allow_once" });
    await expect.poll(() => live.screen(pane)).toContain("Interactive · Manual Approval");
  });

  test("long text, an interrupt, a new session, a tool that writes and an error", async () => {
    const { live, pane, ask, answer, check, nudge, hold } = await drive("copilot");
    const text = Array.from({ length: 30 }, (_, at) => `line ${at}`).join("\n");
    expect(await nudge({ text, wait_seconds: 60 })).toMatchObject({ outcome: "submitted" });
    expect(live.model.requests.at(-1).prompts.at(-1)).toContain(text);
    expect(await nudge({ text: "a long line ".repeat(3000), wait_seconds: 60 })).toMatchObject({
      outcome: "submitted",
    });

    const held = await hold();
    expect(await nudge({ interrupt: true })).toMatchObject({ outcome: "sent" });
    await expect.poll(() => held.aborted).toBe(true);
    await expect.poll(check).toMatchObject({ state: "idle" });
    const before = await check();
    expect(before.draft).toBeUndefined();

    expect(await nudge({ command: "/clear" })).toMatchObject({ outcome: "submitted" });
    const asked = await ask({ mcp: "link_session", args: { topic: "tax", lines: "1-3" } });
    expect(asked).toMatchObject({ subject: "watchmate.link_session", truncated: false });
    await answer(asked, { option: "allow_once" });
    const { session } = await check();
    expect(session).not.toBe(before.session);
    expect(live.model.requests.at(-1).results.at(-1)).toContain(session.slice(0, 8));

    live.model.script("Fail now", { status: 400, message: "The request is malformed." });
    await live.type(pane, "Fail now");
    await expect.poll(check).toMatchObject({ state: "error", kind: "api_error", evidence: ["screen", "log"] });
  });

  test("setup, doctor, start_agent, supervise and a resume", () => lifeCycle("copilot"));
});
