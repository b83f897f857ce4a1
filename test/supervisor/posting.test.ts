import { expect, test } from "vitest";
import { itemFor } from "../../src/supervisor/posting.js";

test.each([
  ["PGPASSWORD=Tr0ub4dor3x psql", true],
  [`echo "password='"; make wipe; echo "'"`, false],
])("the inbox counts %j, as an agent's own channel gives it, as shown in full: %s", (command, whole) => {
  const request = { kind: "permission", subject: command, action: { kind: "command", command }, certainty: "exact" };
  const seen = { verdict: {}, judgement: { assessment: { level: "medium", reason: "is not known" } } };
  const item = itemFor(
    { id: "a", kind: "approval" },
    { agent: {} },
    { request: { ...request, place: {}, from: {} }, seen },
  );
  expect([item.subject.includes("[REDACTED]"), item.request.whole]).toEqual([true, whole]);
});
