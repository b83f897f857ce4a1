import { describe, expect, test } from "vitest";
import { drive, lifeCycle } from "./drive.js";
import { has } from "./stage.js";

describe.runIf(has("kilo"))("kilo", () => {
  test("both stages of a denial, a question, an interrupt and an export", async () => {
    const { live, pane, ask, answer, check, nudge, hold, exists } = await drive("kilo", { cols: 160, rows: 50 });
    const beside = await ask({ shell: "touch no" });
    expect(beside).toMatchObject({ subject: "touch no", truncated: false });
    await answer(beside, { option: "deny", answer: "Use another name" });
    await expect.poll(() => live.model.requests.at(-1).prompts.at(-1)).toContain("Use another name");
    // Escape alone only opens a field for feedback.
    await answer(await ask({ shell: "touch no" }), { option: "dismiss" });

    const moved = await ask({ shell: "touch moved" });
    await live.tmux("send-keys", "-t", pane, "Right");
    await expect.poll(async () => (await check()).dialog.options[1].selected).toBe(true);
    await answer(moved, { option: "allow_once" });
    expect([exists("no"), exists("moved")]).toEqual([false, true]);

    await answer(await ask({ question: "Which database?", options: ["PostgreSQL", "SQLite"] }), {
      option: "PostgreSQL",
    });
    expect(live.model.requests.at(-1).results.at(-1)).toContain('="PostgreSQL"');

    const held = await hold();
    expect(await nudge({ interrupt: true })).toMatchObject({ outcome: "sent" });
    await expect.poll(() => held.aborted).toBe(true);

    const { session } = await check();
    const file = live.write("export.json", (await live.runAgent("kilo", ["export", session])).stdout);
    const read = async (given) =>
      (await live.call("read_session", { session: given })).messages.map(({ text }) => text);
    expect(await read(file)).toEqual(await read(session));
    expect(await read(file)).toContain("Use another name");
  });

  test("setup, doctor, start_agent, supervise and a resume", () => lifeCycle("kilo"));
});
