import type { Marker } from "../markers.js";

export interface MarkerCandidate extends Marker {
  line: number;
  /** From 1 for routine to 10 for a turning point. */
  weight: number;
  /** What it says of the outcome. Only the rules give it. */
  evidence?: "request" | "edit" | "check" | "commit";
}

const SAME_MOMENT_SECONDS = 2;
const MAX_CONTENDERS = 4000;
const MAX_NEIGHBOURS = 200;

/** In order of time, without the duplicates that overlapping chunks give. Of two, the weightier or earlier stays. */
export function mergeDuplicates(candidates: readonly MarkerCandidate[]): MarkerCandidate[] {
  const merged: MarkerCandidate[] = [];
  for (const candidate of candidates.toSorted(byTime)) {
    const twin = findTwin(merged, candidate);
    if (!twin) merged.push({ ...candidate });
    else if (candidate.weight > twin.weight) Object.assign(twin, { label: candidate.label, weight: candidate.weight });
  }
  return merged;
}

function findTwin(merged: readonly MarkerCandidate[], candidate: MarkerCandidate): MarkerCandidate | undefined {
  return merged
    .slice(-MAX_NEIGHBOURS)
    .findLast(
      (other) =>
        other.category === candidate.category &&
        (other.line === candidate.line ||
          (candidate.timestamp - other.timestamp <= SAME_MOMENT_SECONDS && areAlike(other.label, candidate.label))),
    );
}

/** Most words of the shorter label are in the other. */
function areAlike(a: string, b: string): boolean {
  const wordsOf = (label: string): Set<string> =>
    new Set(
      label
        .toLowerCase()
        .match(/[\p{L}\p{N}][\p{L}\p{N}./_-]*/gu)
        ?.map((word) => word.replace(/(?:ing|ed|s|\.)$/, "")),
    );
  const [left, right] = [wordsOf(a), wordsOf(b)];
  return a === b || [...left].filter((word) => right.has(word)).length > 0.6 * Math.min(left.size, right.size);
}

/** The best `limit` markers: weighty ones first, but spread over the recording and over the categories. */
export function curate(candidates: readonly MarkerCandidate[], limit: number): MarkerCandidate[] {
  if (candidates.length <= limit) return [...candidates];
  const span = (candidates.at(-1)?.timestamp ?? 0) - (candidates[0]?.timestamp ?? 0);
  const reach = span / limit;
  const contenders = new Set(thin(candidates).map((candidate) => ({ candidate, score: candidate.weight })));
  const chosen: MarkerCandidate[] = [];
  while (chosen.length < limit && contenders.size > 0) {
    const best = [...contenders].reduce((leader, other) => (other.score > leader.score ? other : leader));
    contenders.delete(best);
    const { timestamp, category, label } = best.candidate;
    chosen.push(best.candidate);
    for (const other of contenders) {
      const distance = Math.abs(other.candidate.timestamp - timestamp);
      if (distance < reach) other.score -= 3 * (1 - distance / reach);
      if (other.candidate.category === category) other.score -= 8 / limit;
      if (other.candidate.label === label) other.score -= 1;
    }
  }
  return chosen.sort(byTime);
}

/** The weightiest of each run of neighbours, so that choosing stays quick on a very long recording. */
function thin(candidates: readonly MarkerCandidate[]): MarkerCandidate[] {
  const size = Math.ceil(candidates.length / MAX_CONTENDERS);
  return Array.from({ length: Math.ceil(candidates.length / size) }, (_, group) =>
    candidates
      .slice(group * size, (group + 1) * size)
      .reduce((best, other) => (other.weight > best.weight ? other : best)),
  );
}

function byTime(a: MarkerCandidate, b: MarkerCandidate): number {
  return a.timestamp - b.timestamp || a.line - b.line;
}
