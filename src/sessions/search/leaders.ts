// Selection among very many scores, without an object for each.

/** Takes the score from each hit whose identity came before, and gives their number. A Set costs several times this. */
export function dropRepeats(identities: Float64Array, scores: Float64Array): number {
  const slots = new Float64Array(2 * identities.length + 1).fill(-1);
  let dropped = 0;
  for (let hit = 0; hit < identities.length; hit++) {
    const identity = identities[hit] ?? 0;
    let slot = (identity >>> 0) % slots.length;
    while (slots[slot] !== -1 && slots[slot] !== identity) slot = (slot + 1) % slots.length;
    if (slots[slot] === identity) {
      scores[hit] = -1;
      dropped++;
    }
    slots[slot] = identity;
  }
  return dropped;
}

/** The places of the highest scores, in order. Candidates are sorted in batches, and the last one kept sets the bar. */
export function leaders(scores: Float64Array, times: Float64Array, limit: number): number[] {
  const compare = (a: number, b: number): number =>
    (scores[b] ?? 0) - (scores[a] ?? 0) || (times[b] ?? 0) - (times[a] ?? 0);
  let kept: number[] = [];
  let bar: number | undefined;
  for (let hit = 0; hit < scores.length; hit++) {
    if (bar !== undefined && compare(hit, bar) >= 0) continue;
    if (kept.push(hit) < 2 * limit) continue;
    kept = kept.sort(compare).slice(0, limit);
    bar = kept.at(-1);
  }
  return kept.sort(compare).slice(0, limit);
}
