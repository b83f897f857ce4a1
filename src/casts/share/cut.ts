import { WatchmateError } from "../../text/errors.js";
import { formatClock, PlayerClock, playerTime } from "../clock.js";
import { drawScreen } from "./opening-screen.js";
import type { Playback, PlaybackEvent } from "./playback.js";
import { Tracer } from "./tracer.js";

export interface Cut {
  from?: number | undefined;
  to?: number | undefined;
  /** Longer pauses are shortened to this many seconds. */
  maxPause?: number | undefined;
}

/** An escape sequence that the next event will finish. */
const UNFINISHED_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*|[ -/]*)$/;

/** A time range that opens with the screen as it stood then. `timeInCopy` turns a time of the recording into the copy's. */
export function cutPlayback(playback: Playback, { from = 0, to = Number.POSITIVE_INFINITY, maxPause }: Cut) {
  if (from > playback.seconds) {
    throw new WatchmateError(
      "usage",
      `The range starts after the recording's end at ${formatClock(playback.seconds)}.`,
      "Give an earlier time.",
    );
  }
  const end = Math.min(to, playback.seconds);
  const tracer = new Tracer(playback);
  let playedTo = 0;
  for (const event of playback.events.filter(({ seconds }) => seconds < from)) {
    tracer.play(event);
    if (event.code === "o") playedTo = event.to;
  }
  const unfinished = UNFINISHED_SEQUENCE.exec(playback.stream.slice(Math.max(0, playedTo - 100), playedTo))?.[0] ?? "";
  const opening = playedTo === 0 ? "" : drawScreen(tracer, playback.stream, playedTo) + unfinished;
  const kept = playback.events.filter(({ seconds }) => seconds >= from && seconds <= to);
  const clock = new PlayerClock(maxPause);
  for (const { seconds } of [...kept, { seconds: end }]) clock.tick(seconds - from);
  const timeInCopy = (seconds: number): number => playerTime(clock.pauses, Math.max(0, Math.min(seconds, end) - from));
  const shift = opening.length - playedTo;
  const events = kept.map((event): PlaybackEvent => {
    const seconds = timeInCopy(event.seconds);
    return event.code === "o"
      ? { code: "o", seconds, from: event.from + shift, to: event.to + shift }
      : { ...event, seconds };
  });
  const { cols, rows } = tracer.screen.grid;
  const copy: Playback = {
    ...playback,
    cols,
    rows: rows.length,
    stream: opening + playback.stream.slice(playedTo, kept.findLast((event) => event.code === "o")?.to ?? playedTo),
    events: opening === "" ? events : [{ seconds: 0, code: "o", from: 0, to: opening.length }, ...events],
    seconds: timeInCopy(end),
  };
  return { copy, timeInCopy, originalSeconds: end - from };
}
