import { expect, test } from "vitest";
import { curate, mergeDuplicates } from "../../../src/casts/analysis/curate.js";
import { acceptReply } from "../../../src/casts/analysis/reply.js";

const lines = ["$ npm test", "1 test failed", "the fix is to", "round down", "1 test failed"].map((text, at) => ({
  line: 11 + at,
  time: 100 + at * 10,
  text,
}));
const accept = (...markers) =>
  acceptReply(
    { markers: markers.map((marker) => ({ label: "x", category: "failure", ...marker })) },
    { lines, start: 100, end: 150 },
  );

test.each([
  ["the named line", { line: 12, quote: "test FAILED" }, 12, 110],
  ["the nearest line with the quote, when the number is off", { line: 14, quote: "1 test failed" }, 15, 140],
  ["a quote that runs over a line's end", { line: "13", quote: "fix is to round" }, 13, 120],
  ["seconds from the chunk's start", { timestamp: 25 }, 13, 125],
])("a marker is placed by %s", (_, marker, line, timestamp) => {
  expect(accept(marker).markers).toMatchObject([{ line, timestamp }]);
});

test("one bad marker does not lose the rest", () => {
  const bad = [
    { line: 12, quote: "never shown" },
    { line: 99 },
    { timestamp: 51 },
    { timestamp: -1 },
    { line: 12, category: "mood" },
    { line: 12, label: " " },
  ];
  const { markers, rejected } = accept(...bad, { line: 11, category: "IMPL", label: `a\n${"b".repeat(200)}` });
  expect(rejected).toBe(bad.length);
  expect(markers).toMatchObject([{ category: "implementation", label: `a ${"b".repeat(77)}…` }]);
  expect(accept(...bad)).toBeUndefined();
  expect(accept()).toEqual({ markers: [], rejected: 0 });
});

const candidate = (timestamp, label, category = "failure", line = timestamp * 10, weight = 5) => ({
  timestamp,
  label,
  category,
  line,
  weight,
});

test("duplicates are merged against all markers, not only the last", () => {
  const merged = mergeDuplicates([
    candidate(1, "Rounding test fails"),
    candidate(1.5, "Edit the cart", "implementation"),
    candidate(2, "The rounding test failed"),
    candidate(2, "Lint is broken", "failure", 21),
    candidate(2, "Other words, same line", "failure", 21),
    candidate(9, "Rounding test fails"),
  ]);
  expect(merged.map(({ label }) => label)).toEqual([
    "Rounding test fails",
    "Edit the cart",
    "Lint is broken",
    "Rounding test fails",
  ]);
});

test("curating keeps what is weighty and reaches the end", () => {
  const routine = Array.from({ length: 200 }, (_, at) => candidate(at, `step ${at}`, "implementation", at, 3));
  const chosen = curate([...routine.slice(0, 50), candidate(50, "Broken", "failure", 50, 9), ...routine.slice(51)], 10);
  expect(chosen).toHaveLength(10);
  expect(chosen.map(({ label }) => label)).toContain("Broken");
  expect(chosen.at(-1).timestamp).toBeGreaterThan(150);
});
