import { expect, test } from "vitest";
import { has, stage } from "./stage.js";

test.runIf(has("claude", "codex"))(
  "Codex asks, Claude Code answers, and Codex's model receives the answer",
  async () => {
    const live = await stage();
    const codex = await live.start("codex");
    const claude = await live.start("claude");
    const asking = live.turn(codex, {
      mcp: "request_clarification",
      args: { questions: [{ text: "Which database?" }], wait_seconds: 120 },
    });
    await expect.poll(async () => (await live.call("list_clarifications")).requests).toHaveLength(1);

    const [listed, answered] = await live.turn(claude, { mcp: "list_clarifications" }, ({ results }) => ({
      mcp: "answer_clarification",
      args: {
        request_id: /req-\w+/.exec(results.at(-1))[0],
        responses: [{ question_id: "Q1", answer: "PostgreSQL 16" }],
      },
    }));
    expect(listed).toContain("Which database?");
    expect(answered).toMatch(/^answered/);
    expect((await asking)[0]).toMatch(/by an agent \(claude-code\)[\s\S]*Answer: PostgreSQL 16/);
  },
);
