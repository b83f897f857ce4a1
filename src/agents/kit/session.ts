/** What a log says about itself at its start, which never changes. */
export interface SessionHeader {
  id: string;
  /** Absent for a file that no agent claims. */
  agent: string | undefined;
  path: string;
  storage: "lines" | "document" | "zstd" | "database";
  cwd?: string | undefined;
  /** The SHA-256 of the folder's path, where a log tells no more of it. */
  cwdHash?: string | undefined;
  title?: string | undefined;
  /** Set for a subagent: the session that started it, or "" when the log does not name it. */
  parent?: string | undefined;
  /** The agent's own machinery wrote it, as when a model reviews an approval. It is opened only by its path. */
  internal?: boolean | undefined;
  /** The conversation begins with the first `bytes` of another log, whose file name ends in `id`. */
  continues?: { id: string; bytes: number } | undefined;
  startedMs?: number | undefined;
}

/** One conversation with an agent, and where it is logged. */
export interface Session extends SessionHeader {
  updatedMs: number;
  /** Changes whenever the content does. */
  stamp: string;
  /** When the process that now has this session started, where the session was found by its process. */
  processStartedMs?: number | undefined;
}

/** What can be seen of an agent from outside. */
export interface RunningAgent {
  agent: string;
  pid?: number | undefined;
  /** The id of its session, where it says that itself. */
  session?: string | undefined;
  cwd?: string | undefined;
  /** The terminal's title. */
  title?: string | undefined;
  /** The title says that it waits for an answer. */
  waits?: boolean | undefined;
  /** The text on screen, in any state. */
  screen?: string | undefined;
}
