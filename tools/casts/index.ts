import type { Tool } from "../../src/tool.js";

export const castTools: readonly Tool[] = [];
