export interface RowText {
  text: string;
  wrapped: boolean;
}

const MAX_STRADDLING_ROWS = 256;

/** The lines of the rows that have scrolled out and of those on the screen, with soft-wrapped rows joined. */
export function joinRows(above: readonly RowText[], rows: readonly RowText[], cursorY: number) {
  const lines = new Array<string>(above.length + rows.length).fill("");
  let lineStart = 0;
  for (let at = 0; at < above.length; at++) {
    if (!above[at]?.wrapped) lineStart = at;
    lines[lineStart] += above[at]?.text ?? "";
  }
  // A line that has only partly scrolled out stays whole until its last row has gone.
  const straddles = rows[0]?.wrapped === true && above.length - lineStart < MAX_STRADDLING_ROWS;
  const scrolledOut = straddles ? lineStart : above.length;
  let cursorLine = -1;
  for (let y = 0; y < rows.length; y++) {
    const row = rows[y];
    if (!row) continue;
    if (row.wrapped && (y > 0 || straddles)) lines[lineStart] += row.text;
    else {
      lineStart = above.length + y;
      lines[lineStart] = row.text;
    }
    if (y === cursorY) cursorLine = lineStart;
  }
  return { lines, scrolledOut, cursorLine };
}
