import fc from "fast-check";
import { expect, test } from "vitest";
import { timesIn } from "../../src/sessions/reading/timestamps.js";

const DAY_MS = 86_400_000;
const stamped = (day) => ({ timestamp: new Date(day * DAY_MS).toISOString() });
const scan = (records) => timesIn(Buffer.from(records.map((record) => JSON.stringify(record)).join("\n")), 0);

test("a record's own time is found and a far-off nested one is not, whatever its strings hold", () => {
  const text = fc.string({ unit: fc.constantFrom("{", "}", '"', "\\", "\n", "é", 'a"timestamp":"2001-01-01"') });
  const row = fc.record({ day: fc.nat(100), before: text, after: text });
  fc.assert(
    fc.property(fc.array(row), (rows) => {
      const records = rows.map(({ day, before, after }) => ({
        result: { before, items: [stamped(500)] },
        before,
        ...stamped(day),
        snapshot: { after, ...stamped(600) },
      }));
      expect(scan(records)).toEqual(rows.map(({ day }) => day * DAY_MS));
    }),
  );
});

test("each message of a history in one record has its time", () => {
  expect(scan([{ $set: { messages: [stamped(1), stamped(9)] } }])).toEqual([DAY_MS, 9 * DAY_MS]);
});
