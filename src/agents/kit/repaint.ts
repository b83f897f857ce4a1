import type { Row } from "./rows.js";

/** The glyphs that an agent's parser was written for. */
export interface Paint {
  /** It marks the selected row of a numbered list. Empty where only colour does. */
  pointer: string;
  /** The upright side of a box, or the bar beside a panel. */
  side: "│" | "┃";
}

const VARIANT = /[━═╍┄┅┈┉┌┏╔┐┓╗└┗╚┘┛╝║│┃]|\S +\d{1,2}[.)] /;
const CORNERS: readonly [RegExp, string][] = [
  [/[┌┏╔](?=─)/g, "╭"],
  [/(?<=─)[┐┓╗]/g, "╮"],
  [/[└┗╚](?=─{3})/g, "╰"],
  [/(?<=─)[┘┛╝]/g, "╯"],
];

/** Redraws rules, corners, sides and pointers in the glyphs that a parser knows. No character moves. */
export function repaint(rows: readonly Row[], { pointer, side }: Paint): Row[] {
  return rows.map((row) => {
    if (!VARIANT.test(row.text)) return row;
    const ruled = row.text
      .replace(/[━═]{2,}/g, (rule) => "─".repeat(rule.length))
      .replace(/[╍┄┅┈┉]{3,}/g, (rule) => "╌".repeat(rule.length));
    const text = CORNERS.reduce((changed, [corner, known]) => changed.replace(corner, known), ruled)
      .replace(/^ {0,2}[│┃║](?: [│┃║])?|(?:[│┃║] )?[│┃║]$/g, (edge) => edge.replace(/\S/g, side))
      .replace(/(?<=^[ │┃]{0,8})[❯›»▸▶►▷➜➤➢→❱](?= {1,2}\d{1,2}[.)] )/, pointer || "$&");
    return text === row.text ? row : { ...row, text };
  });
}
