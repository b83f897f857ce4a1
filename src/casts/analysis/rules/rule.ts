import type { Category } from "../../markers.js";
import type { MarkerCandidate } from "../curate.js";

export type RuleMarker = Omit<MarkerCandidate, "line" | "timestamp">;

/** A pattern for a line without its indentation, and what a match means. The first rule that matches decides. */
export type ResultRule = readonly [pattern: RegExp, find: (match: RegExpExecArray) => RuleMarker | undefined];

export function ruleMarker(category: Category, weight: number, label: string): RuleMarker {
  return { category, weight, label };
}
