import type { Tool } from "../../src/tool.js";
import { analyzeCast } from "./analyze-cast.js";
import { markCast } from "./mark-cast.js";
import { readCast } from "./read-cast.js";

export const castTools: readonly Tool[] = [readCast, analyzeCast, markCast];
