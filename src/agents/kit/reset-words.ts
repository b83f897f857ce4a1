// The words in which an error says when it will be over. src/panes/reset-time.ts turns them into a time.

/** What leads up to the time, in prose or as a field of the provider's JSON. */
const LEAD =
  /(?:\b(?:try again|retry|resets?|renews?|refresh(?:es)?|regain access|available(?: again)?|(?:continu|resum)\w+ automatically|wait|until)(?: (?:at|in|on|after|for))?:? |(?:retry|reset)[_-]?(?:delay|time(?:stamp)?)\W{2,6})(?:~|about |approximately )?/gi;
const SECONDS_FIELD = /(?:resets_in_seconds|retry[_-]after(?:_seconds)?)\W{1,6}(\d{1,8})\b(?! ?[a-z])/i;
const EPOCH_FIELD = /(?:(?:resets?_?at|ratelimit-(?:unified-)?reset)\W{1,6}|limit reached\|)(\d{10})(?:\d{3})?\b/i;

const NAMES = new Set(
  `january february march april may june july august september october november december
   jan feb mar apr jun jul aug sep sept oct nov dec
   monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun
   today tomorrow am pm a.m p.m
   week weeks day days d hour hours hr hrs h minute minutes min mins m second seconds sec secs s ms`.split(/\s+/),
);
const JOINING = new Set(["at", "and", "on"]);
const ZONE =
  /^(?:\([A-Za-z_]+(?:\/[\w+-]+)*\)|\(?(?:UTC|GMT)(?:[+-][\d:]+)?\)?|[A-Z]{1,3}[SD]T|[CEW]ET|[+-]\d\d:?\d\d)$/;

/** Such as `9pm (UTC)`, `April 20, 2026 at 2:00 AM` or `2 hours 15 minutes`. */
export function resetWordsIn(message: string): string | undefined {
  for (const lead of message.matchAll(LEAD)) {
    const from = lead.index + lead[0].length;
    const words = timeAtStartOf(message.slice(from, from + 80));
    // A bare number, as in "retry 2 of 5", is no time.
    if (/\d/.test(words) && !/^[\d/]+$/.test(words)) return words;
  }
  const epoch = EPOCH_FIELD.exec(message)?.[1];
  if (epoch) return new Date(Number(epoch) * 1000).toISOString();
  const seconds = SECONDS_FIELD.exec(message)?.[1];
  return seconds && `${seconds}s`;
}

function timeAtStartOf(text: string): string {
  const taken: string[] = [];
  for (const token of (text.split(/["\\[\]·|]/, 1)[0] ?? "").split(" ")) {
    const word = token.replace(token.startsWith("(") ? /[.,;]+$/ : /[.,;)]+$/, "");
    const lower = word.toLowerCase();
    if (!/^\d/.test(word) && !NAMES.has(lower) && !JOINING.has(lower) && !ZONE.test(word)) break;
    taken.push(token.endsWith(",") ? `${word},` : word);
    if (word !== token && !token.endsWith(",") && !/^[ap]\.m$/.test(lower)) break;
  }
  return taken.join(" ").replace(/,?(?: (?:at|and|on))*$/, "");
}
