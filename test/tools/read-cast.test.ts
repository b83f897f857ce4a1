import fs from "node:fs";
import { expect, test } from "vitest";
import { cast, fixture, printing } from "../casts/recordings.js";
import { sandbox } from "../helpers/test-sandbox.js";

test("what the model reads", async () => {
  const box = sandbox();
  const events = [
    [1, "$ npm test\r\n"],
    [1.5, "```\r\n"],
    [70, "FAIL cart\r\n"],
    [70, "m", "[FAILURE] Cart"],
    [71, "odd", ""],
  ];
  box.write("run.cast", cast(events, { version: 3, idle_time_limit: 2 }));
  const { tool } = await box.connect();
  const shown = async (args) => (await tool("read_cast", { path: "run.cast", ...args })).text.replaceAll(box.home, "~");
  for (const args of [
    {},
    { search: "fail" },
    { from: "1:00", to: "1:10" },
    { screen_at: 2 },
    { search: "nothing" },
    { from: "soon" },
  ]) {
    expect(await shown(args)).toMatchSnapshot(JSON.stringify(args));
  }
});

test("following the cursor gives every line once, in results that fit", async () => {
  const box = sandbox();
  const path = fixture("claude-fullscreen.cast.gz");
  const { tool } = await box.connect();
  const numbers = [];
  for (let args = { path, from: 10 }; args; ) {
    const { text } = await tool("read_cast", { ...args, max_chars: 4000 });
    expect(text).not.toContain("[Cut from");
    numbers.push(...[...text.matchAll(/^(\d+)\|/gm)].map(([, line]) => Number(line)));
    args = JSON.parse(/more lines?: read_cast (.*)/.exec(text)?.[1] ?? "null");
  }
  expect(numbers).toEqual((await box.call("read_cast", { path, from: 10 })).lines.map(({ line }) => line));
});

test("a search finds a phrase that a program wrapped", async () => {
  const box = sandbox();
  const path = box.write("run.cast", printing(["first", "the code is the only", "  specification here", "last"]));
  expect((await box.call("read_cast", { path, search: "Only specification" })).lines.map(({ line }) => line)).toEqual([
    2, 3,
  ]);
});

test("a second call does not replay, in any process; a damaged cache only costs a replay", async () => {
  const box = sandbox();
  const path = fixture("gemini.cast.gz");
  const replays = async () => {
    const progress = [];
    const context = await box.context({ progress: (step) => progress.push(step) });
    const { lines } = await (await import("../../src/casts/read.js")).readCast(
      { path },
      Number.POSITIVE_INFINITY,
      context,
    );
    expect(lines.length).toBeGreaterThan(100);
    return progress.length > 0;
  };
  expect([await replays(), await replays()]).toEqual([true, false]);
  const folder = `${box.env.WATCHMATE_STATE_DIR}/cache/transcripts`;
  for (const name of fs.readdirSync(folder)) fs.truncateSync(`${folder}/${name}`, 100);
  expect(await replays()).toBe(true);
});
