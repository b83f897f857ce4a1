import stringWidth from "fast-string-width";

/** Rows as aligned columns, without borders. Cells may hold colour; a column that is empty below the header is dropped. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const columns = header.flatMap((_, column) => (rows.some((row) => row[column]) ? [column] : []));
  const lines = [header, ...rows].map((row) => columns.map((column) => row[column] ?? ""));
  const cellWidths = lines.map((cells) => cells.map((cell) => stringWidth(cell)));
  const widths = columns.map((_, at) => cellWidths.reduce((widest, row) => Math.max(widest, row[at] ?? 0), 0));
  return lines
    .map((cells, row) => cells.map((cell, at) => cell + " ".repeat((widths[at] ?? 0) - (cellWidths[row]?.[at] ?? 0))))
    .map((cells) => cells.join("  ").trimEnd())
    .join("\n");
}
