import type { Category } from "../../markers.js";

export interface Finding {
  category: Category;
  label: string;
  /** From 1 for routine to 10 for a turning point. */
  weight: number;
}

/** A pattern for a line without its indentation, and what a match means. The first rule that matches decides. */
export type Rule = readonly [pattern: RegExp, find: (match: RegExpExecArray) => Finding | undefined];

export function finding(category: Category, weight: number, label: string): Finding {
  return { category, weight, label };
}
