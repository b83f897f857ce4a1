import { setImmediate as nextTurn } from "node:timers/promises";
import { Parser } from "../../terminal/parser.js";
import { SplitPanes } from "../transcript/split-panes.js";
import type { Playback } from "./playback.js";
import { type TracedText, Tracer } from "./tracer.js";

export type OnView = (view: TracedText, seconds: number) => void;

/** Long text is searched in parts of about this size, each with the end of the one before. */
const PART_CHARS = 16_000;
const OVERLAP_CHARS = 4000;
const EVENTS_PER_TURN = 200;

/**
 * Shows all text that can be got from a recording: each pane after every event, the rows that scroll off within an
 * event, and the stream as it is printed, which also holds what is overwritten before anybody could see it.
 */
export async function forEachView(playback: Playback, signal: AbortSignal, onView: OnView): Promise<void> {
  const panes = new SplitPanes();
  let seconds = 0;
  let scrolled: TracedText = { text: "", origins: [] };
  const look = (): void => {
    const { grid, alternate } = tracer.screen;
    for (const row of grid.rows) tracer.read(row, scrolled);
    onView(scrolled, seconds);
    scrolled = { text: "", origins: [] };
    for (const { left, right, top, bottom } of (alternate && panes.find(grid)) || []) {
      const pane: TracedText = { text: "", origins: [] };
      for (const row of grid.rows.slice(top, bottom)) tracer.read(row, pane, left, right);
      onView(pane, seconds);
    }
  };
  const tracer: Tracer = new Tracer(playback, (row) => {
    if (!row) return look();
    tracer.read(row, scrolled);
    scrolled = flushed(scrolled, seconds, onView);
  });
  const printed = new PrintedText(playback.stream);
  for (const [at, event] of playback.events.entries()) {
    ({ seconds } = event);
    tracer.play(event);
    look();
    if (event.code === "o") printed.add(event.from, event.to, seconds, onView);
    if (at % EVENTS_PER_TURN === 0) await nextTurn(undefined, { signal });
  }
  printed.end(seconds, onView);
}

function flushed(view: TracedText, seconds: number, onView: OnView): TracedText {
  if (view.text.length < PART_CHARS) return view;
  onView(view, seconds);
  const from = view.text.indexOf("\n", view.text.length - OVERLAP_CHARS);
  return {
    text: view.text.slice(from < 0 ? -OVERLAP_CHARS : from),
    origins: view.origins.slice(from < 0 ? -OVERLAP_CHARS : from),
  };
}

/** The stream without its escape sequences. Colours join text, a move to the right is a space, and all else a new line. */
class PrintedText {
  private view: TracedText = { text: "", origins: [] };
  private start = 0;
  private readonly parser = new Parser({
    print: (units, from, to) => {
      let at = from;
      for (; at < to && (units[at] ?? 0) >= 0x20 && ((units[at] ?? 0) < 0x7f || (units[at] ?? 0) >= 0xa0); at++)
        this.view.origins.push(this.start + at);
      this.view.text += this.stream.slice(this.start + from, this.start + at);
      return at;
    },
    control: (code) => this.separate(code === 0x09 ? " " : "\n"),
    escape: () => {},
    csi: (final) => {
      if (!"mhlK".includes(String.fromCharCode(final))) this.separate(final === 0x43 ? " " : "\n");
    },
    dcs: () => {},
  });

  constructor(private readonly stream: string) {}

  add(from: number, to: number, seconds: number, onView: OnView): void {
    for (this.start = from; this.start < to; this.start += PART_CHARS) {
      const units = new Uint16Array(Math.min(PART_CHARS, to - this.start));
      for (let at = 0; at < units.length; at++) units[at] = this.stream.charCodeAt(this.start + at);
      this.parser.write(units, units.length);
      this.view = flushed(this.view, seconds, (view) => onView({ ...view, isStream: true }, seconds));
    }
  }

  end(seconds: number, onView: OnView): void {
    onView({ ...this.view, isStream: true }, seconds);
  }

  private separate(blank: string): void {
    const { origins } = this.view;
    if (origins.at(-1) === -1) return;
    this.view.text += blank;
    origins.push(-1);
  }
}
