import * as z from "zod";
import { castPath, outputPath, parseWindow, timeWindow } from "../src/casts/arguments.js";
import { ANALYSIS_DEFAULTS as DEFAULTS } from "../src/casts/limits.js";
import { renderAnalysis } from "../src/casts/render/analysis.js";
import { DEFAULT_WAIT_SECONDS, waitSeconds } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { BACKEND_CHOICES } from "../src/llm/backends/names.js";

export const analyzeCast = defineTool({
  name: "analyze_cast",
  effect: "write",
  openWorld: true,
  description:
    "Find the key moments of an asciinema recording (planning, design, implementation, success, failure) as timed markers. If it is still running, call again the same way.",
  input: {
    path: castPath,
    backend: z.enum(BACKEND_CHOICES).optional().describe("rules needs no model"),
    model: z.string().min(1).optional(),
    write: z.boolean().optional().describe("Put the markers in the file"),
    output: outputPath,
    ...timeWindow,
    max_markers: z.int().min(1).max(1000).optional().describe("Default 30"),
    workers: z.int().min(1).max(64).optional(),
    max_tokens: z.int().min(1).optional().describe("Default 1000000"),
    max_chunks: z.int().min(1).optional().describe("Default 16"),
    dry_run: z.boolean().optional().describe("Only estimate the cost"),
    wait_seconds: waitSeconds,
  },
  command: {
    name: "cast analyze",
    positional: ["path"],
    examples: [
      "cast analyze run.cast --backend rules --write",
      "cast analyze run.cast --backend rules --from 10:00 --to 40:00",
      "cast analyze run.cast --dry-run",
    ],
  },
  async run(args, context) {
    const { wait_seconds, ...request } = args;
    const seconds = wait_seconds ?? (context.surface === "mcp" ? DEFAULT_WAIT_SECONDS : Number.POSITIVE_INFINITY);
    const casts = await import("../src/casts/analyze.js");
    const limits = {
      max_markers: args.max_markers ?? DEFAULTS.max_markers,
      max_tokens: args.max_tokens ?? DEFAULTS.max_tokens,
      max_chunks: args.max_chunks ?? DEFAULTS.max_chunks,
    };
    const result = await casts.analyzeCast({ ...request, ...limits, ...parseWindow(args) }, seconds * 1000, context);
    return { ...result, request };
  },
  render: renderAnalysis,
});
