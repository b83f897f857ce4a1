import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { runChunks } from "../../src/llm/schedule.js";
import { WatchmateError } from "../../src/text/errors.js";

/** Runs six chunks of ten lines. `faultOf` gets a chunk and the number of its attempt. */
async function schedule(faultOf, workers = 3) {
  const chunks = Array.from({ length: 6 }, (_, at) => ({ first: at * 10 + 1, last: at * 10 + 10, tokens: 100 }));
  const calls = [];
  let running = 0;
  const run = async (chunk) => {
    calls.push({ ...chunk, alongside: running++ });
    const fault = faultOf(
      chunk,
      calls.filter(({ first, last }) => first === chunk.first && last === chunk.last).length,
    );
    await nextTurn();
    running--;
    if (fault) throw new WatchmateError(fault, fault, "");
  };
  const failures = await runChunks(chunks, run, {
    workers,
    pauseMs: 1,
    signal: new AbortController().signal,
    onProgress: () => {},
  });
  return { calls, failed: failures.map(({ chunk, error }) => `${chunk.first} ${error.code}`) };
}

test("chunks run in parallel, up to the number of workers", async () => {
  const { calls, failed } = await schedule(() => undefined);
  expect([calls.length, Math.max(...calls.map(({ alongside }) => alongside)), failed]).toEqual([6, 2, []]);
});

test.each(["rate_limit", "unavailable"])("when all fail with %s they are retried one at a time", async (fault) => {
  const { calls, failed } = await schedule((_, attempt) => attempt === 1 && fault, 6);
  expect(calls.slice(6).map(({ alongside }) => alongside)).toEqual(Array(6).fill(0));
  expect(failed).toEqual([]);
});

test("a chunk that keeps failing is reported, and the others are not repeated", async () => {
  const { calls, failed } = await schedule(({ first }) => first === 21 && "timeout");
  expect([calls.length, failed]).toEqual([7, ["21 timeout"]]);
});

test.each(["bad_login", "usage_limit", "missing_program"])("%s stops everything at once", async (fault) => {
  const { calls, failed } = await schedule(() => fault, 1);
  expect([calls.length, failed.length]).toEqual([1, 6]);
});

test.each(["prompt_too_long", "too_large_for_rate_limit", "reply_cut"])(
  "%s halves a chunk until it fits",
  async (fault) => {
    const { calls, failed } = await schedule(({ first, last }) => last - first > 2 && fault);
    const covered = calls
      .filter(({ first, last }) => last - first <= 2)
      .flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
    expect([new Set(covered).size, failed]).toEqual([60, []]);
  },
);

test.each(["refused", "prompt_cut"])("a chunk that meets %s is not sent again, and the others go on", async (fault) => {
  const { calls, failed } = await schedule(({ first }) => first === 1 && fault, 1);
  expect([calls.length, failed]).toEqual([6, [`1 ${fault}`]]);
});
