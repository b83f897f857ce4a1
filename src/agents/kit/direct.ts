// What an agent tells through a channel of its own, where a pane would give only its screen.
import type { Context, Host } from "../../core/context.js";
import type { LoggedCall } from "./logged-turn.js";

/** The exact call that an agent asks about. Nothing in it is redacted yet. */
export interface DirectCall extends LoggedCall {
  /** Why it is never approved unasked, and what else a yes gives. Each completes "something that ...". */
  caveat?: string | undefined;
  grant?: string | undefined;
  questions?: DirectQuestion[] | undefined;
}

export interface DirectQuestion {
  text: string;
  options: string[];
}

export type DirectAnswer =
  | { effect: "allow" }
  | { effect: "deny"; message?: string | undefined }
  /** One answer for each question. */
  | { effect: "reply"; answers: string[] };

export interface DirectRequest {
  call: DirectCall;
  /** Whose yes the channel may carry. With `owner` it would override the user's own rules in the agent. */
  approver: "anyone" | "owner" | "nobody";
  /** The agent shows no dialog for it while it waits. */
  hidden?: boolean | undefined;
  /** The first answer wins. False when another came first, so that this one had no effect. */
  answer(answer: DirectAnswer): Promise<boolean>;
}

export interface DirectSession {
  agent: string;
  session: string;
  cwd: string | undefined;
  pid?: number | undefined;
  state: "working" | "idle" | "waiting" | "error";
  sinceMs?: number | undefined;
  /** With `waiting` and `error`, in the agent's words. */
  detail?: string | undefined;
  /** Oldest first. */
  requests: DirectRequest[];
  /** Why whatever it now asks for is not approved unasked. It completes "something that ...". */
  caveat?: string | undefined;
  /** The multiplexer's session in which it says that it runs. */
  multiplexerSession?: string | undefined;
  /** For a session that lives in a daemon, and may outlive its terminal: when it began, and when it was last prompted. */
  inDaemon?: { createdMs: number; promptedMs: number } | undefined;
  /** Gives the agent a message, or says why it takes none. The reason completes "it ...". */
  send: ((text: string) => Promise<void>) | { refused: string };
}

/** How an agent's running sessions are found without a pane. */
export interface DirectSource {
  /** A file or folder without which there is none, so that nothing need be loaded. */
  sign(host: Pick<Host, "env" | "home">): string;
  load(): Promise<(context: Context) => Promise<DirectSession[]>>;
}
