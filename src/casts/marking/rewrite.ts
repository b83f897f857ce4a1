import { type ReadOptions, readBytes } from "../format/bytes.js";
import { readEvents } from "../format/events.js";
import type { Write } from "../format/gzip.js";
import type { Recording } from "../format/recording.js";
import type { Edit, Existing } from "./plan.js";

/** Writes the recording with the edit applied. In v2 and v3 every other byte is copied; v1 becomes v2. */
export function rewrite(recording: Recording, edit: Edit, options: ReadOptions, write: Write): Promise<void> {
  return (recording.header.version === 1 ? convert : splice)(recording, edit, options, write);
}

async function splice(recording: Recording, { add, remove }: Edit, options: ReadOptions, write: Write): Promise<void> {
  const newline = recording.newline || "\n";
  const splices = [
    ...add.map(({ micros, text, offset, terminated }) => {
      const line = eventLine(recording.header.version === 3 ? 0 : micros, "m", text);
      const opensLine = terminated || remove.some(({ end }) => end === offset);
      return { start: offset, end: offset, text: opensLine ? line + newline : newline + line };
    }),
    ...remove.map(({ start, end }) => ({ start, end, text: "" })),
    ...passOnTime(remove),
  ].sort((a, b) => a.start - b.start || a.end - b.end);
  let [next, chunkStart, copied] = [0, 0, 0];
  for await (const chunk of readBytes(recording, options)) {
    const chunkEnd = chunkStart + chunk.length;
    const parts: Buffer[] = [];
    for (let due = splices[next]; due && due.start <= chunkEnd; due = splices[++next]) {
      parts.push(chunk.subarray(copied - chunkStart, due.start - chunkStart), Buffer.from(due.text));
      copied = due.end;
    }
    await write(Buffer.concat([...parts, chunk.subarray(copied - chunkStart)]));
    copied = Math.max(copied, chunkEnd);
    chunkStart = chunkEnd;
  }
}

/** Gives the time that removed v3 markers carried to the event after them, so that nothing moves. */
function passOnTime(remove: readonly Existing[]): { start: number; end: number; text: string }[] {
  let carried = 0;
  return remove.flatMap(({ carriedMicros, micros, next }, at) => {
    carried += carriedMicros;
    if (!next || carried === 0 || remove[at + 1]?.start === next.start) return [];
    const interval = (next.micros - micros + carried) / 1e6;
    carried = 0;
    return [{ start: next.start, end: next.numberEnd, text: `[${interval}` }];
  });
}

async function convert(recording: Recording, { add }: Edit, options: ReadOptions, write: Write): Promise<void> {
  const { stdout: _, ...fields } = recording.header.fields;
  let pending = `${JSON.stringify({ ...fields, version: 2 })}\n`;
  let [next, events] = [0, 0];
  const addMarkers = (): void => {
    for (let due = add[next]; due?.eventsBefore === events; due = add[++next])
      pending += `${eventLine(due.micros, "m", due.text)}\n`;
  };
  const afterChunk = async (): Promise<void> => {
    await write(pending);
    pending = "";
  };
  addMarkers();
  await readEvents(recording, { ...options, afterChunk }, ({ micros, data }) => {
    pending += `${eventLine(micros, "o", data)}\n`;
    events++;
    addMarkers();
  });
  await afterChunk();
}

function eventLine(micros: number, code: string, data: string): string {
  return `[${micros / 1e6}, "${code}", ${JSON.stringify(data)}]`;
}
