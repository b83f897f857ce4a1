import * as z from "zod";
import { castPath, moment, parseWindow, timeWindow } from "../src/casts/arguments.js";
import { parseClock } from "../src/casts/clock.js";
import { pageChars, renderScreen, renderTranscript } from "../src/casts/render/transcript.js";
import { maxChars } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { WatchmateError } from "../src/text/errors.js";

export const readCast = defineTool({
  name: "read_cast",
  effect: "read",
  description:
    "Read an asciinema recording as numbered, timed lines, without redraws and spinners. Also gives its markers and size. No model.",
  input: {
    path: castPath,
    ...timeWindow,
    search: z.string().trim().min(1).max(1000).optional().describe("Only lines with this text"),
    screen_at: moment.describe("Show the screen at this time instead"),
    cursor: z.string().optional(),
    max_chars: maxChars,
  },
  command: {
    name: "cast read",
    positional: ["path"],
    examples: [
      "cast read run.cast --from 1:30 --to 2:00",
      "cast read run.cast --search error",
      "cast read run.cast --screen-at 95",
    ],
  },
  async run({ path, screen_at, cursor, ...query }, context) {
    const casts = await import("../src/casts/read.js");
    if (screen_at !== undefined) {
      if ([query.from, query.to, query.search, cursor].every((given) => given === undefined)) {
        return casts.readScreen(path, parseClock(screen_at, "screen_at"), context);
      }
      throw new WatchmateError("usage", "screen_at cannot go with from, to, search or cursor.", "Make two calls.");
    }
    const firstLine = cursor === undefined ? undefined : casts.parseCursor(cursor);
    const request = { path, ...parseWindow(query), search: query.search, firstLine };
    return { ...(await casts.readCast(request, pageChars(context.maxChars, path), context)), query };
  },
  render: (data, view) => ("screen" in data ? renderScreen(data) : renderTranscript(data, view)),
});
