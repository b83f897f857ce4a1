import { z } from "zod";
import { castPath, outputPath } from "../src/casts/arguments.js";
import { formatClock } from "../src/casts/clock.js";
import { CATEGORIES, MAX_LABEL_CHARS } from "../src/casts/markers.js";
import { describeWriting } from "../src/casts/render/analysis.js";
import { defineTool } from "../src/core/tool.js";
import { fence } from "../src/text/format.js";

const marker = z.strictObject({
  timestamp: z.number().min(0).optional().describe("Seconds"),
  line: z.int().min(1).optional().describe("Or a line from read_cast"),
  label: z.string().trim().min(1).max(MAX_LABEL_CHARS).describe("At most 80 characters"),
  category: z.enum(CATEGORIES),
});

export const markCast = defineTool({
  name: "mark_cast",
  effect: "write",
  description: "Add your own markers to an asciinema recording. Nothing else in it changes, and none is added twice.",
  input: { path: castPath, markers: z.array(marker).min(1).max(1000), output: outputPath },
  command: {
    name: "cast mark",
    positional: ["path"],
    examples: [`cast mark run.cast --markers '{"timestamp":95,"label":"Tests pass","category":"success"}'`],
  },
  run: async (args, context) => (await import("../src/casts/mark.js")).markCast(args, context),
  render(written) {
    const rows = written.added.map(({ timestamp, label }) => `${formatClock(timestamp)} ${label}`);
    return [describeWriting(written), ...(rows.length > 0 ? [fence(rows.join("\n"))] : [])].join("\n");
  },
});
