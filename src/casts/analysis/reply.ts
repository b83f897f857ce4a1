import { printable } from "../../text/format.js";
import { isObject } from "../../text/json.js";
import { redactedLine } from "../../text/redact.js";
import { CATEGORIES, type Category, PREFIXES, toLabel } from "../markers.js";
import { alphanumerics } from "../transcript/pieces.js";
import type { TranscriptLine } from "../transcript/store.js";
import type { MarkerCandidate } from "./curate.js";

/** What a model was shown. Times in its prompt count from `start`. */
export interface Excerpt {
  lines: readonly TranscriptLine[];
  start: number;
  end: number;
}

const OUTCOMES = ["success", "failure", "partial", "unknown"] as const;
export type CastOutcome = (typeof OUTCOMES)[number];

export interface Findings {
  markers: MarkerCandidate[];
  /** Markers that were malformed, out of range, or quoted what is not there. */
  rejected: number;
  title?: string;
  summary?: string;
  outcome?: CastOutcome;
}

const MAX_MARKERS = 500;
const MAX_SUMMARY_CHARS = 400;

export const replySchema = {
  type: "object",
  additionalProperties: false,
  required: ["markers", "title", "summary", "outcome"],
  properties: {
    markers: {
      type: "array",
      items: {
        type: "object",
        additionalProperties: false,
        required: ["line", "quote", "label", "category", "importance"],
        properties: {
          line: { type: "integer" },
          quote: { type: "string" },
          label: { type: "string" },
          category: { type: "string", enum: CATEGORIES },
          importance: { type: "integer" },
        },
      },
    },
    title: { type: "string" },
    summary: { type: "string" },
    outcome: { type: "string", enum: OUTCOMES },
  },
};

/** The sound markers in a reply. Undefined when it is no list of markers, or none of them holds. */
export function acceptReply(json: unknown, excerpt: Excerpt): Findings | undefined {
  const items: unknown = isObject(json) ? json.markers : json;
  if (!Array.isArray(items)) return undefined;
  const essences = excerpt.lines.map(({ text }) => alphanumerics(text).toLowerCase());
  const markers = items.slice(0, MAX_MARKERS).flatMap((item) => toCandidate(item, excerpt, essences) ?? []);
  if (markers.length === 0 && items.length > 0) return undefined;
  const textOf = (key: string): string => (isObject(json) && typeof json[key] === "string" ? json[key] : "");
  const title = toLabel(textOf("title"));
  const summary = redactedLine(printable(textOf("summary")), MAX_SUMMARY_CHARS);
  const outcome = OUTCOMES.find((each) => each === textOf("outcome").trim().toLowerCase());
  return {
    markers,
    rejected: items.length - markers.length,
    ...(title && { title }),
    ...(summary && { summary }),
    ...(outcome && { outcome }),
  };
}

function toCandidate(item: unknown, excerpt: Excerpt, essences: readonly string[]): MarkerCandidate | undefined {
  if (!isObject(item) || typeof item.label !== "string") return undefined;
  const category = categoryOf(item.category);
  const label = toLabel(item.label);
  const quoted = findQuoted(item, excerpt.lines, essences);
  const place = quoted ? { timestamp: quoted.time, line: quoted.line } : placeByTime(numberOf(item.timestamp), excerpt);
  if (!category || !label || !place) return undefined;
  const importance = Math.max(1, Math.min(3, numberOf(item.importance) || 2));
  return { ...place, label, category, weight: importance * 3 };
}

/** Models miscount, so the quote decides: the line nearest to the one named in which it starts. */
function findQuoted(
  item: Record<string, unknown>,
  lines: readonly TranscriptLine[],
  essences: readonly string[],
): TranscriptLine | undefined {
  const named = numberOf(item.line) - (lines[0]?.line ?? 0);
  const text = typeof item.quote === "string" ? item.quote.replace(/^\d+\|/, "") : "";
  const quote = alphanumerics(text.split(/…|\.{3}/).find((part) => alphanumerics(part) !== "") ?? "").toLowerCase();
  if (quote === "") return lines[named];
  let best: number | undefined;
  for (const [index, letters] of essences.entries()) {
    const at = `${letters}${essences[index + 1] ?? ""}`.indexOf(quote);
    if (at >= 0 && at < letters.length && (best === undefined || Math.abs(index - named) < Math.abs(best - named)))
      best = index;
  }
  return best === undefined ? undefined : lines[best];
}

function placeByTime(offset: number, { lines, start, end }: Excerpt): { timestamp: number; line: number } | undefined {
  const timestamp = Math.round((start + offset) * 1000) / 1000;
  const line = lines.findLast(({ time }) => time <= timestamp) ?? lines[0];
  return line && offset >= 0 && timestamp <= end + 0.001 ? { timestamp, line: line.line } : undefined;
}

function categoryOf(value: unknown): Category | undefined {
  const name = typeof value === "string" ? value.trim().toLowerCase() : "";
  return CATEGORIES.find((category) => category === name || PREFIXES[category].toLowerCase() === `[${name}]`);
}

function numberOf(value: unknown): number {
  return typeof value === "number"
    ? value
    : typeof value === "string" && value.trim() !== ""
      ? Number(value)
      : Number.NaN;
}
