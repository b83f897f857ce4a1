import { WatchmateError } from "../text/errors.js";

/** A pause that a player shortens: when it ends, and the seconds cut from it and from all before it. */
export type Pause = readonly [endSeconds: number, totalCutSeconds: number];

/** Follows the second clock of a recording: a player caps each gap between events at the idle limit. */
export class PlayerClock {
  readonly pauses: Pause[] = [];
  private last = 0;

  constructor(private readonly idleLimit = Number.POSITIVE_INFINITY) {}

  tick(seconds: number): void {
    const cut = seconds - this.last - this.idleLimit;
    if (cut > 0) this.pauses.push([seconds, cut + (this.pauses.at(-1)?.[1] ?? 0)]);
    this.last = seconds;
  }
}

/** Where a moment of the recording lies on a player's time bar. */
export function playerTime(pauses: readonly Pause[], seconds: number): number {
  let [low, high] = [0, pauses.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((pauses[middle]?.[0] ?? 0) <= seconds) low = middle + 1;
    else high = middle;
  }
  const [nextEnd, nextCut] = pauses[low] ?? [Number.POSITIVE_INFINITY, 0];
  return Math.round(Math.min(seconds - (pauses[low - 1]?.[1] ?? 0), nextEnd - nextCut) * 1000) / 1000;
}

/** The field that gives a player's time, where it differs from the recording's. */
export function playerTimeField(pauses: readonly Pause[], seconds: number): { player_time?: number } {
  const time = playerTime(pauses, seconds);
  return Math.abs(time - seconds) < 0.002 ? {} : { player_time: time };
}

/** `m:ss` or `h:mm:ss`. */
export function formatClock(seconds: number): string {
  const whole = Math.floor(seconds);
  const two = (value: number): string => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(whole)}`;
}

/** Seconds from a number, `m:ss` or `h:mm:ss`. */
export function parseClock(given: number | string, argument: string): number {
  const text = String(given).trim();
  if (typeof given === "number" && given >= 0) return given;
  if (/^\d{1,9}(?::[0-5]?\d){0,2}(?:\.\d+)?$/.test(text))
    return text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  throw new WatchmateError(
    "usage",
    `Invalid argument ${argument}: expected a time; got ${JSON.stringify(text.slice(0, 40))}.`,
    "Give seconds from the start, or m:ss, or h:mm:ss.",
  );
}
