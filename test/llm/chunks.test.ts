import fc from "fast-check";
import { expect, test } from "vitest";
import { contentBudget, halve, planChunks } from "../../src/llm/chunks.js";
import { estimateTokens } from "../../src/llm/tokens.js";

test("chunks cover every line, fit the budget and overlap", () => {
  const costs = fc.array(fc.integer({ min: 1, max: 300 }), { maxLength: 500, size: "max" });
  fc.assert(
    fc.property(
      costs,
      fc.integer({ min: 1, max: 99 }),
      fc.integer({ min: 2000, max: 20_000 }),
      (lines, firstLine, budget) => {
        const tokensOf = (first, last) =>
          lines.slice(first - firstLine, last - firstLine + 1).reduce((a, b) => a + b, 0);
        let covered = firstLine - 1;
        for (const [at, { first, last, tokens }] of planChunks(lines, firstLine, budget).entries()) {
          expect(tokens).toBe(tokensOf(first, last));
          expect(tokens).toBeLessThanOrEqual(budget);
          if (at === 0) expect(first).toBe(firstLine);
          else expect(tokensOf(first, covered)).toBeGreaterThanOrEqual(Math.max(500, budget / 10));
          expect(last).toBeGreaterThan(covered);
          covered = last;
        }
        expect(covered).toBe(firstLine + lines.length - 1);
      },
    ),
  );
});

test("halves are shorter and leave no line out", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 999 }), fc.integer({ min: 1, max: 999 }), (first, more) => {
      const [left, right] = halve({ first, last: first + more, tokens: 10 });
      expect([left.first, right.last]).toEqual([first, first + more]);
      expect(right.first > first && right.first <= left.last + 1 && left.last < right.last).toBe(true);
    }),
  );
});

test("a context of 200,000 tokens holds about 160,000 of transcript", () => {
  expect(contentBudget(200_000) / 160_000).toBeCloseTo(1, 1);
});

test("hashes and Chinese count for more than prose of the same length", () => {
  const perChar = (text) => estimateTokens(text) / text.length;
  expect(perChar("The cart sums the line items and adds the tax")).toBeLessThan(0.35);
  expect(perChar("da39a3ee5e6b4b0d3255bfef95601890afd80709")).toBeGreaterThan(0.55);
  expect(perChar("购物车把各项加起来")).toBeGreaterThan(0.9);
});
