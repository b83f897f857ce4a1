/** A range of a text: start, and end (exclusive). */
export type Span = readonly [start: number, end: number];

export function joinPieces(text: string, pieces: readonly Span[]): string {
  return pieces.map((piece) => text.slice(...piece)).join("");
}

/** Turns spans of the joined pieces into spans of the text that the pieces came from. */
export function onPieces(pieces: readonly Span[], spans: Span[]): Span[] {
  const mapped: Span[] = [];
  let first = 0;
  let firstOffset = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    for (let index = first, offset = firstOffset; offset < end; index++) {
      const piece = pieces[index];
      if (!piece) break;
      const length = piece[1] - piece[0];
      if (offset + length <= start) [first, firstOffset] = [index + 1, offset + length];
      else if (length > 0)
        mapped.push([piece[0] + Math.max(0, start - offset), piece[0] + Math.min(length, end - offset)]);
      offset += length;
    }
  }
  return mapped;
}
