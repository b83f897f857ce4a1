import type { Tool } from "../../src/tool.js";

export const sessionTools: readonly Tool[] = [];
