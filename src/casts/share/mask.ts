import { widthOf } from "../../terminal/characters.js";
import { TextTerminal } from "../../terminal/terminal.js";
import { redact } from "../../text/redact.js";
import { findQrRows } from "../../text/secrets/qr-code.js";
import { editStream, type Playback } from "./playback.js";
import type { Occurrence, PrivateTexts } from "./private-texts.js";
import { Sightings } from "./sightings.js";
import { isMargin, MASK_CHARACTER } from "./squashed-text.js";
import { characterAt } from "./tracer.js";
import { forEachView } from "./views.js";

/**
 * Masks private texts where they are printed, cell for cell, so every frame keeps its layout. The recording is played on
 * a terminal whose cells remember where in the output they came from. So a secret is masked from its first character
 * on, though it can only be recognised once it is whole.
 */
export async function maskPlayback(playback: Playback, texts: PrivateTexts, signal: AbortSignal) {
  const origins = new Set<number>();
  const qrCells = new Set<number>();
  const sightings = new Sightings();
  const timeOfOffset = offsetClock(playback);
  const sweep = (find: (text: string) => Occurrence[]): Promise<void> => {
    let last: { text: string; found: Occurrence[] } = { text: "", found: [] };
    return forEachView(playback, signal, (view, seconds) => {
      if (view.text !== last.text) last = { text: view.text, found: find(view.text) };
      for (const [start, end] of findQrRows(view.text))
        for (let at = start; at < end; at++) if (view.text[at] !== " ") qrCells.add(view.origins[at] ?? -1);
      for (const [[start, end], owner] of last.found) {
        for (let at = start; at < end; at++) origins.add(view.origins[at] ?? -1);
        sightings.add(owner, view.isStream ? timeOfOffset(view.origins[start] ?? 0) : seconds);
      }
    });
  };
  await sweep((text) => texts.discover(text));
  const labels = playback.events.flatMap((event) => (event.code === "m" ? event.label : []));
  for (const label of [playback.title ?? "", ...labels]) texts.discover(label);
  if (texts.all.length > 0) {
    await sweep((text) => {
      const { found, starts } = texts.search(text);
      for (const start of starts) texts.typed.note(start);
      return found;
    });
  }
  if (texts.typed.settle()) await sweep((text) => texts.locate(text));
  const maskLabel = (text: string): string => redact(texts.mask(text));
  const title = playback.title && maskLabel(playback.title);
  const events = playback.events.map((event) =>
    event.code === "m" ? { ...event, label: maskLabel(event.label) } : event,
  );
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
  return { playback: editStream({ ...playback, title, events }, edits), sightings, changed };
}

/** Tells when an offset of the stream was printed. */
function offsetClock({ events }: Playback): (offset: number) => number {
  const outputs = events.filter((event) => event.code === "o");
  return (offset) => {
    let [low, high] = [0, outputs.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((outputs[middle]?.to ?? 0) > offset) high = middle;
      else low = middle + 1;
    }
    return outputs[low]?.seconds ?? 0;
  };
}

/**
 * Replays a finished copy, and gives the time of the first frame that still shows a private text or a part of one. The views are searched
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
  const terminal = new TextTerminal(copy.cols, copy.rows);
  search(copy.title ?? "", 0);
  for (const event of copy.events) {
    if (event.code === "r") terminal.resize(event.size.cols, event.size.rows);
    if (event.code === "o") terminal.write(copy.stream.slice(event.from, event.to));
    search(event.code === "m" ? event.label : terminal.lines().join("\n"), event.seconds);
  }
  return leak;
}
