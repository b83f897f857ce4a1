import type { Tool } from "../../src/tool.js";

export const clarificationTools: readonly Tool[] = [];
