/** What other parts of watchmate need to know about sessions. The session tools reach further in. */
export { type CallerSession, callerSession } from "./discovery/caller.js";
export { findSessions } from "./discovery/catalog.js";
export { logFolders } from "./discovery/folders.js";
export { type RunningAgent, sessionOfAgent } from "./discovery/running.js";
export { lastReply } from "./last-reply.js";
export type { Session } from "./model.js";
