import fc from "fast-check";
import { expect, test } from "vitest";
import { AnyOf, FirstMatch } from "../../src/casts/any-of.js";

const PATTERNS = [/^ab(c)/, /^AB/i, /^\p{Lu}(.)$/u, /^b|^ca/, /^.{2}$/];
const text = fc.string({ unit: fc.constantFrom("a", "b", "c", "A", "É", "😀"), maxLength: 4 });

test("patterns tried as one keep their flags and their order", () => {
  const property = fc.property(fc.shuffledSubarray(PATTERNS), text, (patterns, line) => {
    const first = patterns.findIndex((pattern) => pattern.test(line));
    expect(new AnyOf(patterns).test(line)).toBe(first >= 0);
    expect(new FirstMatch(patterns.map((pattern, at) => [pattern, () => at])).read(line, () => -1)).toBe(first);
  });
  fc.assert(property);
});
