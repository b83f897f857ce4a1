export interface RowText {
  text: string;
  wrapped: boolean;
}

const MAX_STRADDLING_ROWS = 256;

/** The lines of the rows that have scrolled out and of those on the screen, with soft-wrapped rows joined. */
export function joinRows(above: readonly RowText[], rows: readonly RowText[], cursorY: number) {
  const lines: string[] = [];
  let lineStart = 0;
  const add = (text: string, wrapped: boolean): void => {
    if (wrapped && lines.length > 0) {
      lines[lineStart] += text;
      lines.push("");
    } else lineStart = lines.push(text) - 1;
  };
  for (const row of above) add(row.text, row.wrapped);
  // A line that has only partly scrolled out stays whole until its last row has gone.
  const straddles = rows[0]?.wrapped === true && above.length - lineStart < MAX_STRADDLING_ROWS;
  const scrolledOut = straddles ? lineStart : above.length;
  let cursorLine = -1;
  for (let y = 0; y < rows.length; y++) {
    add(rows[y]?.text ?? "", rows[y]?.wrapped === true && (y > 0 || straddles));
    if (y === cursorY) cursorLine = lineStart;
  }
  return { lines, scrolledOut, cursorLine };
}
