import { MAX_TIMESTAMP_CHARS, recordTime } from "../time.js";
import { NEWLINE } from "./lines.js";

/** The end of the key. A search is quickest when its first byte is rare, and a quotation mark is not. */
const KEY_END = Buffer.from('mp"');
const KEY_START_BYTES = '"timesta'.length;
const VALUE = new RegExp(`^"timestamp"\\s*:\\s*"([^"]{1,${MAX_TIMESTAMP_CHARS}})"`);
/** A time this far from the one before would put its block into many windows, so it is looked at more closely. */
const JUMP_MS = 3_600_000;
/** An agent can write a whole history as one record, and each message in it has a time of its own. */
const HISTORY = Buffer.from('"messages"');
const [QUOTE, BACKSLASH, OPEN, CLOSE] = [34, 92, 123, 125];

/** The time of every record in some JSON lines, without parsing them. Nested times may be among them. */
export function timesIn(data: Buffer, beforeMs: number): number[] {
  const times: number[] = [];
  const isNested = nestingTest(data);
  for (let at = data.indexOf(KEY_END); at >= 0; at = data.indexOf(KEY_END, at + KEY_END.length)) {
    const key = at - KEY_START_BYTES;
    if (data[key] !== QUOTE) continue;
    const timeMs = recordTime(VALUE.exec(data.toString("latin1", key, at + 2 * MAX_TIMESTAMP_CHARS))?.[1]);
    if (timeMs === undefined) continue;
    if (Math.abs(timeMs - (times.at(-1) ?? beforeMs)) < JUMP_MS || !isNested(key)) times.push(timeMs);
  }
  return times;
}

/** Tells whether a key belongs to an object inside its record, such as a tool's result. Ask in ascending order. */
function nestingTest(data: Buffer): (key: number) => boolean {
  let [at, lineEnd, depth, isHistory] = [0, -1, 0, false];
  return (key) => {
    if (key > lineEnd) {
      at = data.lastIndexOf(NEWLINE, key) + 1;
      lineEnd = data.indexOf(NEWLINE, key);
      if (lineEnd < 0) lineEnd = data.length;
      depth = 0;
      isHistory = data.subarray(at, lineEnd).includes(HISTORY);
    }
    for (; at < key && !isHistory; at++) {
      const byte = data[at];
      if (byte === OPEN) depth++;
      else if (byte === CLOSE) depth--;
      else if (byte === QUOTE) for (at++; at < lineEnd && data[at] !== QUOTE; at++) if (data[at] === BACKSLASH) at++;
    }
    return depth > 1;
  };
}
