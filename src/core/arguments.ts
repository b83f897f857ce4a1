import * as z from "zod";

/** Under the 60 s after which the least patient host gives up on a call. */
export const DEFAULT_WAIT_SECONDS = 45;

/** How long a call may wait. Each tool says what its absence means. */
export const waitSeconds = z.number().min(0).max(86_400).optional();

export const maxChars = z.int().min(1000).max(200_000).optional().describe("Result size; default 12000");
