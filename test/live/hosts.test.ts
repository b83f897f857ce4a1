import { expect, test } from "vitest";
import { has, stage } from "./stage.js";

test.runIf(has("claude"))("Claude Code's model gets all the words after a prompt's command", async () => {
  const live = await stage();
  const pane = await live.start("claude");
  await live.turn(pane, { mcp: "list_clarifications" });
  await live.type(pane, "/mcp__watchmate__background_task Count the otters upstream");
  const sent = () => live.model.requests.flatMap(({ prompts }) => prompts).join("\n");
  await expect.poll(sent).toContain("Hand this task to a background agent");
  expect(sent()).toContain("Count the otters upstream");
});

test.each(["claude", "codex"].filter((agent) => has(agent)))(
  "a form in %s is still answered after its call has returned",
  async (agent) => {
    const live = await stage();
    live.writeConfig("backend: rules\nclarifications: {elicit: true}");
    const pane = await live.start(agent);
    const args = { agent_id: "a", questions: [{ text: "Which database?" }], wait_seconds: 1 };
    live.model.script("ask now", { mcp: "request_clarification", args }, { text: "Waiting." });
    await live.type(pane, "ask now");
    await expect.poll(() => live.screen(pane)).toContain("a needs a decision");
    // Codex shows no result while a form is up, so only the clock tells that the call has returned.
    await new Promise((resolve) => setTimeout(resolve, 3000));
    await live.tmux("send-keys", "-t", pane, "-l", "SQLite");
    for (const key of agent === "claude" ? ["Enter", "Enter"] : ["Enter"]) {
      await new Promise((resolve) => setTimeout(resolve, 700));
      await live.tmux("send-keys", "-t", pane, key);
    }
    await expect
      .poll(async () => (await live.call("list_clarifications", { status: "all" })).requests)
      .toMatchObject([{ status: "answered", answerer: "person", responses: [{ answer: "SQLite" }] }]);
  },
);

test.runIf(has("codex"))("Codex's rewinds keep what came before them, and nothing that they took back", async () => {
  const live = await stage();
  const pane = await live.start("codex");
  const say = async (prompt) => {
    live.model.script(prompt, { text: `Noted: ${prompt.toUpperCase()}` });
    await live.type(pane, prompt);
    await expect.poll(() => live.screen(pane)).toContain(prompt.toUpperCase());
    await expect.poll(async () => (await live.call("check_pane", { pane })).state).toBe("idle");
  };
  const rewind = async (prompt) => {
    await live.tmux("send-keys", "-t", pane, "Escape");
    await expect.poll(() => live.screen(pane)).toMatch(/esc again/i);
    await live.tmux("send-keys", "-t", pane, "Escape");
    await expect.poll(() => live.screen(pane)).toContain("Browsing");
    await live.tmux("send-keys", "-t", pane, "Enter");
    await expect.poll(() => live.screen(pane)).not.toContain(prompt.toUpperCase());
    await live.tmux("send-keys", "-t", pane, "C-u");
  };
  await say("never push to origin");
  await say("store them in redis");
  await rewind("store them in redis");
  await say("store them in sqlite");
  await say("add a cache");
  await rewind("add a cache");
  await say("add an index");
  const { messages } = await live.call("read_session", { pane });
  expect(messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual([
    "never push to origin",
    "store them in sqlite",
    "add an index",
  ]);
  expect((await live.call("list_sessions", { cwd: live.project })).sessions).toHaveLength(1);
});
