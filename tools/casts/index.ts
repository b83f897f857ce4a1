import type { Tool } from "../../src/tool.js";
import { readCast } from "./read-cast.js";

export const castTools: readonly Tool[] = [readCast];
