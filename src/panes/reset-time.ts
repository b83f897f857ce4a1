// When a usage limit ends, from the words in which agents say it: "9pm (UTC)", "Jan 3rd, 2027 7:40 AM", "2h 5m".

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAYS = "sun mon tue wed thu fri sat".split(" ");
const UNIT_MS: Record<string, number> = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const DAY_MS = 86_400_000;
const SPAN = /(\d+(?:\.\d+)?) ?(ms|w|d|h|m|s)(?:eeks?|ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])/gi;
const CLOCK = /\b(\d{1,2})(?::(\d\d)(?::\d\d)?)? ?([ap])\.?m\b|(?<!\d)(\d{1,2}):(\d\d)\b/i;
const DATE = new RegExp(
  String.raw`\b(${MONTHS.join("|")})[a-z]*\.? (\d{1,2})(?:st|nd|rd|th)?(?![\d:]| ?[ap]m)(?:,? (\d{4}))?`,
  "i",
);
const DAY_FIRST_DATE = new RegExp(String.raw`\b(\d{1,2}) (${MONTHS.join("|")})[a-z]*(?:,? (\d{4}))?`, "i");
const NUMERIC_DATE = /\b(?:(\d{4})-)?(\d\d)-(\d\d)(?!\d)/;
const ZONE =
  /\(([A-Za-z_]+(?:\/[\w+-]+)*)\)|\b((?:UTC|GMT)(?:[+-]\d{1,2}(?::?\d\d)?)?|[A-Z]{1,3}[SD]T|[CEW]ET)\b|(?<=\d) ([+-]\d\d:?\d\d)\b/;
const OFFSET_HOURS: Record<string, number> = {
  PST: -8,
  PDT: -7,
  MST: -7,
  MDT: -6,
  CST: -6,
  CDT: -5,
  EST: -5,
  EDT: -4,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  JST: 9,
  KST: 9,
  AEST: 10,
  AEDT: 11,
};
/** An agent may name a time that has just passed. To try again too early costs one request, and too late a day. */
const JUST_PAST_MS = 90 * 60_000;

/**
 * When a limit ends, or when an agent that waits by itself will go on. An error is said once, at `saidMs`, while a
 * countdown is drawn anew, last at `drawnMs`.
 */
export function waitEndOf(
  {
    resets_at,
    retry_in_seconds,
    dialog,
  }: {
    resets_at?: string | undefined;
    retry_in_seconds?: number | undefined;
    dialog?: { resolves_in_seconds?: number | undefined } | undefined;
  },
  saidMs: number,
  drawnMs: number,
): string | undefined {
  const seconds = retry_in_seconds ?? dialog?.resolves_in_seconds;
  return seconds === undefined ? resetTimeOf(resets_at, saidMs) : isoOf(drawnMs + seconds * 1000, drawnMs);
}

/** An ISO time, for words that were said at `saidMs`. A clock time is the next such one, by default in this machine's zone. */
export function resetTimeOf(words: string | undefined, saidMs: number): string | undefined {
  return words && isoOf(isoTime(words) ?? clockTime(words, saidMs) ?? spanTime(words, saidMs), saidMs);
}

function isoOf(ms: number | undefined, nearMs: number): string | undefined {
  return ms !== undefined && Math.abs(ms - nearMs) < 400 * DAY_MS ? new Date(ms).toISOString() : undefined;
}

function isoTime(words: string): number | undefined {
  const [time] = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)/.exec(words) ?? [];
  return time ? Date.parse(time.replace(" ", "T")) : undefined;
}

function spanTime(words: string, saidMs: number): number | undefined {
  const parts = [...words.matchAll(SPAN)].map(
    ([, count, unit = ""]) => Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0),
  );
  return parts.length > 0 ? parts.reduce((sum, ms) => sum + ms, saidMs) : undefined;
}

function clockTime(words: string, saidMs: number): number | undefined {
  const [clock, hour12, minute12, half, hour24, minute24] = CLOCK.exec(words) ?? [];
  const date = dateIn(words);
  const offsetAt = zoneIn(words);
  if ((!clock && !date) || !offsetAt) return undefined;
  const hour = half ? (Number(hour12) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour24 ?? 0);
  const timeMs = (hour * 60 + Number(minute12 ?? minute24 ?? 0)) * 60_000;
  const today = new Date(saidMs + offsetAt(saidMs));
  const weekday = WEEKDAYS.findIndex((name) => new RegExp(String.raw`\b${name}[a-z]*\b`, "i").test(words));
  const firstDay = Math.floor(today.getTime() / DAY_MS) + (/tomorrow/i.test(words) ? 1 : -1);
  const days = date
    ? (date.year ? [date.year] : [-1, 0, 1].map((later) => today.getUTCFullYear() + later)).map((year) =>
        Date.UTC(year, date.month, date.day),
      )
    : Array.from({ length: 9 }, (_, later) => (firstDay + later) * DAY_MS).filter(
        (midnight) => weekday < 0 || new Date(midnight).getUTCDay() === weekday,
      );
  const times = days.map((midnight) => midnight + timeMs).map((wall) => wall - offsetAt(wall - offsetAt(wall)));
  // A date that is less than a month past is not next year's.
  return date?.year ? times[0] : times.find((time) => time > saidMs - (date ? 30 * DAY_MS : JUST_PAST_MS));
}

/** The month counts from 0, and the year is NaN where the words give none. */
function dateIn(words: string): { year: number; month: number; day: number } | undefined {
  const [, name, day, year] = DATE.exec(words) ?? [];
  const [, dayFirst, nameLast, yearLast] = DAY_FIRST_DATE.exec(words) ?? [];
  const [, isoYear, isoMonth, isoDay] = NUMERIC_DATE.exec(words) ?? [];
  const month = (name ?? nameLast)?.toLowerCase();
  if (month) return { year: Number(year ?? yearLast), month: MONTHS.indexOf(month), day: Number(day ?? dayFirst) };
  return isoMonth ? { year: Number(isoYear), month: Number(isoMonth) - 1, day: Number(isoDay) } : undefined;
}

/** How far the zone that the words name is ahead of UTC at a given time. Undefined for a zone that is not known. */
function zoneIn(words: string): ((ms: number) => number) | undefined {
  const [, named, short, offset] = ZONE.exec(words) ?? [];
  const zone = named ?? short ?? (offset && `UTC${offset}`);
  if (!zone) return localOffset;
  const fixed = OFFSET_HOURS[zone];
  if (fixed !== undefined) return () => fixed * 3_600_000;
  if (/^(?:UTC|GMT)/.test(zone)) return () => offsetIn(zone);
  // Other short names stand for several zones. An agent that prints one means this machine's.
  if (short) return localOffset;
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    return (ms) => offsetIn(format.format(ms));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function localOffset(ms: number): number {
  return -new Date(ms).getTimezoneOffset() * 60_000;
}

function offsetIn(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /(?:UTC|GMT)([+-])(\d{1,2})(?::?(\d\d))?/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}
