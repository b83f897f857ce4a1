/** What an agent asks to do, whether a screen or a log told of it. */
export type Action = AskedAction & {
  /** Why it is never approved unasked, whatever it does. It completes "something that ...". */
  caveat?: string | undefined;
  /** A yes lets it run outside the agent's own sandbox, so less is routine. */
  leavesSandbox?: boolean | undefined;
};

type AskedAction =
  | CommandAction
  | { kind: "edit" | "read"; files: readonly FileUse[] }
  | { kind: "fetch"; urls: readonly string[] }
  | { kind: "tool"; name: string; arguments?: string | undefined }
  /** High by its nature: trust, a wider sandbox, spending. `reason` completes "something that ...". */
  | { kind: "grant"; reason: string; folders?: CommandAction["folders"] }
  | { kind: "plan" | "other" };

export interface CommandAction {
  kind: "command";
  /** One when the text is exact, several when a break between rows may be a wrap. The strictest counts. */
  readings: readonly string[];
  /** There were too many readings to list, so the command is never approved unasked. */
  moreReadings?: boolean | undefined;
  /** The real paths of the folders in which it may start, where the call names its own. The project stays the agent's. */
  folders?: readonly string[] | undefined;
}

export interface FileUse {
  path: string;
  change?: "create" | "update" | "delete" | undefined;
}

export interface Assessment {
  /** `low` only reads, and no secret. `high` is hard to undo, reaches far, or changes what runs later. */
  level: "low" | "medium" | "high";
  /** It completes "something that ...". */
  reason: string;
  /** It is known to be everyday work. What is merely not known to be dangerous is not routine. */
  routine: boolean;
}
