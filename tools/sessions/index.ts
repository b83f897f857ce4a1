import type { Tool } from "../../src/tool.js";
import { extractSessionContext } from "./extract-session-context.js";
import { linkSession } from "./link-session.js";
import { listSessions } from "./list-sessions.js";
import { readSession } from "./read-session.js";
import { searchSessions } from "./search-sessions.js";

export const sessionTools: readonly Tool[] = [
  listSessions,
  extractSessionContext,
  readSession,
  searchSessions,
  linkSession,
];
