import { clip, oneLine, printable } from "../text/format.js";
import { redact } from "../text/redact.js";

export const CATEGORIES = ["planning", "design", "implementation", "success", "failure"] as const;
export type Category = (typeof CATEGORIES)[number];

export const MAX_LABEL_CHARS = 80;

export interface Marker {
  timestamp: number;
  label: string;
  category: Category;
  /** The transcript's line, where it is known. */
  line?: number;
}

export const PREFIXES: Record<Category, string> = {
  planning: "[PLAN]",
  design: "[DESIGN]",
  implementation: "[IMPL]",
  success: "[SUCCESS]",
  failure: "[FAILURE]",
};

/** The text of a marker's event. */
export function markerText({ category, label }: Marker): string {
  return `${PREFIXES[category]} ${label}`;
}

/** The category and label in the text of a marker's event; other people's markers have no category. */
export function parseMarkerText(text: string): { category?: Category; label: string } {
  const category = CATEGORIES.find((candidate) => text.startsWith(`${PREFIXES[candidate]} `));
  return category ? { category, label: text.slice(PREFIXES[category].length + 1) } : { label: text };
}

/** One redacted line of at most 80 characters, without a prefix of its own. */
export function toLabel(text: string): string {
  return clip(parseMarkerText(oneLine(redact(printable(text)))).label, MAX_LABEL_CHARS);
}
