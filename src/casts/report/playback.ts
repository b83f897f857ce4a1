import { WatchmateError } from "../../text/errors.js";
import { findSecrets } from "../../text/secrets/patterns.js";
import { playerTime } from "../clock.js";
import { readEvents } from "../format/events.js";
import { throughGzip } from "../format/gzip.js";
import { parseResize } from "../format/header.js";
import type { Recording } from "../format/recording.js";
import type { Replay } from "../transcript/replay.js";

/** A browser holds the whole recording in memory, several times over. */
const MAX_OUTPUT_CHARS = 256 * 2 ** 20;

/**
 * The recording as the report's player gets it: gzipped v2 with output and resizes alone, so without keystrokes, the
 * environment or damaged lines. Its pauses are shortened here, which leaves the page with one clock.
 */
export async function packForPlayback(recording: Recording, replay: Replay, signal: AbortSignal) {
  if (replay.outputChars > MAX_OUTPUT_CHARS) {
    throw new WatchmateError(
      "too_large",
      `${recording.file} holds more than 256 MB of output, too much for a web page.`,
      "Use watchmate cast read, or asciinema play.",
    );
  }
  const { cols, rows } = recording.header;
  const packed: Buffer[] = [];
  let showsSecrets = replay.transcript.maskedLines > 0;
  let output = "";
  let pending = `${JSON.stringify({ version: 2, width: cols, height: rows })}\n`;
  const add = (seconds: number, code: string, data: string): void => {
    pending += `${JSON.stringify([playerTime(replay.pauses, seconds), code, data])}\n`;
  };
  await throughGzip(
    async (write) => {
      const afterChunk = async (): Promise<void> => {
        // The transcript leaves out titles and what only flashed by, but they are in the page all the same.
        showsSecrets ||= findSecrets(output.replace(/\x1b\[[\d;?]*[A-Za-z]/g, " ")).length > 0;
        output = output.slice(-200);
        await write(pending);
        pending = "";
      };
      await readEvents(recording, { signal, afterChunk }, ({ micros, code, data }) => {
        if (code === "o") output += data;
        if (code === "o" || (code === "r" && parseResize(data))) add(micros / 1e6, code, data);
      });
      // The player refuses a recording without events, and must last as long as the timeline.
      add(replay.seconds, "o", "");
      await afterChunk();
    },
    async (data) => void packed.push(Buffer.from(data)),
  );
  return { gzipped: Buffer.concat(packed), showsSecrets };
}
