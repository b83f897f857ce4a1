import fc from "fast-check";
import { expect, test } from "vitest";
import { prepareConversation } from "../../src/sessions/search/conversation.js";
import { Ranking } from "../../src/sessions/search/ranking.js";

const TEXTS = ["tax", "the tax rate", "syntax é 優惠", "nothing", "tax, tax and more tax"];

test("each record that holds the word is found once, and a shorter list is the start of a longer one", () => {
  const logs = fc.array(fc.uniqueArray(fc.nat(60), { maxLength: 40 }), { maxLength: 5 });
  fc.assert(
    fc.property(logs, fc.integer({ min: 1, max: 20 }), (records, limit) => {
      const ranking = new Ranking(["tax"], { sinceMs: 0, inherited: false });
      for (const [at, numbers] of records.entries()) {
        const session = { id: `${at}`, path: `/${at}` };
        const entries = numbers.map((n, line) => ({ role: "user", text: TEXTS[n % 5], key: `${n}`, timeMs: n, line }));
        ranking.add(session, prepareConversation(entries, session));
      }
      const keysOf = ({ hits }) => hits.map(({ session, index }) => records[session.id][index]);
      const all = keysOf(ranking.best(1000));
      const wanted = [...new Set(records.flat())].filter((n) => TEXTS[n % 5].includes("tax"));
      expect(all.toSorted()).toEqual(wanted.toSorted());
      expect(ranking.best(limit).total).toBe(wanted.length);
      expect(keysOf(ranking.best(limit))).toEqual(all.slice(0, limit));
    }),
  );
});
