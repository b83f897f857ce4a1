import fc from "fast-check";
import { expect, test } from "vitest";
import { sandbox } from "../helpers/test-sandbox.js";

const ASKERS = 50;
const KILLS = 12;

test("50 askers in servers that are killed at random lose and cross nothing", { timeout: 240_000 }, async () => {
  const box = sandbox();
  // The last server answers; it is killed like the others.
  const servers = Array.from({ length: 4 }, () => box.connect());
  const persist = async (slot, tool, args) => {
    for (;;) {
      const server = servers[slot];
      const result = await (await server).tool(tool, args).catch(() => undefined);
      if (result) return result;
      await expect.poll(() => servers[slot] !== server).toBe(true);
    }
  };

  const heard = new Map();
  const askers = Array.from({ length: ASKERS }, async (_, index) => {
    const first = await persist(index % 3, "request_clarification", {
      agent_id: `agent-${index}`,
      questions: [{ text: `Number ${index}?` }],
      wait_seconds: 0,
    });
    const [request_id] = /req-\w+/.exec(first.text);
    let result = first;
    while (result.text.startsWith("pending"))
      result = await persist(index % 3, "request_clarification", { request_id, wait_seconds: 20 });
    heard.set(index, /Answer: (.*)/.exec(result.text)?.[1] ?? result.text);
  });

  const victims = fc.sample(fc.tuple(fc.nat(3), fc.nat(15)), KILLS);
  let answers = 0;
  while (heard.size < ASKERS) {
    const { text } = await persist(3, "list_clarifications", { wait_seconds: 0.2, max_chars: 100_000 });
    for (const [, request_id, number] of text.matchAll(/^(req-\w+) from .*\n.*\nQ1: Number (\d+)/gm)) {
      const answering = persist(3, "answer_clarification", { request_id, responses: [{ answer: `reply-${number}` }] });
      const [slot, delayMs] = (answers++ % 4 === 0 && victims.pop()) || [];
      if (slot !== undefined) {
        const { pid } = await servers[slot];
        // The delay only chooses at which point of the work the kill lands.
        await new Promise((resolve) => setTimeout(resolve, delayMs));
        process.kill(pid, "SIGKILL");
        servers[slot] = box.connect();
      }
      await answering;
    }
  }
  await Promise.all(askers);
  await Promise.all(servers);
  expect(victims).toEqual([]);
  for (let index = 0; index < ASKERS; index++) expect(heard.get(index)).toBe(`reply-${index}`);
  expect((await box.call("list_clarifications", { status: "all" })).problems).toEqual([]);
});
