import { expect, test } from "vitest";
import { has, IN_DEPTH, stage } from "./stage.js";

const CLEAR = { claude: "/clear", codex: "/clear", gemini: "/clear", opencode: "/new" };

async function say(live, pane, prompt) {
  live.model.script(prompt, { text: `Noted: ${prompt.toUpperCase()}` });
  await live.type(pane, prompt);
  await expect.poll(() => live.screen(pane)).toContain(prompt.toUpperCase());
}

async function clear(live, pane, agent, shown) {
  await live.type(pane, CLEAR[agent]);
  await expect.poll(() => live.screen(pane)).not.toContain(shown.toUpperCase());
}

/** The session that an agent is given when it names none. */
async function ownContext(live, pane) {
  const [result] = await live.turn(pane, { mcp: "extract_session_context", args: {} });
  expect(result).not.toContain("a guess");
  return result;
}

test.each(IN_DEPTH)("two of %s in one folder each get their own session, also after clearing", async (agent) => {
  const live = await stage();
  const [one, two] = [await live.start(agent), await live.start(agent)];
  await say(live, one, "paint the heron");
  await say(live, two, "count the otters");
  const first = await ownContext(live, one);
  expect(first).toContain("user: paint the heron");
  expect(first).not.toContain("otters");
  expect(await ownContext(live, two)).toContain("user: count the otters");

  await clear(live, one, agent, "paint the heron");
  await say(live, one, "feed the badger");
  await say(live, two, "weigh the stoat");
  const afterwards = await ownContext(live, one);
  expect(afterwards).toContain("user: feed the badger");
  expect(afterwards).not.toMatch(/heron|otters|stoat/);
});

test.each(
  [
    ["claude", []],
    ["codex", []],
    ["codex", ["--no-daemon"]],
    ["opencode", []],
    ["gemini", []],
  ].filter(([agent]) => has(agent)),
)("a pane of %s %j gives its session, and never the one that it has cleared", async (agent, args) => {
  const live = await stage();
  const pane = await live.start(agent, { args });
  const read = () =>
    live.call("read_session", { pane }).then(
      ({ messages }) => messages.map(({ text }) => text),
      (error) => [error.message],
    );
  await say(live, pane, "paint the heron");
  await expect.poll(read).toEqual(["paint the heron", "Noted: PAINT THE HERON"]);
  await expect
    .poll(() => live.call("check_pane", { pane }).then(JSON.stringify))
    .toMatch(/"last_reply".*Noted: PAINT THE HERON/);
  await clear(live, pane, agent, "paint the heron");
  await expect.poll(read).not.toContain("paint the heron");
  // The mock gives every session the same title.
  await say(live, pane, "feed the badger");
  await expect.poll(read).toEqual(["feed the badger", "Noted: FEED THE BADGER"]);
});

test.runIf(has("codex"))("behind its daemon, each Codex is refused its own pane and not the other's", async () => {
  const live = await stage();
  const panes = [await live.start("codex"), await live.start("codex")];
  await say(live, panes[0], "paint the heron");
  await say(live, panes[1], "count the otters");
  const nudges = panes.map((pane) => ({ mcp: "nudge_pane", args: { pane, text: "Go on, please" } }));
  expect(await live.turn(panes[1], ...nudges)).toEqual([
    expect.stringContaining("Submitted"),
    expect.stringContaining("your own pane"),
  ]);
});
