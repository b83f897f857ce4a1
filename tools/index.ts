import type { Tool } from "../src/core/tool.js";
import { WatchmateError } from "../src/text/errors.js";

type Loader = () => Promise<Tool>;

/** Every tool, in the order in which it is listed, under the group names that `serve --tools` takes. */
export const toolGroups: Readonly<Record<string, Readonly<Record<string, Loader>>>> = {
  panes: {
    list_panes: async () => (await import("./list-panes.js")).listPanes,
    capture_pane: async () => (await import("./capture-pane.js")).capturePane,
    check_pane: async () => (await import("./check-pane.js")).checkPane,
    scan_panes: async () => (await import("./scan-panes.js")).scanPanes,
    watch_panes: async () => (await import("./watch-panes.js")).watchPanes,
    nudge_pane: async () => (await import("./nudge-pane.js")).nudgePane,
    supervise_panes: async () => (await import("./supervise-panes.js")).supervisePanes,
    start_agent: async () => (await import("./start-agent.js")).startAgent,
    stop_agent: async () => (await import("./stop-agent.js")).stopAgent,
    list_activity: async () => (await import("./list-activity.js")).listActivity,
  },
  casts: {
    read_cast: async () => (await import("./read-cast.js")).readCast,
    analyze_cast: async () => (await import("./analyze-cast.js")).analyzeCast,
    mark_cast: async () => (await import("./mark-cast.js")).markCast,
  },
  sessions: {
    list_sessions: async () => (await import("./list-sessions.js")).listSessions,
    extract_session_context: async () => (await import("./extract-session-context.js")).extractSessionContext,
    read_session: async () => (await import("./read-session.js")).readSession,
    search_sessions: async () => (await import("./search-sessions.js")).searchSessions,
    link_session: async () => (await import("./link-session.js")).linkSession,
  },
  clarifications: {
    request_clarification: async () => (await import("./request-clarification.js")).requestClarification,
    list_clarifications: async () => (await import("./list-clarifications.js")).listClarifications,
    answer_clarification: async () => (await import("./answer-clarification.js")).answerClarification,
  },
};

/** Loads a tool's code. */
export function loadTool(name: string): Promise<Tool> {
  const loaders = new Map(Object.values(toolGroups).flatMap((group) => Object.entries(group)));
  const load = loaders.get(name);
  if (load) return load();
  throw new WatchmateError("usage", `There is no tool ${name} here.`, `Use one of: ${[...loaders.keys()].join(", ")}.`);
}
