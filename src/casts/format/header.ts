import { WatchmateError } from "../../text/errors.js";
import { isObject } from "../../text/json.js";

export interface ScreenSize {
  cols: number;
  rows: number;
}

export interface Header extends ScreenSize {
  version: 1 | 2 | 3;
  title: string | undefined;
  /** Players shorten longer pauses to this many seconds. */
  idleLimit: number | undefined;
  /** Every key as it was in the file. */
  fields: Record<string, unknown>;
}

const MAX_SIDE = 2000;
const MAX_CELLS = 500_000;

/** Unknown keys are let through. A size that is missing or 0 is 80x24, as in the web player. */
export function parseHeader(fields: unknown, file: string): Header {
  if (!isObject(fields) || typeof fields.version !== "number") throw notARecording(file, "it has no asciicast header");
  const { version, title, idle_time_limit: idle } = fields;
  if (version !== 1 && version !== 2 && version !== 3) throw notARecording(file, `its version is ${version}`);
  const term = isObject(fields.term) ? fields.term : {};
  const [cols, rows] = [term.cols ?? fields.width, term.rows ?? fields.height];
  if (cols === undefined && rows === undefined) throw notARecording(file, "its header gives no screen size");
  const size = { cols: sideOf(cols) || 80, rows: sideOf(rows) || 24 };
  if (!isPlausible(size)) {
    throw new WatchmateError(
      "bad_recording",
      `${file} claims a screen of ${size.cols}x${size.rows}; the limit is ${MAX_SIDE} a side and ${MAX_CELLS} cells.`,
      "Correct the size in its first line.",
    );
  }
  return {
    version,
    ...size,
    title: typeof title === "string" && title !== "" ? title : undefined,
    idleLimit: typeof idle === "number" && idle > 0 ? idle : undefined,
    fields,
  };
}

/** The size in a resize event, unless it is malformed or absurd. */
export function parseResize(data: string): ScreenSize | undefined {
  const [, cols, rows] = /^(\d{1,5})x(\d{1,5})$/.exec(data) ?? [];
  const size = { cols: Number(cols), rows: Number(rows) };
  return isPlausible(size) ? size : undefined;
}

/** -1 stands for a value that is no number. */
function sideOf(value: unknown): number {
  if (value === undefined || value === null) return 0;
  return typeof value === "number" || (typeof value === "string" && /^\d+$/.test(value)) ? Number(value) : -1;
}

function isPlausible({ cols, rows }: ScreenSize): boolean {
  return (
    [cols, rows].every((side) => Number.isInteger(side) && side > 0 && side <= MAX_SIDE) && cols * rows <= MAX_CELLS
  );
}

export function notARecording(file: string, why: string): WatchmateError {
  return new WatchmateError(
    "not_a_recording",
    `${file} is not an asciinema recording: ${why}.`,
    "Give an asciicast file of version 1, 2 or 3: plain, gzip or zstd.",
  );
}
