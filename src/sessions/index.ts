/** What other parts of watchmate need to know about sessions. The session tools reach further in. */
export type { RunningAgent, Session } from "../agents/kit/session.js";
export type { RelayTest } from "./context/extract.js";
export { type CallerSession, callerSession } from "./discovery/caller.js";
export { findSessions } from "./discovery/catalog.js";
export { sessionOfAgent } from "./discovery/running.js";
export { type HandoffOptions, handoff } from "./handoff.js";
export { lastReply, type TurnEnd, turnEndOf } from "./last-reply.js";
export { logFolder } from "./sources.js";
export { type SessionActivity, sessionActivity } from "./state/activity.js";
export { describeUsage, type SessionUsage } from "./state/usage.js";
export { loggedCalls, type PastCall } from "./turns/logged-calls.js";
export { turnOf } from "./turns/turn.js";
