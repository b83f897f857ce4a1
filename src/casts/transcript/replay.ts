import { TextTerminal } from "../../terminal/terminal.js";
import { redactedLine, redactLines } from "../../text/redact.js";
import { type Pause, PlayerClock } from "../clock.js";
import type { ReadOptions } from "../format/bytes.js";
import { readEvents } from "../format/events.js";
import { parseResize } from "../format/header.js";
import type { Recording } from "../format/recording.js";
import { loadLooks } from "../looks.js";
import { assembleLines } from "./assemble.js";
import { FrameSampler } from "./frames.js";
import { Lifetimes } from "./lifetimes.js";
import { type Transcript, TranscriptWriter } from "./store.js";
import { WorkLimit } from "./work-limit.js";

/** All that one pass over a recording yields. Plain data, already redacted. */
export interface Replay {
  transcript: Transcript;
  seconds: number;
  pauses: Pause[];
  markers: { timestamp: number; label: string }[];
  events: number;
  outputChars: number;
  exitStatus: string | undefined;
  skipped: { malformed_lines: number; unknown_events: number; bad_resizes: number; cut_off_lines: number };
}

const MAX_MARKERS = 10_000;
const MAX_LABEL_CHARS = 200;

export async function replay(recording: Recording, options: ReadOptions): Promise<Replay> {
  const writer = new TranscriptWriter();
  const onLine = writer.add.bind(writer);
  const lifetimes = new Lifetimes(await loadLooks(), (kept) => assembleLines(kept, onLine));
  const sampler = new FrameSampler(recording.header, (frame) => lifetimes.see(frame));
  const clock = new PlayerClock(recording.header.idleLimit);
  const totals = { seconds: 0, events: 0, outputChars: 0 };
  const skipped = { unknown_events: 0, bad_resizes: 0 };
  const markers: Replay["markers"] = [];
  let exitStatus: string | undefined;
  const tick = (micros: number): number => {
    totals.seconds = micros / 1e6;
    totals.events++;
    clock.tick(totals.seconds);
    return totals.seconds;
  };
  const damage = await readEvents(recording, options, ({ micros, code, data }) => {
    const seconds = tick(micros);
    if (code === "o") {
      totals.outputChars += data.length;
      sampler.write(seconds, data);
    } else if (code === "r") {
      const size = parseResize(data);
      if (size) sampler.resize(seconds, size);
      else skipped.bad_resizes++;
    } else if (code === "m") {
      if (markers.length < MAX_MARKERS) markers.push({ timestamp: seconds, label: safeLabel(data) });
    } else if (code === "x") exitStatus = safeLabel(data);
    else if (code !== "i") skipped.unknown_events++;
  });
  sampler.end();
  lifetimes.end();
  return {
    transcript: writer.finish(),
    ...totals,
    pauses: clock.pauses,
    markers,
    exitStatus,
    skipped: { malformed_lines: damage.malformed, ...skipped, cut_off_lines: Number(damage.cutOff) },
  };
}

/** The screen as it stood at a moment, redacted. An update that was under way is played to its end. */
export async function screenAt(recording: Recording, seconds: number, options: ReadOptions): Promise<string> {
  const work = new WorkLimit();
  const terminal: TextTerminal = new TextTerminal(recording.header.cols, recording.header.rows, {
    leaving: (row) => work.scroll(row),
    beforeWipe: (wipe) => work.spend(terminal.screen, wipe),
  });
  let passed = false;
  const isDue = (micros: number): boolean => {
    passed ||= micros > seconds * 1e6 + (terminal.screen.synchronized ? 100_000 : 500);
    return !passed;
  };
  await readEvents(recording, { ...options, until: () => passed }, ({ micros, code, data }) => {
    if (!isDue(micros)) return;
    work.earn(data.length);
    if (code === "o") terminal.write(data);
    const size = code === "r" && parseResize(data);
    if (size) terminal.resize(size.cols, size.rows);
  });
  return redactLines(terminal.lines()).join("\n").trimEnd();
}

export function safeLabel(text: string): string {
  return redactedLine(text.slice(0, 10_000), MAX_LABEL_CHARS);
}
