// How much of a result fits into the size that its caller allows.

/** The first items whose sizes add up to at most `room`. The first is always taken, so that a page moves on. */
export function takeFitting<T>(items: Iterable<T>, room: number, sizeOf: (item: T) => number): T[] {
  const taken: T[] = [];
  let left = room;
  for (const item of items) {
    left -= sizeOf(item);
    if (left < 0 && taken.length > 0) break;
    taken.push(item);
  }
  return taken;
}

/**
 * Renders as many of the first items as fit into `maxChars`, and always one. `render` gives the whole result for
 * the items shown, with its headings and its note on the rest, so no caller has to guess the size of those.
 */
export function renderFitting<T>(
  items: readonly T[],
  maxChars: number,
  render: (shown: T[], omitted: number) => string,
): string {
  const withFirst = (count: number): string => render(items.slice(0, count), items.length - count);
  const whole = withFirst(items.length);
  if (whole.length <= maxChars || items.length <= 1) return whole;
  let [fits, tooMany] = [1, items.length];
  while (tooMany - fits > 1) {
    const count = (fits + tooMany) >> 1;
    if (withFirst(count).length <= maxChars) fits = count;
    else tooMany = count;
  }
  return withFirst(fits);
}

/** The size to which the largest items must be cut for all to fit into `room`; Infinity when they fit whole. */
export function fairShare(sizes: readonly number[], room: number): number {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
