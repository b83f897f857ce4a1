import type { Tool } from "../../src/tool.js";

export const paneTools: readonly Tool[] = [];
