import { widthOf } from "../../terminal/characters.js";
import { Terminal } from "../../terminal/terminal.js";
import { redact } from "../../text/redact.js";
import { findQrRows } from "../../text/secrets/qr-code.js";
import type { Span } from "../../text/secrets/spans.js";
import { editStream, type Playback } from "./playback.js";
import { isMargin, MASK_CHARACTER, type PrivateText, type PrivateTexts } from "./private-texts.js";
import { characterAt } from "./tracer.js";
import { forEachView } from "./views.js";

/** One masked text, without the text: when it was first and last to be seen, on the recording's clock. */
export interface Masked {
  kind: PrivateText["kind"];
  chars: number;
  from: number;
  to: number;
}

/**
 * Masks private texts where they are printed, cell for cell, so every frame keeps its layout. A secret is masked from
 * its first character on, though it can only be recognised once it is whole.
 */
export async function maskPlayback(playback: Playback, texts: PrivateTexts, signal: AbortSignal) {
  const origins = new Set<number>();
  const qrCells = new Set<number>();
  const sightings = new Map<string, Masked>();
  const sweep = (find: (text: string) => [Span, PrivateText][]): Promise<void> => {
    let last: { text: string; found: [Span, PrivateText][] } = { text: "", found: [] };
    return forEachView(playback, signal, (view, seconds) => {
      if (view.text !== last.text) last = { text: view.text, found: find(view.text) };
      for (const [start, end] of findQrRows(view.text))
        for (let at = start; at < end; at++) if (view.text[at] !== " ") qrCells.add(view.origins[at] ?? -1);
      for (const [[start, end], { kind, text }] of last.found) {
        for (let at = start; at < end; at++) origins.add(view.origins[at] ?? -1);
        const time = view.isStream ? timeOfOffset(playback, view.origins[start] ?? 0) : seconds;
        const { from, to } = sightings.get(text) ?? { from: time, to: time };
        sightings.set(text, { kind, chars: text.length, from: Math.min(from, time), to: Math.max(to, time) });
      }
    });
  };
  await sweep((text) => texts.discover(text));
  const maskLabel = (text: string): string => {
    texts.discover(text);
    return redact(texts.mask(text));
  };
  const title = playback.title && maskLabel(playback.title);
  const events = playback.events.map((event) =>
    event.code === "m" ? { ...event, label: maskLabel(event.label) } : event,
  );
  if (texts.all.length > 0) await sweep((text) => texts.locate(text));
  const edits = [...new Set([...origins, ...qrCells])]
    .sort((a, b) => a - b)
    .flatMap((from) => {
      const character = characterAt(playback.stream, from);
      // Asterisks in place of a QR code's blocks would draw the same code.
      if (qrCells.has(from) && character) return { from, to: from + 1, text: " " };
      const isHalf = (playback.stream.codePointAt(from) ?? 0) >> 10 === 0x37;
      if (isMargin(character) || isHalf) return [];
      return { from, to: from + character.length, text: MASK_CHARACTER.repeat(widthOf(character.codePointAt(0) ?? 0)) };
    });
  const changed =
    edits.length > 0 ||
    title !== playback.title ||
    events.some((event, at) => JSON.stringify(event) !== JSON.stringify(playback.events[at]));
  return { playback: editStream({ ...playback, title, events }, edits), masked: distinct(sightings), changed };
}

/** A secret that was typed or cut short was also seen in its shorter forms. Those count as the secret itself. */
function distinct(sightings: ReadonlyMap<string, Masked>): Masked[] {
  const kept: [string, Masked][] = [];
  for (const [text, masked] of [...sightings].sort((a, b) => b[0].length - a[0].length)) {
    const longer = kept.find(([other, { kind }]) => kind === masked.kind && other.includes(text))?.[1];
    if (longer) Object.assign(longer, { from: Math.min(longer.from, masked.from), to: Math.max(longer.to, masked.to) });
    else kept.push([text, masked]);
  }
  return kept.map(([, masked]) => masked).sort((a, b) => a.from - b.from);
}

function timeOfOffset({ events }: Playback, offset: number): number {
  return events.find((event) => event.code === "o" && event.to > offset)?.seconds ?? 0;
}

/**
 * Replays a finished copy, and gives the time of the first frame that still shows a private text. The views are searched
 * as in masking, and the screen of an ordinary terminal is searched too, so that a fault in tracing cannot hide a leak.
 */
export async function findLeak(copy: Playback, texts: PrivateTexts, signal: AbortSignal): Promise<number | undefined> {
  if (texts.all.length === 0) return undefined;
  let leak: number | undefined;
  let searched = "";
  const search = (text: string, seconds: number): void => {
    if (leak === undefined && text !== searched && texts.locate(text).length > 0) leak = seconds;
    searched = text;
  };
  await forEachView(copy, signal, ({ text }, seconds) => search(text, seconds));
  const terminal = new Terminal(copy.cols, copy.rows);
  search(copy.title ?? "", 0);
  for (const event of copy.events) {
    if (event.code === "r") terminal.resize(event.size.cols, event.size.rows);
    if (event.code === "o") terminal.write(copy.stream.slice(event.from, event.to));
    search(event.code === "m" ? event.label : terminal.lines().join("\n"), event.seconds);
  }
  return leak;
}
