// What `step` works on. All of it is plain data.
import type { TurnEnding } from "../agents/kit/logged-turn.js";
import type { DialogKind } from "../agents/kit/screen-reading.js";
import type { LiveAgent } from "../channels/request.js";
import type { Config } from "../core/config/load.js";
import type { InboxItem } from "../inbox/items.js";
import type { Decision } from "../policy/decide.js";
import type { ProcessIdentity } from "../system/process-facts.js";

/** All that supervisors remember of one agent. */
export interface AgentRecord {
  agent: LiveAgent;
  process?: ProcessIdentity | undefined;
  /** When it was last seen, to the minute. */
  seenMs: number;
  state: Sight["state"];
  situation: string;
  sinceMs: number;
  /** What of this situation belongs in the inbox. */
  waiting?: Waiting | undefined;
  /** What has been tried in this situation, by the task's name. */
  attempts: Record<string, TaskAttempt>;
  /** Which supervisor is carrying out a task. */
  busy?: { by: string; sinceMs: number } | undefined;
  /** When the last task ended. A look from before then is out of date. */
  doneMs: number;
  /** It has worked since its last turn ended. */
  worked: boolean;
  /** Its last turn finished, and left nothing open. */
  finished: boolean;
  /** The commands that were approved lately with nobody stepping in. */
  approved: string[];
  /** It was denied something, and has not been told why. */
  untold?: { message: string | undefined } | undefined;
  resumes?: Resumes | undefined;
  /** The reset that a limit's menu named, which may leave the screen with the menu. */
  menuResetMs?: number | undefined;
  /** How often it was told to go on while the owner is away, and how far it had got by the last time. */
  urged?: { times: number; progress: string } | undefined;
}

export interface Waiting extends Pick<InboxItem, "kind" | "why" | "atMs" | "quiet"> {
  id: string;
}

export interface TaskAttempt {
  outcome: TaskOutcome | "started";
  tries: number;
  firstMs: number;
  lastMs: number;
  why?: string | undefined;
}

/** `failed` is tried again and `refused` is not. `postponed` is no failure: a person is at work there, or it has moved on. `tried` is a dry run's. */
export type TaskOutcome = "tried" | "done" | "unconfirmed" | "postponed" | "failed" | "refused";

/** The tries to get an agent past one limit or one outage. */
export interface Resumes {
  tries: number;
  firstMs: number;
  lastMs: number;
  /** The reset as the agent worded it at the last try. */
  resetWords?: string | undefined;
}

/** One look at an agent. */
export interface Sight {
  agent: LiveAgent;
  process?: ProcessIdentity | undefined;
  takenMs: number;
  /** `starting` is idle, with a task on its way. */
  state: "working" | "starting" | "idle" | "error" | "blocked" | "unknown";
  /** It changes with the state, the request and the end of the conversation, and not while a spinner turns. */
  situation: string;
  /** Since when it has been so, as far as anyone has seen. */
  sinceMs: number;
  /** Someone has typed into it and not sent. */
  draft: boolean;
  /** Why it cannot be sent a message. It completes "it ...". */
  noMessages?: string | undefined;
  /** When an agent that should be getting on last did. */
  progressMs?: number | undefined;
  request?: SeenRequest | undefined;
  error?: SeenError | undefined;
  turn?: SeenTurn | undefined;
}

export interface SeenRequest {
  id: string;
  kind: DialogKind;
  /** What the policy says of approving it unattended. */
  decision: Pick<Decision, "then" | "by" | "rule" | "why" | "message">;
  /** Why no supervisor may answer it at all. It completes "it ...". */
  unanswerable?: string | undefined;
  offersOnce: boolean;
  /** Why only the owner's yes can be given. It completes "it ...". */
  ownerOnly?: string | undefined;
  /** It will answer itself after a while. */
  resolvesItself: boolean;
  actionKey: string;
  whole: boolean;
  /** It is cut off, and the agent's log may yet give the rest. */
  awaitsLog?: boolean | undefined;
  command?: SeenCommand | undefined;
  /** For the menu that a limit opens, the option that closes it and buys nothing. */
  limitMenu?: { option: string; resetMs: number | undefined } | undefined;
}

export interface SeenCommand {
  key: string;
  /** How often the log shows it to have failed with nothing changed in between. Absent without a log. */
  failures?: number | undefined;
  failureOnScreen: boolean;
}

export interface SeenError {
  kind: "limit" | "server" | "other";
  /** The agent will try again by itself. */
  retrying: boolean;
  resetWords?: string | undefined;
  resetMs?: number | undefined;
}

export interface SeenTurn {
  ended?: TurnEnding | undefined;
  openTodos: number;
  /** It changes when a call that does something has succeeded. */
  progress: string;
}

/** What holds beside the agent itself. */
export interface StepInputs {
  settings: Config["supervise"];
  /** The id of the supervisor that takes this step. Absent for a look that only brings the inbox up to date. */
  supervisor?: string | undefined;
  /** The ids of all supervisors that run. */
  running: readonly string[];
  ownerAway: boolean;
  /** When the machine last woke from sleep. */
  wokeMs: number;
  /** watchmate started it, so the owner waits to hear that it has finished. */
  started: boolean;
  /** It was stopped, or another has taken over its work. */
  retired: boolean;
  setAside: readonly SetAside[];
}

export interface SetAside {
  itemId: string;
  actionKey: string;
  subject: string;
  times: number;
  grant?: InboxItem["grant"];
}

export type AgentEvent =
  | { type: "seen"; sight: Sight; circumstances: StepInputs }
  | { type: "gone"; circumstances: StepInputs }
  | {
      type: "done";
      task: SupervisorTask;
      outcome: TaskOutcome;
      why?: string | undefined;
      messageUnsent?: boolean | undefined;
    };

/** Something to send to the agent. `name` tells it from the other tasks of one situation. */
export type SupervisorTask = { name: string } & (
  | { do: "approve"; rule: string | undefined; commandKey?: string | undefined; grantId?: string | undefined }
  | { do: "deny"; rule: string; message: string | undefined }
  | { do: "set_aside"; why: string; message: string }
  | { do: "close_menu"; option: string; resetMs: number | undefined }
  | { do: "resume"; after: "limit" | "server_error"; message: string; resetWords?: string | undefined }
  | { do: "urge"; message: string; progress: string }
  | { do: "explain"; message: string }
  | { do: "tell_grant"; message: string; grantId: string }
);

export type SupervisorEffect = SupervisorTask | { do: "report_wait"; untilMs: number };

/** What a situation calls for. */
export interface Plan {
  task?: SupervisorTask | undefined;
  /** What belongs in the inbox, whatever comes of the task. */
  waiting?: Waiting | undefined;
  /** What belongs there if the task cannot be carried out. */
  otherwise?: Waiting | undefined;
  /** Nothing is to be done before this time. */
  untilMs?: number | undefined;
}
