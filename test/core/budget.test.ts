import fc from "fast-check";
import { expect, test } from "vitest";
import { renderFitting, takeFitting } from "../../src/core/budget.js";

const words = fc.array(fc.string({ maxLength: 30 }), { minLength: 1, maxLength: 40 });

test("takeFitting takes the longest start that fits, and at least one item", () => {
  fc.assert(
    fc.property(words, fc.nat(400), (items, room) => {
      const taken = takeFitting(items, room, (item) => item.length);
      expect(taken).toEqual(items.slice(0, Math.max(1, taken.length)));
      if (taken.length > 1) expect(taken.join("").length).toBeLessThanOrEqual(room);
      if (taken.length < items.length) expect(items.slice(0, taken.length + 1).join("").length).toBeGreaterThan(room);
    }),
  );
});

test("renderFitting stays within its size and counts the rest", () => {
  fc.assert(
    fc.property(words, fc.integer({ min: 60, max: 600 }), (items, maxChars) => {
      const text = renderFitting(items, maxChars, (shown, omitted) =>
        JSON.stringify([shown.join(""), shown.length, omitted]),
      );
      const [, shown, omitted] = JSON.parse(text);
      expect(shown + omitted).toBe(items.length);
      if (shown > 1) expect(text.length).toBeLessThanOrEqual(maxChars);
    }),
  );
});
