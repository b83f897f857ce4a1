// When a usage limit ends, from the words in which agents say it: "9pm (UTC)", "Jan 3rd, 2027 7:40 AM", "2h 5m".

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAYS = "sun mon tue wed thu fri sat".split(" ");
const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const DAY_MS = 86_400_000;
const SPAN = /(\d+(?:\.\d+)?) ?(d|h|m|s)(?:ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])/gi;
const CLOCK = /\b(\d{1,2})(?::(\d\d)(?::\d\d)?)? ?([ap])\.?m\b|\b(\d{1,2}):(\d\d)\b/i;
const DATE = new RegExp(
  String.raw`\b(${MONTHS.join("|")})[a-z]*\.? (\d{1,2})(?:st|nd|rd|th)?(?![\d:]| ?[ap]m)(?:,? (\d{4}))?`,
  "i",
);
const ZONE = /\(([A-Za-z_]+(?:\/[\w+-]+)*)\)|\b((?:UTC|GMT)(?:[+-]\d{1,2}(?::?\d\d)?)?|[PMCE][SD]T)\b/;
const OFFSET_HOURS: Record<string, number> = { PST: -8, PDT: -7, MST: -7, MDT: -6, CST: -6, CDT: -5, EST: -5, EDT: -4 };

/** An ISO time, for words that were said at `saidMs`. A clock time is the next such one, by default in this machine's zone. */
export function resetTimeOf(words: string | undefined, saidMs: number): string | undefined {
  const resetMs =
    words === undefined ? undefined : (isoTime(words) ?? clockTime(words, saidMs) ?? spanTime(words, saidMs));
  return resetMs === undefined || !(Math.abs(resetMs - saidMs) < 400 * DAY_MS)
    ? undefined
    : new Date(resetMs).toISOString();
}

function isoTime(words: string): number | undefined {
  const [time] = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)?/.exec(words) ?? [];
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
  const [, month, day, year] = DATE.exec(words) ?? [];
  const offsetAt = zoneIn(words);
  if ((!clock && !month) || !offsetAt) return undefined;
  const hour = half ? (Number(hour12) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour24 ?? 0);
  const timeMs = (hour * 60 + Number(minute12 ?? minute24 ?? 0)) * 60_000;
  const today = new Date(saidMs + offsetAt(saidMs));
  const weekday = WEEKDAYS.findIndex((name) => new RegExp(String.raw`\b${name}[a-z]*\b`, "i").test(words));
  const days = month
    ? (year ? [Number(year)] : [0, 1].map((later) => today.getUTCFullYear() + later)).map((each) =>
        Date.UTC(each, MONTHS.indexOf(month.toLowerCase()), Number(day)),
      )
    : Array.from({ length: 8 }, (_, later) => (Math.floor(today.getTime() / DAY_MS) + later) * DAY_MS).filter(
        (midnight) => weekday < 0 || new Date(midnight).getUTCDay() === weekday,
      );
  const times = days.map((midnight) => midnight + timeMs).map((wall) => wall - offsetAt(wall - offsetAt(wall)));
  // A time is given to the minute, so one that is just past is today's. So is a date that is less than a month past.
  return year ? times[0] : times.find((time) => time > saidMs - (month ? 30 * DAY_MS : 120_000));
}

/** How far the zone that the words name is ahead of UTC at a given time. Undefined for a zone that is not known. */
function zoneIn(words: string): ((ms: number) => number) | undefined {
  const [, named, short] = ZONE.exec(words) ?? [];
  const zone = named ?? short;
  if (!zone) return (ms) => -new Date(ms).getTimezoneOffset() * 60_000;
  const fixed = OFFSET_HOURS[zone];
  if (fixed !== undefined) return () => fixed * 3_600_000;
  if (/^(?:UTC|GMT)/.test(zone)) return () => offsetIn(zone);
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    return (ms) => offsetIn(format.format(ms));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function offsetIn(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /(?:UTC|GMT)([+-])(\d{1,2})(?::?(\d\d))?/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}
