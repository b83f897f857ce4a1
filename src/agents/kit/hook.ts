// The hook that an agent runs at its own events. This is loaded before every tool call, so it must stay light.
import type { Host } from "../../core/context.js";
import type { Environment } from "../../system/process.js";
import type { DirectAnswer, DirectCall } from "./direct.js";
import type { CallOutcome } from "./log-entry.js";
import type { LoggedCall } from "./logged-turn.js";

/** Who runs the hook. */
export interface HookCaller {
  session: string;
  /** The folder in which the agent was started. A call may run in another. */
  cwd: string;
  pid: number | undefined;
  log: string;
  /** Where and with which token it takes messages. */
  mailbox: Mailbox | undefined;
}

export interface Mailbox {
  socket: string;
  token: string;
}

export type HookEvent = { caller: HookCaller } & (
  | {
      /** A yes here yields to the user's own rules. `takesApproval` is false in a mode that a yes would loosen. */
      type: "before_call";
      call: DirectCall;
      takesApproval: boolean;
      reply(verdict: { then: "approve" | "ask" | "deny"; reason: string }): unknown;
    }
  | {
      /** The agent would now ask. Its dialog is `shown` while the hook waits, `delayed` until it ends, or there is `none`. */
      type: "asking";
      call: DirectCall;
      dialog: "shown" | "delayed" | "none";
      reply(answer: DirectAnswer): unknown;
    }
  | { type: "turn_end"; lastReply: string; goOn(message: string): unknown }
  | { type: "turn_failed" }
);

export type RecentCall = Pick<LoggedCall, "id" | "action" | "subject"> & { outcome: CallOutcome | undefined };

export interface AgentHook {
  /** Undefined for an event or a tool that is none of watchmate's business. */
  read(payload: unknown, env: Environment): HookEvent | undefined;
  /** The calls at the end of the caller's log, oldest first. */
  recentCalls(caller: HookCaller): RecentCall[];
  /** Whether the agent says that it is showing a dialog. Undefined when it does not say. */
  showsDialog(caller: HookCaller, host: Pick<Host, "env" | "home">): boolean | undefined;
  send(mailbox: Mailbox, text: string): Promise<void>;
}

/** Where the user's config names the hook. `isOurs` tells watchmate's command from the user's own. */
export interface HookSettings {
  file(host: Pick<Host, "env" | "home">): string;
  /** By event, the command of ours that is there. */
  commandsIn(config: unknown, isOurs: (command: string) => boolean): Record<string, string | undefined>;
  /** The edits that put in this command, or with none take ours out. */
  changes(
    config: unknown,
    isOurs: (command: string) => boolean,
    command: string | undefined,
  ): { keys: string[]; value: unknown }[];
  /** The setting with which the user has turned all hooks off, if they have. */
  disabledBy(config: unknown): string | undefined;
}
