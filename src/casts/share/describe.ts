import { plural } from "../../text/format.js";
import { formatClock } from "../clock.js";
import type { Masked } from "./sightings.js";

export function describeMasked({ kind, chars, from, to }: Masked): string {
  const [first, last] = [formatClock(from), formatClock(to)];
  return `A ${kind} of ${plural(chars, "character")}, ${first === last ? `at ${first}` : `from ${first} to ${last}`}`;
}

export function describeExcerpt(from: number, to: number, seconds: number): string | undefined {
  if (from === 0 && to >= seconds) return undefined;
  return `An excerpt, from ${formatClock(from)} to ${formatClock(Math.min(to, seconds))} of ${formatClock(seconds)}`;
}
