import { z } from "zod";
import { castPath, outputPath } from "../src/casts/arguments.js";
import { CATEGORIES, MAX_LABEL_CHARS } from "../src/casts/markers.js";
import { describeWriting, listMarkers } from "../src/casts/render/analysis.js";
import { defineTool } from "../src/core/tool.js";

const marker = z.strictObject({
  timestamp: z.number().min(0).optional().describe("Seconds"),
  line: z.int().min(1).optional().describe("Or a line from read_cast"),
  label: z.string().trim().min(1).max(MAX_LABEL_CHARS).describe("At most 80 characters"),
  category: z.enum(CATEGORIES),
});

/** A marker may be given back just as it was added, so its category is let through. */
const unwanted = z.preprocess(
  (given) => (typeof given === "string" ? { label: given } : typeof given === "number" ? { timestamp: given } : given),
  z.object({ timestamp: z.number().min(0).optional(), label: z.string().trim().min(1).optional() }),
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
