import * as z from "zod";
import { castPath, outputPath } from "../src/casts/arguments.js";
import { parseClock } from "../src/casts/clock.js";
import { CATEGORIES, MAX_LABEL_CHARS } from "../src/casts/markers.js";
import { describeWriting, listMarkers } from "../src/casts/render/analysis.js";
import { defineTool } from "../src/core/tool.js";
import { isObject } from "../src/text/json.js";

const seconds = z
  .preprocess((given) => (typeof given === "string" ? parseClock(given, "timestamp") : given), z.number().min(0))
  .optional();

const marker = z.strictObject({
  timestamp: seconds.describe("Seconds"),
  line: z.int().min(1).optional().describe("Or a line from read_cast"),
  label: z.string().trim().min(1).max(MAX_LABEL_CHARS).describe("At most 80 characters"),
  category: z.enum(CATEGORIES),
});

/** A marker may be given back just as it was added or listed, so these fields are let through. */
const OTHER_FIELDS = ["category", "line", "player_time"];

const unwanted = z.preprocess(
  (given) => {
    if (isObject(given))
      return Object.fromEntries(Object.entries(given).filter(([name]) => !OTHER_FIELDS.includes(name)));
    return typeof given === "string" ? { label: given } : typeof given === "number" ? { timestamp: given } : given;
  },
  z.strictObject({ timestamp: seconds, label: z.string().trim().min(1).optional() }),
);

export const markCast = defineTool({
  name: "mark_cast",
  effect: "write",
  description: "Add or remove markers in an asciinema recording. Nothing else in it changes, and none is added twice.",
  input: {
    path: castPath,
    markers: z.array(marker).max(1000).optional(),
    remove: z.array(unwanted).max(1000).optional().describe("Markers to take out, by time, label or both"),
    output: outputPath,
  },
  command: {
    name: "cast mark",
    positional: ["path"],
    examples: [
      `cast mark run.cast --markers '{"timestamp":95,"label":"Tests pass","category":"success"}'`,
      `cast mark run.cast --remove '{"timestamp":95}'`,
    ],
  },
  run: async (args, context) => (await import("../src/casts/mark.js")).markCast(args, context),
  render: (written) =>
    [describeWriting(written), ...(written.added.length > 0 ? ["Added:", listMarkers(written.added)] : [])].join("\n"),
});
