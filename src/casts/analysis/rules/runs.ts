import type { MarkerCandidate } from "../curate.js";

/** A result of this weight is a verdict on a whole run. A lighter one is a single error or step. */
export const VERDICT_WEIGHT = 7;
/** In watch mode one command has many runs. Results that lie further apart than this belong to different ones. */
const RUN_GAP_SECONDS = 20;
/** A passing verdict this soon after a failing one is another part of the same run. */
const SAME_RUN_SECONDS = 5;

/** One marker for each run among the results that one command printed. A run with a failing verdict gives no success. */
export function judgeResults(results: readonly MarkerCandidate[]): MarkerCandidate[] {
  const runs: MarkerCandidate[][] = [];
  let failedAt: number | undefined;
  for (const result of results) {
    const { category, weight, timestamp } = result;
    const gap = timestamp - (runs.at(-1)?.at(-1)?.timestamp ?? Number.NEGATIVE_INFINITY);
    const passesLater =
      category === "success" && weight >= VERDICT_WEIGHT && timestamp - (failedAt ?? timestamp) > SAME_RUN_SECONDS;
    if (gap > RUN_GAP_SECONDS || passesLater) {
      runs.push([]);
      failedAt = undefined;
    }
    runs.at(-1)?.push(result);
    if (category === "failure" && weight >= VERDICT_WEIGHT) failedAt = timestamp;
  }
  return runs.map((run) => {
    const failures = run.filter(({ category }) => category === "failure");
    const last = run.at(-1);
    // Passing tests and builds print errors too, and then a passing verdict comes last.
    const passed =
      last?.category === "success" &&
      last.weight >= VERDICT_WEIGHT &&
      failures.every(({ weight }) => weight < VERDICT_WEIGHT);
    const deciding = passed || failures.length === 0 ? run.filter(({ category }) => category === "success") : failures;
    return deciding.reduce((best, other) => (other.weight > best.weight ? other : best));
  });
}
