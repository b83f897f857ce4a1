import fc from "fast-check";
import { expect } from "vitest";
import { loggedCallSchema } from "../../src/agents/kit/logged-turn.js";

/** Puts any JSON value anywhere into real records. The source must not throw, and what it gives must be well formed. */
export function fuzzRecords(source, records) {
  const change = fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(fc.constantFrom(...records), fc.array(change, { minLength: 1, maxLength: 3 }), (record, changes) => {
      const changed = changes.reduce((each, [way, value]) => replaced(each, way, value), record);
      expect(source.files.claims(changed)).toBeTypeOf("boolean");
      for (const draft of source.decode(changed)) {
        if (draft.role === "tool") loggedCallSchema.parse(draft.call);
        else if (draft.role !== "signal") expect(draft.text).toBeTypeOf("string");
        else if (draft.kind === "result") expect(draft.output).toBeTypeOf("string");
      }
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 1000) },
  );
}

function replaced(inner, [step, ...rest], value) {
  const keys = inner && typeof inner === "object" ? Object.keys(inner) : [];
  if (step === undefined || keys.length === 0) return value;
  const key = keys[step % keys.length];
  return Object.assign(Array.isArray(inner) ? [...inner] : { ...inner }, { [key]: replaced(inner[key], rest, value) });
}
