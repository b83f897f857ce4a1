import { WatchmateError } from "../text/errors.js";
import { clip } from "../text/format.js";

export const MAX_TIMESTAMP_CHARS = 40;

const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 604_800_000 };
const SPAN =
  /(\d{1,9}(?:\.\d{1,9})?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?/g;
const RELATIVE = new RegExp(`^-?(?:${SPAN.source}){1,5}(?:ago)?$`);
const CLOCK = /^(\d\d?)(:[\d:.]+)? ?([ap]m)? ?(z|utc|[+-][\d:]+)?$/;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(z|[+-]\d\d(?::?\d\d)?)?)?$/;

/**
 * A time that a caller gave: ISO 8601, a clock time, or a span before now. It is UTC unless it has an offset, as results
 * are. A clock time is the last such time that has passed, or for a session that ended at `endMs`, the one of that day.
 */
export function parseTime(given: string, argument: string, nowMs: number, endMs = nowMs): number {
  const clock = clockIn(given);
  const timeMs = clock
    ? lastClockTime(clock, Math.min(nowMs, endMs + DAY_MS / 2))
    : readTime(given.trim().toLowerCase(), nowMs);
  if (!Number.isNaN(new Date(timeMs).getTime())) return timeMs;
  throw new WatchmateError(
    "usage",
    `The argument ${argument} is not a time: ${JSON.stringify(clip(given, 60))}.`,
    "Give an ISO time such as 2026-03-01T14:30:00+01:00, a UTC clock time such as 10:30, or a span before now such as 5m, 2h or 3d.",
  );
}

/** The two ends of a range. A clock time up to 12 hours after the start is taken for its end, even if it is yet to come. */
export function parseRange(
  { from, to }: { from?: string | undefined; to?: string | undefined },
  nowMs: number,
  endMs: number,
): { fromMs: number | undefined; toMs: number | undefined } {
  const fromMs = from ? parseTime(from, "from", nowMs, endMs) : undefined;
  const lastMs = to ? parseTime(to, "to", nowMs, endMs) : undefined;
  if (fromMs === undefined || lastMs === undefined) return { fromMs, toMs: lastMs };
  const nextMs = lastMs - Math.floor((lastMs - fromMs) / DAY_MS) * DAY_MS;
  const toMs = clockIn(to ?? "") && from?.includes(":") && nextMs - fromMs <= DAY_MS / 2 ? nextMs : lastMs;
  if (fromMs <= toMs) return { fromMs, toMs };
  throw new WatchmateError(
    "usage",
    `from (${isoTime(fromMs)}) is after to (${isoTime(toMs)}).`,
    "Swap them; a span such as 10m counts back from now.",
  );
}

/** A clock time such as `9:05`, `2pm` or `10:30 UTC`, as ISO 8601 writes it. */
function clockIn(given: string): string | undefined {
  const [, hour, rest, half, zone = ""] = CLOCK.exec(given.trim().toLowerCase()) ?? [];
  if (!(rest || half) || (half && Number(hour) > 12)) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  return `${String(hours).padStart(2, "0")}${rest ?? ":00"}${zone.replace("utc", "z")}`;
}

function lastClockTime(clock: string, beforeMs: number): number {
  const sameDayMs = readTime(`${isoTime(beforeMs).slice(0, 10)}t${clock}`, beforeMs);
  return sameDayMs - Math.ceil((sameDayMs - beforeMs) / DAY_MS) * DAY_MS;
}

function readTime(given: string, nowMs: number): number {
  if (given === "now") return nowMs;
  if (RELATIVE.test(given)) {
    const spans = [...given.matchAll(SPAN)];
    return spans.reduce((at, [, count, unit = ""]) => at - Number(count) * (UNIT_MS[unit.charAt(0)] ?? 0), nowMs);
  }
  const [, day = "", clock = "00:00", zone = "z"] = ISO.exec(given) ?? [];
  // Date.parse would turn 30 February into March.
  if (new Date(day).getUTCDate() !== Number(day.slice(8))) return Number.NaN;
  const offset = zone === "z" ? "Z" : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`;
  return Date.parse(`${day}T${clock}${offset}`);
}

/** The time in a record's `timestamp`. The block map and the decoders must agree on it. */
export function recordTime(value: unknown): number | undefined {
  const timeMs = typeof value === "string" && value.length <= MAX_TIMESTAMP_CHARS ? Date.parse(value) : Number.NaN;
  return Number.isNaN(timeMs) ? undefined : timeMs;
}

export function isoTime(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
