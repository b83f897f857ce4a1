import type { Context, Host } from "../../core/context.js";
import type { Query } from "../../system/sqlite.js";
import type { Fields } from "./fields.js";
import type { Draft } from "./log-entry.js";
import type { LoggedCall } from "./logged-turn.js";
import type { RunningAgent, Session, SessionHeader } from "./session.js";

export type LogLocation = Pick<Host, "env" | "home" | "cwd">;

/** All that is known of one agent's session logs. It has `files`, a `database`, or both. */
export interface LogSource {
  /** Where its logs lie, after its home variable. The usual folder comes first. */
  folders(place: LogLocation): string[];
  layout: Layout;
  files?: FileFormat;
  database?: DatabaseFormat;
  /** What one record says. It sees no other record, so that any part of a log can be read alone. */
  decode(record: Fields): Draft[];

  /** The files in a project from which it takes its instructions. */
  instructionFiles: readonly string[];

  /** Whether a call is logged before it is approved. `when_seen` is for a log that does not show its release. */
  logsPending: boolean | "when_seen";
  /** Whether a turn runs, for an agent that says so beside a log that lags behind. It overrules the log. */
  turnRuns?(session: Session): boolean | undefined;
  /** A turn goes on in a daemon when its pane has closed. */
  turnOutlivesProcess?: boolean;
  /** Adds to a pending call what its record only points to. */
  completeCall?(call: LoggedCall, session: Session): Promise<LoggedCall>;
  /** The folders that hold the logs of the subagents that a session ran at about this time. A database needs none. */
  subagentFolders?(session: Session, atMs: number): string[];

  /** The names that the agent keeps for its sessions outside their logs, by id. */
  titles?(place: LogLocation): Promise<Map<string, string>>;
  /** The sessions that a running agent's processes or title point to. Undefined leaves it to the screen. */
  sessionsOf?(running: RunningAgent, lookup: SessionLookup): Promise<Session[] | undefined>;
  /** The calling session as this call's metadata names it. It outranks what any process inherited. */
  callerInMetadata?(meta: Fields): string | undefined;
  /** The calling session by this server's ancestors or environment. Without both, a pending call identifies it. */
  callerInProcess?(context: Context): Promise<{ id: string; rule: "status_file" | "environment" } | undefined>;
}

/** How logs lie in their folders. */
export interface Layout {
  /** How many folders deep a log can lie. */
  depth: number;
  /** The same for a log that is not a subagent's, where that is less. */
  mainDepth?: number;
  file: RegExp;
  /** Whether a folder at this depth can hold logs. */
  enters?(name: string, depth: number): boolean;
  /** Whether a folder at depth 1 can hold sessions that ran in or below one of these folders. */
  mayHoldProject?(name: string, projectFolders: readonly string[]): boolean;
  /** Whether a log can hold an id that starts so. By default, its path must hold the first 8 characters. */
  mayHoldId?(idPrefix: string): boolean;
  /** Leaves out the files that others have replaced. */
  current?(files: string[]): string[];
}

/** One session in a file, as JSON lines or as one JSON document with a list of `messages`. */
export interface FileFormat {
  /** Whether only this agent writes such a record. It decides whose a file outside the agents' folders is. */
  claims(record: Fields): boolean;
  /** Asked of each record from the start, until one says which session this is. `name` is the file's, bare. */
  header(record: Fields, file: { path: string; name: string }): Promise<Partial<SessionHeader> | undefined>;
  /** The title that the records at the two ends of the log give, if any. */
  title?(records: readonly Fields[], session: Session): string;
  /** The messages inside a record that holds a whole history. */
  messagesIn?(record: Fields): Fields[];
  /** A record's time, where it has no `timestamp`. Only a document may rely on this. */
  timeOf?(record: Fields): number | undefined;
  /** When a record says that the log last changed, if not at its own time. */
  updatedAt?(record: Fields): unknown;
}

/** Many sessions in one SQLite file. */
export interface DatabaseFormat {
  sessions(query: Query, path: string): Omit<Session, "agent" | "path" | "storage">[];
  /** A session's records in order, or only those of its `lastMessages`. A damaged one is undefined. */
  records(query: Query, session: Session, lastMessages?: number): { record: Fields | undefined; timeMs: number }[];
}

/** What a log source may ask about its own sessions. None of them is a subagent unless it says so. */
export interface SessionLookup {
  context: Context;
  /** The running agent's children, and theirs down to so many generations, nearest first. A launcher may run the real program as one. */
  children(generations?: number): Promise<number[]>;
  commandLineOf(pid: number): Promise<string>;
  /** When the running agent's process started. */
  startedMs(): Promise<number | undefined>;
  /** The end of a session's latest prompt. */
  lastPrompt(session: Session): Promise<string>;
  withId(idPrefix: string): Promise<Session[]>;
  /** Those of the running agent's project, newest first. */
  inProject(): Promise<Session[]>;
  /** Those in a file, subagents too. */
  inFile(path: string): Promise<Session[]>;
}
