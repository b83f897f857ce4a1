import * as z from "zod";
import { WatchmateError } from "../text/errors.js";
import { parseClock } from "./clock.js";

export const castPath = z.string().min(1);

export const outputPath = z.string().min(1).optional().describe("Write a marked copy here instead");

export const moment = z.union([z.string(), z.number()]).optional();

export const timeWindow = { from: moment.describe("Seconds or m:ss"), to: moment };

export function parseWindow(args: { from?: number | string | undefined; to?: number | string | undefined }) {
  const from = args.from === undefined ? undefined : parseClock(args.from, "from");
  // Times are shown in whole seconds, so an end given as a clock takes in all of that second.
  const to =
    args.to === undefined ? undefined : parseClock(args.to, "to") + (/:\d+$/.test(String(args.to)) ? 0.999 : 0);
  if (from !== undefined && to !== undefined && to < from) {
    throw new WatchmateError(
      "usage",
      `The window ends (to: ${args.to}) before it starts (from: ${args.from}).`,
      "Swap them.",
    );
  }
  return { from, to };
}
