import { createHash } from "node:crypto";
import stripAnsi from "strip-ansi";

const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text that is safe to print: no escape sequence, no control but tab and newline, no change of writing direction. */
export function printable(text: string): string {
  return text.search(CONTROLS) < 0 ? text : stripAnsi(text).replace(CONTROLS, "");
}

/** At most `maxChars` characters, ending in an ellipsis when cut. Redact first: half a secret is not recognised. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return `${text
    .slice(0, Math.max(0, maxChars - 1))
    .replace(/[\ud800-\udbff]$/, "")
    .trimEnd()}…`;
}

/** At most `maxChars` characters. A cut takes the middle, and leaves ` … ` in its place. Redact first, as for `clip`. */
export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const endChars = Math.max(1, Math.floor(maxChars * 0.4));
  const start = text.slice(0, Math.max(0, maxChars - endChars - 3)).replace(/\s\S{0,12}$|[\ud800-\udbff]$/, "");
  return `${start} … ${text.slice(-endChars).replace(/^\S{0,12}\s|^[\udc00-\udfff]/, "")}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

export function sha256(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Quotes untrusted text in a code fence longer than any run of backticks in it, so that it cannot break out. */
export function fence(text: string, label = ""): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const ticks = "`".repeat(longest + 1);
  return `${ticks}${label}\n${text}\n${ticks}`;
}

/** Fills each `{{name}}` of a prompt in one pass, so that a value is never read as a template. */
export function fillTemplate(template: string, values: Record<string, string | number>): string {
  return template
    .replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
      if (!Object.hasOwn(values, name)) throw new Error(`The template needs a value for ${name}`);
      return String(values[name]);
    })
    .trim();
}

/** A word as a POSIX shell needs it. Only for commands that are shown to a person. */
export function shellQuote(word: string): string {
  return /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A span of time in its two largest units, such as `45s`, `12m` or `3h 5m`. */
export function duration(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `${Math.floor(ms / 1000)}s`;
  if (minutes < 60) return `${minutes}m`;
  return minutes < 1440
    ? `${Math.floor(minutes / 60)}h ${minutes % 60}m`
    : `${Math.floor(minutes / 1440)}d ${Math.floor(minutes / 60) % 24}h`;
}

/** A time by this machine's clock, such as `03:05`, with its date unless that is today's. */
export function localTime(ms: number, withSeconds = false): string {
  const time = new Date(ms);
  const clock = time.toTimeString().slice(0, withSeconds ? 8 : 5);
  return time.toDateString() === new Date().toDateString() ? clock : `${time.toDateString().slice(0, 10)} ${clock}`;
}
