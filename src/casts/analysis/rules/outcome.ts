import type { MarkerCandidate } from "../curate.js";

/**
 * How the work ended according to its last check, such as a test run or a build. An agent's own words are no evidence.
 * There is no outcome when the work went on after that check, or when a weightier check is still failing.
 */
export function checkedOutcome(candidates: readonly MarkerCandidate[]): "success" | "failure" | undefined {
  let outcome: "success" | "failure" | undefined;
  let failingWeight = 0;
  for (const { evidence, category, weight } of candidates) {
    if (evidence === "check" && category === "failure") {
      outcome = "failure";
      failingWeight = Math.max(failingWeight, weight);
    } else if (evidence === "check") {
      if (weight >= failingWeight) failingWeight = 0;
      outcome = failingWeight === 0 ? "success" : undefined;
    } else if (evidence === "request" || evidence === "edit" || (category === "failure" && outcome === "success"))
      outcome = undefined;
    else if (category === "implementation" && outcome === "failure") outcome = undefined;
  }
  return outcome;
}
