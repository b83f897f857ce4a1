import { type Row, styleAt } from "../rows.js";
import type { TextStyle } from "../style.js";

/** A row as the layout sees it: its content apart from the frame around it. */
export interface Line {
  /** Its row on screen. */
  at: number;
  row: Row;
  shape: "text" | "blank" | "rule" | "top" | "bottom";
  text: string;
  /** Where `text` starts in the row. */
  column: number;
  /** A box's side or a bar stands before it. */
  boxed: boolean;
}

const LEFT_EDGE = /^(?:\s*[│┃║▌▎])*\s*/;
/** A dialog and its surroundings are never taller than this. */
const MAX_LINES = 90;

/** The lower part of a screen. Blank rows outside boxes count once, and those at the end not at all. */
export function linesOf(rows: readonly Row[]): Line[] {
  const lines: Line[] = [];
  for (let at = rows.length - 1; at >= 0 && lines.length < MAX_LINES; at--) {
    const line = lineOf(rows[at] ?? { text: "", runs: [] }, at);
    const below = lines.at(-1);
    if (line.shape !== "blank" || line.boxed || (below && (below.shape !== "blank" || below.boxed))) lines.push(line);
  }
  return lines.reverse();
}

function lineOf(row: Row, at: number): Line {
  const edge = LEFT_EDGE.exec(row.text)?.[0] ?? "";
  let end = row.text.length;
  while (end > edge.length && /[\s│┃║]/.test(row.text.charAt(end - 1))) end--;
  const text = row.text.slice(edge.length, end);
  return { at, row, shape: shapeOf(text), text, column: edge.length, boxed: /\S/.test(edge) };
}

function shapeOf(text: string): Line["shape"] {
  if (text === "") return "blank";
  if (/^[╭┌┏╔╻][─━═▄]/.test(text)) return "top";
  if (/^(?:[╰┗╚╹]|\S[▀]{3}|└(?:[─━═]{3}|$))/.test(text)) return "bottom";
  return /^(?:[├┣╠]?[─━═╌╍┄┅┈┉▔▁▀▄]{3}|─{1,2} \S.* ─{3}|[-=_~]{20})/.test(text) ? "rule" : "text";
}

export function isText(line: Line): boolean {
  return line.shape === "text";
}

export function isEdge(line: Line | undefined): boolean {
  return line !== undefined && line.shape !== "text" && line.shape !== "blank";
}

/** The style of the line's text, `offset` characters in. */
export function styleOf(line: Line, offset = 0): TextStyle {
  return styleAt(line.row, line.column + offset);
}

/** The one item whose look differs from that of all the others, which are alike. */
export function oddOneOut(looks: readonly string[]): number {
  const lone = looks.flatMap((look, at) => (looks.indexOf(look) === looks.lastIndexOf(look) ? [at] : []));
  return lone.length === 1 && new Set(looks).size === 2 ? (lone[0] ?? -1) : -1;
}
